//! Splits PGN into tokens, without copying them.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr3};
use tabiya_board::GameResult;

use crate::error::{Fault, excerpt};
use crate::limits::MAX_BYTES;
use crate::scan::first_of;
use crate::spelling::{self, is_blank};
use crate::{Input, ReadErrorKind, tag_syntax};

/// One byte, so that it travels in a register. The text is the lexer's to give.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Token {
    /// A tag pair, which stays unread until [`Lexer::tag`] is called.
    Tag,
    /// The move number 1, which may start a game.
    One,
    /// Any other move number.
    Number,
    /// A move, a glyph or anything else that has no token of its own.
    Word,
    /// `$` and its digits.
    Nag,
    /// A comment in braces.
    Comment,
    /// A comment from `;` to the end of the line.
    Remark,
    Open,
    Close,
    /// A result, or `*`.
    Marker(Option<GameResult>),
    End,
}

/// The bytes that go on a word without further thought.
const IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = b'!';
    while byte <= b'~' {
        table[byte as usize] =
            !matches!(byte, b'{' | b'}' | b'(' | b')' | b'[' | b']' | b';' | b'$' | b'*' | b',');
        byte += 1;
    }
    table
};

/// The input holds whole lines, so only a comment in braces can run past its end.
#[derive(Debug)]
pub(crate) struct Lexer<'a> {
    pub(crate) input: Input<'a>,
    /// Where the last token starts.
    start: usize,
    /// Where reading goes on.
    at: usize,
    /// Where the last tag's name stands, and where what follows the name starts.
    tag_name: Range<usize>,
    after_tag_name: usize,
    /// The line of `at`.
    pub(crate) line: u64,
    /// The bytes of the file that came before the input's text.
    dropped: u64,
    /// The offset in the file of the game being read.
    game_start: Option<u64>,
    /// The offset in the file from which the game's text must stay at hand.
    kept_from: Option<u64>,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(input: Input<'a>) -> Self {
        Self {
            input,
            start: 0,
            at: 0,
            tag_name: 0..0,
            after_tag_name: 0,
            line: 1,
            dropped: 0,
            game_start: None,
            kept_from: None,
        }
    }

    /// Counts the text from here on against the limit for one game.
    pub(crate) fn start_game(&mut self) {
        self.game_start = Some(self.dropped + self.at as u64);
    }

    pub(crate) fn end_game(&mut self) {
        (self.game_start, self.kept_from) = (None, None);
    }

    /// Keeps the text from the last token to the end of the game, and returns that token's offset.
    pub(crate) fn keep_from_here(&mut self) -> u64 {
        let offset = self.dropped + self.start as u64;
        self.kept_from.get_or_insert(offset);
        offset
    }

    /// The text from an offset that [`keep_from_here`](Self::keep_from_here) gave, through the last
    /// token.
    pub(crate) fn text_since(&self, offset: u64) -> &str {
        &self.input.text[(offset - self.dropped) as usize..self.at]
    }

    /// Passes the parenthesis that closes the open variation. Returns false if the game ends first.
    pub(crate) fn skip_variation(&mut self) -> Result<bool, Box<Fault>> {
        let mut depth = 1_usize;
        while depth > 0 {
            match self.next()? {
                Token::Open => depth += 1,
                Token::Close => depth -= 1,
                Token::Tag | Token::End => return Ok(false),
                _ => {}
            }
        }
        Ok(true)
    }

    /// The text of the last token.
    #[inline(always)]
    pub(crate) fn text(&self) -> &str {
        &self.input.text[self.start..self.at]
    }

    /// The last token, a comment of either kind, without its delimiters.
    #[inline(always)]
    pub(crate) fn comment_text(&self) -> &str {
        &self.input.text[self.start + 1..self.at - usize::from(self.byte(self.start) == b'{')]
    }

    /// Steps back before the last token, which must not be a comment.
    pub(crate) fn unread(&mut self) {
        self.at = self.start;
    }

    /// The text from the start of the last token on, as far as it is at hand.
    pub(crate) fn ahead(&self) -> &str {
        &self.input.text[self.start..]
    }

    /// The text after the last token, as far as it is at hand.
    #[inline(always)]
    pub(crate) fn rest(&self) -> &str {
        &self.input.text[self.at..]
    }

    /// Passes over so many bytes of [`rest`](Self::rest), which must not hold a line break.
    #[inline(always)]
    pub(crate) fn advance(&mut self, length: usize) {
        self.at += length;
    }

    /// Passes over so many bytes of [`rest`](Self::rest), and counts their lines.
    pub(crate) fn advance_lines(&mut self, length: usize) {
        self.line += memchr_iter(b'\n', &self.rest().as_bytes()[..length]).count() as u64;
        self.at += length;
        self.start = self.at;
    }

    /// The offset in the file at which the text at hand ends.
    pub(crate) fn horizon(&self) -> u64 {
        self.dropped + self.input.text.len() as u64
    }

    /// Brings the next word to hand, if it is near.
    pub(crate) fn look_ahead(&mut self) -> Result<(), Box<Fault>> {
        while self.input.text.len() - self.at < 100
            && self.rest().chars().all(is_blank)
            && self.refill()?
        {}
        Ok(())
    }

    /// Moves to the end of the line, or to an `Event` tag that follows stray text on it.
    pub(crate) fn skip_text(&mut self) {
        let text = &self.input.text;
        while self.byte(self.at) != b'\n' && !text.as_bytes()[self.at..].starts_with(b"[Event \"") {
            self.at += 1;
        }
    }

    /// Whether the last token is the first on its line.
    pub(crate) fn starts_line(&self) -> bool {
        let before = self.input.text[..self.start].trim_end_matches(|c| c != '\n' && is_blank(c));
        before.is_empty() || before.ends_with('\n')
    }

    /// Whether a comment comes next on this line.
    pub(crate) fn comment_follows(&self) -> bool {
        self.rest().trim_start_matches([' ', '\t']).starts_with(['{', ';'])
    }

    #[inline(always)]
    pub(crate) fn next(&mut self) -> Result<Token, Box<Fault>> {
        loop {
            self.skip_while(|byte| byte == b' ');
            self.start = self.at;
            let Some(&byte) = self.input.text.as_bytes().get(self.at) else {
                if self.refill()? {
                    continue;
                }
                return Ok(Token::End);
            };
            if byte.is_ascii_alphabetic() {
                self.finish_word();
                return Ok(Token::Word);
            }
            self.at += 1;
            if byte == b'{' {
                return self.comment();
            } else if byte.is_ascii_digit() {
                return Ok(self.number_or_word());
            }
            return Ok(match byte {
                b'\n' => {
                    self.line += 1;
                    continue;
                }
                0..=b' ' | 0x7f | b'.' | b',' => continue,
                b'(' => Token::Open,
                b')' => Token::Close,
                b'*' => Token::Marker(None),
                _ => match self.rare_token(byte) {
                    Some(token) => token,
                    None => continue,
                },
            });
        }
    }

    fn rare_token(&mut self, byte: u8) -> Option<Token> {
        match byte {
            b'[' if self.find_tag_name() => {
                self.unread();
                return Some(Token::Tag);
            }
            b';' => {
                self.at = self.line_end(self.at);
                return Some(Token::Remark);
            }
            b'$' => {
                self.skip_while(|byte| byte.is_ascii_digit());
                return Some(Token::Nag);
            }
            // The standard reserves these lines for programs' private use.
            b'%' if self.starts_line() => {
                self.at = self.line_end(self.at);
                return None;
            }
            _ => {}
        }
        let first = self.ahead().chars().next()?;
        self.at = self.start + first.len_utf8();
        (!is_blank(first) && first != '…')
            .then(|| self.spaced_marker().unwrap_or_else(|| self.word_or_marker()))
    }

    /// Returns whether the last token opens a tag.
    fn find_tag_name(&mut self) -> bool {
        let Some((name, rest)) = tag_syntax::opening(self.ahead()) else { return false };
        self.after_tag_name = self.start + rest;
        self.tag_name = self.start + name.start..self.start + name.end;
        true
    }

    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.input.text.as_bytes().get(at).copied().unwrap_or(b'\n')
    }

    fn line_end(&self, from: usize) -> usize {
        let rest = &self.input.text.as_bytes()[from..];
        from + memchr(b'\n', rest).unwrap_or(rest.len())
    }

    #[inline(always)]
    fn skip_while(&mut self, goes_on: impl Fn(u8) -> bool) {
        let (text, mut at) = (self.input.text.as_bytes(), self.at);
        while at < text.len() && goes_on(text[at]) {
            at += 1;
        }
        self.at = at;
    }

    #[inline(always)]
    fn finish_word(&mut self) {
        self.skip_while(|byte| IN_WORD[usize::from(byte)]);
        if matches!(self.byte(self.at), b'(' | 0x80..) {
            self.finish_rare_word();
        }
    }

    #[cold]
    fn finish_rare_word(&mut self) {
        let rest = self.rest();
        let ends_word =
            |c: char| if c.is_ascii() { !IN_WORD[c as usize] } else { is_blank(c) || c == '…' };
        // A promotion may be written `e8(Q)`.
        let skip = match rest.as_bytes() {
            [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..] => 3,
            _ => 0,
        };
        self.at += skip + rest[skip..].find(ends_word).unwrap_or(rest.len() - skip);
    }

    #[inline(always)]
    fn number_or_word(&mut self) -> Token {
        self.skip_while(|byte| byte.is_ascii_digit());
        let first = self.byte(self.start);
        if first == b'0' || self.byte(self.at) != b'.' {
            return self.rare_number_or_word();
        }
        let is_one = first == b'1' && self.at == self.start + 1;
        self.skip_while(|byte| byte == b'.');
        if is_one { Token::One } else { Token::Number }
    }

    /// Castling with zeros, a result, or a number with a leading zero or without its dot.
    fn rare_number_or_word(&mut self) -> Token {
        if let Some(marker) = self.spaced_marker() {
            return marker;
        }
        let next = self.rest().chars().next().unwrap_or(' ');
        let is_number = is_blank(next) || next.is_ascii_alphabetic() || ".…{(;".contains(next);
        // Some programs count from zero, but `0.5` starts a result.
        if self.text() == "0" && matches!(next, '.' | '…') && !self.rest().starts_with(".5") {
            return Token::Number;
        }
        match self.text().trim_start_matches('0') {
            "1" if is_number => Token::One,
            digits if is_number && !digits.is_empty() => Token::Number,
            _ => self.word_or_marker(),
        }
    }

    fn spaced_marker(&mut self) -> Option<Token> {
        let (result, length) = spelling::spaced_result(self.ahead())?;
        self.at = self.start + length;
        Some(Token::Marker(Some(result)))
    }

    fn word_or_marker(&mut self) -> Token {
        self.finish_word();
        spelling::result(self.text().trim_end_matches('.'))
            .map_or(Token::Word, |result| Token::Marker(Some(result)))
    }

    #[inline(always)]
    fn comment(&mut self) -> Result<Token, Box<Fault>> {
        let end = self.at + first_of(*b"}\n", self.rest().as_bytes());
        if self.byte(end) == b'}' {
            self.at = end + 1;
        } else {
            self.long_comment()?;
        }
        Ok(Token::Comment)
    }

    /// A comment may quote tags. But if a line of it starts with a tag, and then another comment
    /// opens or the text ends, its brace is missing and that tag starts the next game.
    fn long_comment(&mut self) -> Result<(), Box<Fault>> {
        let first_line = self.line;
        // The tag's offset from the comment's start, which refilling keeps, and its line.
        let mut next_game = None;
        loop {
            if self.at == self.input.text.len() {
                let more = if self.at - self.start > MAX_BYTES {
                    Err(Fault::at(first_line, ReadErrorKind::TooLong))
                } else {
                    self.refill()
                };
                match more {
                    Ok(true) => {}
                    Ok(false) => break,
                    Err(fault)
                        if next_game.is_some() && matches!(fault.kind, ReadErrorKind::TooLong) =>
                    {
                        break;
                    }
                    Err(fault) => return Err(fault),
                }
            }
            let rest = self.rest();
            if next_game.is_none()
                && self.byte(self.at - 1) == b'\n'
                && tag_syntax::is_well_begun(rest.trim_start_matches([' ', '\t', '\u{feff}']))
            {
                next_game = Some((self.at - self.start, self.line));
            }
            self.at += memchr3(b'}', b'{', b'\n', rest.as_bytes()).map_or(rest.len(), |at| at + 1);
            match self.byte(self.at - 1) {
                b'}' => return Ok(()),
                b'\n' => self.line += 1,
                _ if next_game.is_some() => break,
                _ => {}
            }
        }
        if let Some((offset, line)) = next_game {
            (self.at, self.line) = (self.start + offset, line);
        }
        Err(Fault::at(first_line, ReadErrorKind::UnclosedComment))
    }

    /// Reads the tag pair that [`Token::Tag`] announced. After a malformed one, reading goes on
    /// with the next line.
    pub(crate) fn tag(&mut self) -> Result<(&str, Cow<'_, str>), Box<Fault>> {
        let text = &self.input.text;
        if let Some((value, rest)) = tag_syntax::value(&text[self.after_tag_name..]) {
            self.at = text.len() - rest.len();
            return Ok((&text[self.tag_name.clone()], value));
        }
        let line = text[self.start..].lines().next().unwrap_or_default();
        self.at = self.start + line.len();
        Err(Fault::at(self.line, ReadErrorKind::Tag(excerpt(line))))
    }

    /// The name of the tag that [`Token::Tag`] announced.
    pub(crate) fn tag_name(&self) -> &str {
        &self.input.text[self.tag_name.clone()]
    }

    /// Drops the text that is no longer needed, and reads more lines.
    #[cold]
    fn refill(&mut self) -> Result<bool, Box<Fault>> {
        let done = self.kept_from.map_or(self.start, |offset| (offset - self.dropped) as usize);
        self.input.text.drain(..done);
        self.dropped += done as u64;
        self.at -= done;
        self.start -= done;
        let offset = self.dropped + self.at as u64;
        if self.game_start.is_some_and(|start| offset - start > MAX_BYTES as u64) {
            return Err(Fault::at(self.line, ReadErrorKind::TooLong));
        }
        self.input.extend().map_err(|error| Fault::at(self.line, error))
    }
}
