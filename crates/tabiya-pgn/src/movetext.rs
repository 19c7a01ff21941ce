//! Builds the tree of a game's moves from its tokens.

use std::mem;

use tabiya_board::{Color, Position};

use crate::error::{Fault, excerpt};
use crate::lexer::{Lexer, Token};
use crate::limits::{MAX_BYTES, MAX_MOVES, MAX_NESTING};
use crate::move_number::MoveNumber;
use crate::spelling::{self, Action, is_blank};
use crate::{Comment, Line, Nag, ReadErrorKind, Variation, WarningKind, commands, start};

/// Room for the main line of most games.
const TYPICAL_PLIES: usize = 256;

/// No legal move with all its glyphs is longer than this, in bytes.
const MAX_WORD: usize = 40;

/// A line that is being read.
struct OpenLine {
    line: Line,
    /// The index of the move where the line last branched, and the position before it. Most moves
    /// have no variation, so replaying from here is cheaper than keeping the position before each.
    last_branch: (usize, Position),
    /// The variations that go on after their move instead of replacing it, each by the index of that
    /// move and its own. They start with a copy of the move.
    continuations: Vec<(usize, usize)>,
}

impl OpenLine {
    fn new(start: Position) -> Self {
        Self { line: Line::new(start), last_branch: (0, start), continuations: Vec::new() }
    }

    fn position_before_last_move(&mut self) -> Position {
        let (index, position) = self.last_branch;
        let last = self.line.plies.len().saturating_sub(1);
        let position = self.line.plies[index..last].iter().fold(position, |at, ply| ply.play(&at));
        self.last_branch = (last, position);
        position
    }

    /// Where the line has a next move, a continuation becomes an ordinary alternative to that.
    fn finish(self) -> Line {
        let mut line = self.line;
        for group in self.continuations.chunk_by(|a, b| a.0 == b.0).rev() {
            let index = group[0].0;
            let [ply, next, ..] = &mut line.plies[index..] else { continue };
            let mut alternatives = Vec::new();
            for (place, mut variation) in mem::take(&mut ply.variations).into_iter().enumerate() {
                if group.binary_search(&(index, place)).is_ok() {
                    let intro = mem::take(&mut variation.line.intro);
                    variation.line = variation.line.split_off(1);
                    variation.line.intro = intro;
                    alternatives.push(variation);
                } else {
                    ply.variations.push(variation);
                }
            }
            next.variations.splice(..0, alternatives);
        }
        line.plies.shrink_to_fit();
        line
    }
}

/// A line that waits for one of its variations to close.
struct Parent {
    open: OpenLine,
    /// The line of the file where the variation opens, and the offset of its parenthesis.
    opened_at: u64,
    offset: u64,
    /// The number of warnings from before the variation.
    warnings: usize,
    /// Whether the variation goes on after the last move.
    is_continued: bool,
}

pub(crate) struct Movetext {
    current: OpenLine,
    parents: Vec<Parent>,
    /// Glyphs that come before a line's first move, as ChessBase's "better is" does.
    early_nags: Vec<Nag>,
    /// The number before the next move, if that is the first of a line or the number is suspect.
    number: Option<MoveNumber>,
    /// How far the text's move numbers are ahead of the positions'.
    numbering_offset: i64,
    /// The moves and variations so far.
    size: usize,
    /// The bytes of bad variations that have been copied into comments.
    quoted: usize,
    /// Each warning with its line.
    warnings: Vec<(u64, WarningKind)>,
}

impl Movetext {
    pub(crate) fn new(start: Position, intro: Comment) -> Self {
        let mut current = OpenLine::new(start);
        current.line.intro = intro;
        current.line.plies.reserve_exact(TYPICAL_PLIES);
        Self {
            current,
            parents: Vec::new(),
            early_nags: Vec::new(),
            number: None,
            numbering_offset: 0,
            size: 0,
            quoted: 0,
            warnings: Vec::new(),
        }
    }

    /// The number of open variations.
    pub(crate) fn depth(&self) -> usize {
        self.parents.len()
    }

    /// Reads to the end of the game, and returns the token that ends it.
    #[inline(always)]
    pub(crate) fn read(&mut self, lexer: &mut Lexer<'_>) -> Result<Token, Box<Fault>> {
        let last = loop {
            let token = lexer.next()?;
            let step = match token {
                Token::Word => self.word(lexer),
                Token::One if self.is_next_game(lexer) => {
                    lexer.unread();
                    break token;
                }
                Token::One | Token::Number => {
                    self.move_number(lexer);
                    Ok(())
                }
                Token::Comment | Token::Remark => {
                    self.comment(lexer.comment_text(), token == Token::Comment);
                    Ok(())
                }
                Token::Nag => self.numeric_nag(lexer.text()),
                Token::Open => self.open(lexer),
                Token::Close => self.close(),
                Token::Marker(_) if self.parents.is_empty() => {
                    while lexer.comment_follows() {
                        let token = lexer.next()?;
                        self.comment(lexer.comment_text(), token == Token::Comment);
                    }
                    break token;
                }
                // Annotators end a variation with the result of the game that it quotes.
                Token::Marker(_) => {
                    self.comment(lexer.text(), false);
                    Ok(())
                }
                Token::Tag | Token::End => break token,
            };
            if let Err(cause) = step {
                self.quote_bad_variation(lexer, *cause)?;
            }
        };
        match self.parents.last() {
            Some(parent) => Err(Fault::at(parent.opened_at, ReadErrorKind::UnclosedVariation)),
            None => Ok(last),
        }
    }

