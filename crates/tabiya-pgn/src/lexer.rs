//! Splits PGN into tokens, without copying them.

use std::borrow::Cow;

use memchr::{memchr, memchr3};
use tabiya_board::GameResult;

use crate::error::{Fault, excerpt};
use crate::limits::MAX_BYTES;
use crate::spelling::{self, is_blank};
use crate::tags::{ROSTER, is_name_character};
use crate::{Input, ReadErrorKind};

/// One byte, so that it travels in a register. The text is the lexer's to give.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Token {
    /// A tag pair, which stays unread until [`Lexer::tag`] is called.
    Tag,
    /// The move number 1, which may start a game.
    One,
    /// Any later move number.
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
    input: Input<'a>,
    /// Where the last token starts.
    start: usize,
    /// Where reading goes on.
    at: usize,
    /// The line of `at`.
    pub(crate) line: u64,
    /// The bytes of the file that came before the input's text.
    dropped: u64,
    /// The offset in the file of the game being read.
    game_start: Option<u64>,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(input: Input<'a>) -> Self {
        Self { input, start: 0, at: 0, line: 1, dropped: 0, game_start: None }
    }

    /// Counts the text from here on against the limit for one game.
    pub(crate) fn start_game(&mut self) {
        self.game_start = Some(self.dropped + self.at as u64);
    }

    pub(crate) fn end_game(&mut self) {
        self.game_start = None;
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

    /// Brings the next word to hand, if it is near.
    pub(crate) fn look_ahead(&mut self) -> Result<(), Box<Fault>> {
        while self.input.text.len() - self.at < 100
            && self.input.text[self.at..].chars().all(is_blank)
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
        self.input.text[self.at..].trim_start_matches([' ', '\t']).starts_with(['{', ';'])
    }

    #[inline(always)]
    pub(crate) fn next(&mut self) -> Result<Token, Box<Fault>> {
        loop {
            // Nearly every token follows one space.
            self.at += usize::from(self.byte(self.at) == b' ');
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
            return Ok(match byte {
                b'0'..=b'9' => self.number_or_word(),
                b'{' => self.comment()?,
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
            b'[' if starts_tag(self.ahead()) => {
                self.unread();
                return Some(Token::Tag);
            }
            b';' => {
                self.at = self.line_end(self.at);
                return Some(Token::Remark);
            }
            b'$' => {
                self.skip_digits();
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
        (!is_blank(first) && first != '…').then(|| self.word_or_marker())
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
    fn skip_digits(&mut self) {
        while self.byte(self.at).is_ascii_digit() {
            self.at += 1;
        }
    }

    #[inline(always)]
    fn finish_word(&mut self) {
        let mut at = self.at;
        while IN_WORD[usize::from(self.byte(at))] {
            at += 1;
        }
        self.at = at;
        if matches!(self.byte(at), b'(' | 0x80..) {
            self.finish_rare_word();
        }
    }

    #[cold]
    fn finish_rare_word(&mut self) {
        let rest = &self.input.text[self.at..];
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
        let mut number = u32::from(self.byte(self.start) - b'0');
        while let digit @ b'0'..=b'9' = self.byte(self.at) {
            number = number.saturating_mul(10).saturating_add(u32::from(digit - b'0'));
            self.at += 1;
        }
        let token = if number == 1 { Token::One } else { Token::Number };
        if number > 0 && self.byte(self.at) == b'.' {
            while self.byte(self.at) == b'.' {
                self.at += 1;
            }
            return token;
        }
        // What is left is castling with zeros, a result, or a number without its dot.
        let next = self.input.text[self.at..].chars().next().unwrap_or(' ');
        let is_number = is_blank(next) || next.is_ascii_alphabetic() || "…{(;".contains(next);
        if number > 0 && is_number { token } else { self.word_or_marker() }
    }

    fn word_or_marker(&mut self) -> Token {
        self.finish_word();
        spelling::result(self.text().trim_end_matches('.'))
            .map_or(Token::Word, |result| Token::Marker(Some(result)))
    }

    #[inline(always)]
    fn comment(&mut self) -> Result<Token, Box<Fault>> {
        let rest = &self.input.text.as_bytes()[self.at..];
        match memchr::memchr2(b'}', b'\n', rest) {
            Some(end) if rest[end] == b'}' => self.at += end + 1,
            _ => self.long_comment()?,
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
            let rest = &self.input.text[self.at..];
            if next_game.is_none()
                && self.byte(self.at - 1) == b'\n'
                && tag_name(rest.trim_start_matches([' ', '\t', '\u{feff}']))
                    .is_some_and(|(_, value)| value.starts_with('"'))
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
        let text = &self.input.text[self.start..];
        if let Some((name, rest)) = tag_name(text)
            && let Some((value, rest)) = rest.strip_prefix('"').and_then(tag_value)
        {
            self.at = self.input.text.len() - rest.len();
            return Ok((name, value));
        }
        let line = text.lines().next().unwrap_or_default();
        self.at = self.start + line.len();
        Err(Fault::at(self.line, ReadErrorKind::Tag(excerpt(line))))
    }

    /// The name of the tag that [`Token::Tag`] announced.
    pub(crate) fn tag_name(&self) -> &str {
        tag_name(self.ahead()).map_or("", |(name, _)| name)
    }

    /// Drops the text before the current token and reads more lines.
    #[cold]
    fn refill(&mut self) -> Result<bool, Box<Fault>> {
        self.input.text.drain(..self.start);
        self.dropped += self.start as u64;
        self.at -= self.start;
        self.start = 0;
        let offset = self.dropped + self.at as u64;
        if self.game_start.is_some_and(|start| offset - start > MAX_BYTES as u64) {
            return Err(Fault::at(self.line, ReadErrorKind::TooLong));
        }
        self.input.extend().map_err(|error| Fault::at(self.line, error))
    }
}

/// Whether `text` is meant as a tag, well formed or not.
fn starts_tag(text: &str) -> bool {
    tag_name(text).is_some_and(|(name, rest)| {
        rest.starts_with('"')
            || rest.starts_with(['“', '\''])
            || name == "FEN"
            || ROSTER.iter().any(|&(known, _)| known == name)
    })
}

#[inline(always)]
fn skip_spaces(text: &str) -> &str {
    match text.as_bytes() {
        [b'!'..=b'~', ..] => text,
        [b' ', b'!'..=b'~', ..] => &text[1..],
        _ => text.trim_start_matches(|c| c != '\n' && is_blank(c)),
    }
}

/// Splits `[Name "value"]` into the name and everything from the quote on.
#[inline(always)]
fn tag_name(text: &str) -> Option<(&str, &str)> {
    let text = skip_spaces(text.strip_prefix('[')?);
    // Names are nearly always ASCII letters, which need no decoding.
    let letters = text.bytes().position(|byte| !byte.is_ascii_alphabetic())?;
    let others = match text.as_bytes()[letters] {
        b' ' => 0,
        _ => text[letters..].find(|c| !is_name_character(c))?,
    };
    let (name, rest) = text.split_at(letters + others);
    (!name.is_empty()).then(|| (name, skip_spaces(rest)))
}

/// Splits `value"]` into the value and what follows the bracket. Many programs escape nothing, so
/// a value ends only at a quote that a bracket follows.
fn tag_value(text: &str) -> Option<(Cow<'_, str>, &str)> {
    let after = |quote: usize| skip_spaces(&text[quote + 1..]).strip_prefix(']');
    let mut has_escapes = false;
    let mut escaped = false;
    // The end to fall back on for a value like `C:\games\`.
    let mut escaped_end = None;
    for (at, byte) in text.bytes().enumerate().take_while(|&(_, byte)| byte != b'\n') {
        if byte == b'"'
            && let Some(rest) = after(at)
        {
            if !escaped {
                let value = &text[..at];
                let value =
                    if has_escapes { spelling::unescape(value).into() } else { value.into() };
                return Some((value, rest));
            }
            escaped_end = Some((text[..at].into(), rest));
        }
        escaped = byte == b'\\' && !escaped;
        has_escapes |= escaped;
    }
    escaped_end
}