    /// The main line, and the warnings with their lines.
    pub(crate) fn finish(self) -> (Line, Vec<(u64, WarningKind)>) {
        let mut line = self.current.finish();
        for nag in self.early_nags {
            line.intro.push(&nag.to_string());
        }
        (line, self.warnings)
    }

    /// Lists of games with neither tags nor results have only the `1.` to tell them apart.
    fn is_next_game(&self, lexer: &Lexer<'_>) -> bool {
        // After one move, `1.` may also introduce Black's reply, which White could not play.
        let white_moves = || {
            let word = lexer.rest().split(is_blank).find(|word| !word.is_empty());
            word.is_some_and(|word| spelling::annotated_move(&start::STANDARD, word).is_ok())
        };
        let line = &self.current.line;
        self.parents.is_empty()
            && !line.plies.is_empty()
            && self.numbering_offset >= 0
            && lexer.starts_line()
            && *line.start() == *start::STANDARD
            && (line.plies.len() >= 2 || white_moves())
    }

    #[inline(always)]
    fn move_number(&mut self, lexer: &Lexer<'_>) {
        let line = &self.current.line;
        let is_blacks = line.end().side_to_move() == Color::Black;
        self.number = None;
        if line.plies.is_empty() || lexer.text().ends_with("..") != is_blacks {
            self.keep_move_number(lexer.ahead());
        }
    }

    #[inline(never)]
    fn keep_move_number(&mut self, text: &str) {
        let Some(mut number) = MoveNumber::read(text) else { return };
        if self.size == 0 {
            self.numbering_offset =
                number.fullmove - MoveNumber::of(self.current.line.end()).fullmove;
        }
        number.fullmove -= self.numbering_offset;
        self.number = Some(number);
    }

    #[inline(always)]
    fn word(&mut self, lexer: &mut Lexer<'_>) -> Result<(), Box<ReadErrorKind>> {
        let text = lexer.text();
        // `parse_san` would pass over glyphs.
        let is_plain = matches!(
            text.as_bytes(),
            [.., b'1'..=b'8' | b'O'] | [.., b'1'..=b'8', b'+' | b'#'] | [.., b'=', b'Q']
        );
        if is_plain
            && self.number.is_none()
            && let Ok(mv) = self.current.line.end().parse_san(text)
        {
            let notes = self.current.line.push_legal(mv);
            if let Some((eval, clock, length)) = commands::bare_comment(lexer.rest()) {
                (notes.eval, notes.clock) = (eval, clock);
                lexer.advance(length);
            }
            self.moved()
        } else {
            self.rare_word(text, lexer.line)
        }
    }

    #[inline(never)]
    fn rare_word(&mut self, text: &str, file_line: u64) -> Result<(), Box<ReadErrorKind>> {
        let unexpected = || Box::new(ReadErrorKind::Unexpected(excerpt(text)));
        if text.len() > MAX_WORD {
            return Err(unexpected());
        }
        self.detect_continuation(text)?;
        let line = &mut self.current.line;
        let before = *line.end();
        let word = spelling::word(&before, text).map_err(|cause| {
            if !text.starts_with(char::is_alphanumeric) && !spelling::resembles_move(text) {
                return unexpected();
            }
            Box::new(ReadErrorKind::Move { number: MoveNumber::of(&before).to_string(), cause })
        })?;
        if let Some(action) = word.action {
            match action {
                Action::Play(mv) => _ = line.push_legal(mv),
                Action::Pass => _ = line.push_null().ok_or(ReadErrorKind::NullMoveInCheck)?,
            }
            if self.number.take().is_some_and(|number| !number.fits_side(&before)) {
                let (text, mover) = (text.to_owned(), before.side_to_move());
                self.warnings.push((file_line, WarningKind::ChangedSides { text, mover }));
            }
            self.moved()?;
        }
        self.nags().extend(word.nags);
        Ok(())
    }

    /// In `2... d5 (3. e5)` the variation does not replace the move before it, but follows it. PGN
    /// has no such variations, so this one is made to start with that move again.
    fn detect_continuation(&mut self, text: &str) -> Result<(), Box<ReadErrorKind>> {
        let (Some(number), Some(parent)) = (self.number, self.parents.last_mut()) else {
            return Ok(());
        };
        let (line, after) = (&mut self.current.line, parent.open.line.end());
        if line.plies.is_empty()
            && !number.fits_side(line.start())
            && number.names(after)
            && spelling::word(after, text).is_ok_and(|word| word.action.is_some())
            && let Some(last) = parent.open.line.plies.last()
        {
            line.push_played(last.mv(), after);
            parent.is_continued = true;
            self.grow()?;
        }
        Ok(())
    }

    #[inline(always)]
    fn moved(&mut self) -> Result<(), Box<ReadErrorKind>> {
        if !self.early_nags.is_empty() {
            *self.nags() = mem::take(&mut self.early_nags);
        }
        self.grow()
    }

    #[inline(always)]
    fn grow(&mut self) -> Result<(), Box<ReadErrorKind>> {
        self.size += 1;
        if self.size > MAX_MOVES { Err(ReadErrorKind::TooManyMoves.into()) } else { Ok(()) }
    }

    fn nags(&mut self) -> &mut Vec<Nag> {
        self.current.line.last_notes_mut().map_or(&mut self.early_nags, |notes| &mut notes.nags)
    }

    fn numeric_nag(&mut self, text: &str) -> Result<(), Box<ReadErrorKind>> {
        let nag = text[1..].parse().map_err(|_| ReadErrorKind::Unexpected(excerpt(text)))?;
        self.nags().push(Nag(nag));
        Ok(())
    }

    fn comment(&mut self, text: &str, may_hold_commands: bool) {
        let line = &mut self.current.line;
        let Some(ply) = line.plies.last_mut() else { return line.intro.push(text) };
        match ply.variations.last_mut() {
            Some(variation) => variation.afterword.push(text),
            None if may_hold_commands => ply.notes.absorb(text),
            None => ply.notes.comment.push(text),
        }
    }

    fn open(&mut self, lexer: &mut Lexer<'_>) -> Result<(), Box<ReadErrorKind>> {
        let has_move = !self.current.line.plies.is_empty();
        let variation = OpenLine::new(self.current.position_before_last_move());
        // Opened before any check, so that skipping bad text counts its parentheses rightly.
        self.parents.push(Parent {
            open: mem::replace(&mut self.current, variation),
            opened_at: lexer.line,
            offset: lexer.keep_from_here(),
            warnings: self.warnings.len(),
            is_continued: false,
        });
        self.number = None;
        self.grow()?;
        if !has_move {
            Err(ReadErrorKind::VariationWithoutMove.into())
        } else if self.parents.len() > MAX_NESTING {
            Err(ReadErrorKind::TooDeep.into())
        } else {
            Ok(())
        }
    }

    fn close(&mut self) -> Result<(), Box<ReadErrorKind>> {
        let parent = self.parents.pop().ok_or_else(|| ReadErrorKind::Unexpected(")".into()))?;
        let line = mem::replace(&mut self.current, parent.open).finish();
        self.number = None;
        let plies = &mut self.current.line.plies;
        let Some(index) = plies.len().checked_sub(1) else { return Ok(()) };
        let ply = &mut plies[index];
        // Glyphs alone in parentheses, like `(=)` or `(!)`, belong to the move before.
        ply.notes.nags.append(&mut self.early_nags);
        if parent.is_continued {
            self.current.continuations.push((index, ply.variations.len()));
        }
        if !line.plies.is_empty() || !line.intro.is_empty() {
            if ply.variations.is_empty() {
                ply.variations.reserve_exact(1);
            }
            ply.variations.push(Variation::new(line));
        }
        Ok(())
    }

    /// Turns the innermost open variation, in which `cause` was met, into a comment. A fault in the
    /// main line or past a limit is returned.
    #[cold]
    fn quote_bad_variation(
        &mut self,
        lexer: &mut Lexer<'_>,
        cause: ReadErrorKind,
    ) -> Result<(), Box<Fault>> {
        let file_line = lexer.line;
        let is_past_limit = matches!(cause, ReadErrorKind::TooDeep | ReadErrorKind::TooManyMoves);
        let Some(parent) = self.parents.pop_if(|_| !is_past_limit) else {
            return Err(Fault::at(file_line, cause));
        };
        if !lexer.skip_variation()? {
            return Err(Fault::at(parent.opened_at, ReadErrorKind::UnclosedVariation));
        }
        let text = lexer.text_since(parent.offset);
        // Bad variations inside one another are each copied again, which has to stay bounded.
        self.quoted += text.len();
        if self.quoted > MAX_BYTES {
            return Err(Fault::at(file_line, ReadErrorKind::TooLong));
        }
        self.current = parent.open;
        self.number = None;
        if !self.current.line.plies.is_empty() {
            self.early_nags.clear();
        }
        // Comments do not nest.
        self.comment(&text.replace(['{', '}'], " "), false);
        self.warnings.truncate(parent.warnings);
        self.warnings.push((file_line, WarningKind::BadVariation(cause)));
        Ok(())
    }
}
