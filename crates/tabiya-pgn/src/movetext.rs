//! Builds the tree of a game's moves from its tokens.

use std::mem;

use tabiya_board::Position;

use crate::error::{Fault, excerpt};
use crate::lexer::{Lexer, Token};
use crate::limits::{MAX_MOVES, MAX_NESTING};
use crate::spelling::{self, Action, MoveNumber, is_blank};
use crate::{Comment, Line, Nag, ReadErrorKind, Variation, commands, start};

/// Room for the main line of most games.
const TYPICAL_PLIES: usize = 256;

/// No legal move with all its glyphs is longer than this, in bytes.
const MAX_WORD: usize = 40;

/// The position before the move at `index`, where a line last branched. Most moves have no
/// variation, so replaying from here is cheaper than keeping the position before each.
#[derive(Clone, Copy)]
struct Branch {
    index: usize,
    position: Position,
}

/// A line that waits for one of its variations to close.
struct Parent {
    line: Line,
    branch: Branch,
    /// The line of the file where the variation opens.
    opened_at: u64,
}

pub(crate) struct Movetext {
    /// The line being read.
    line: Line,
    branch: Branch,
    parents: Vec<Parent>,
    /// Glyphs that come before a line's first move, as ChessBase's "better is" does.
    early_nags: Vec<Nag>,
    /// The moves and variations so far.
    size: usize,
}

impl Movetext {
    pub(crate) fn new(start: Position, intro: Comment) -> Self {
        let mut line = Line::new(start);
        line.intro = intro;
        line.plies.reserve_exact(TYPICAL_PLIES);
        let branch = Branch { index: 0, position: start };
        Self { line, branch, parents: Vec::new(), early_nags: Vec::new(), size: 0 }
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
                Token::One | Token::Number => Ok(()),
                Token::Comment | Token::Remark => {
                    self.comment(lexer.comment_text(), token == Token::Comment);
                    Ok(())
                }
                Token::Nag => self.numeric_nag(lexer.text()),
                Token::Open => self.open(lexer.line),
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
            step.map_err(|kind| Fault::at(lexer.line, *kind))?;
        };
        match self.parents.last() {
            Some(parent) => Err(Fault::at(parent.opened_at, ReadErrorKind::UnclosedVariation)),
            None => Ok(last),
        }
    }

    pub(crate) fn finish(mut self) -> Line {
        for nag in self.early_nags {
            self.line.intro.push(&nag.to_string());
        }
        self.line.plies.shrink_to_fit();
        self.line
    }

    /// Lists of games with neither tags nor results have only the `1.` to tell them apart.
    fn is_next_game(&self, lexer: &Lexer<'_>) -> bool {
        // After one move, `1.` may also introduce Black's reply, which White could not play.
        let white_moves = || {
            let word = lexer.rest().split(is_blank).find(|word| !word.is_empty());
            word.is_some_and(|word| spelling::annotated_move(&start::STANDARD, word).is_ok())
        };
        self.parents.is_empty()
            && !self.line.plies.is_empty()
            && lexer.starts_line()
            && *self.line.start() == *start::STANDARD
            && (self.line.plies.len() >= 2 || white_moves())
    }

    #[inline(always)]
    fn word(&mut self, lexer: &mut Lexer<'_>) -> Result<(), Box<ReadErrorKind>> {
        let text = lexer.text();
        // `parse_san` would pass over glyphs.
        let is_plain = matches!(
            text.as_bytes(),
            [.., b'1'..=b'8' | b'O'] | [.., b'1'..=b'8', b'+' | b'#'] | [.., b'=', b'Q']
        );
        if is_plain && let Ok(mv) = self.line.end().parse_san(text) {
            let notes = self.line.push_legal(mv);
            if let Some((eval, clock, length)) = commands::bare_comment(lexer.rest()) {
                (notes.eval, notes.clock) = (eval, clock);
                lexer.advance(length);
            }
            self.moved()
        } else {
            self.rare_word(text)
        }
    }

    #[inline(never)]
    fn rare_word(&mut self, text: &str) -> Result<(), Box<ReadErrorKind>> {
        let unexpected = || Box::new(ReadErrorKind::Unexpected(excerpt(text)));
        if text.len() > MAX_WORD {
            return Err(unexpected());
        }
        let before = *self.line.end();
        let word = spelling::word(&before, text).map_err(|cause| {
            if !text.starts_with(char::is_alphanumeric) && !spelling::resembles_move(text) {
                return unexpected();
            }
            Box::new(ReadErrorKind::Move { number: MoveNumber(&before).to_string(), cause })
        })?;
        if let Some(action) = word.action {
            match action {
                Action::Play(mv) => _ = self.line.push_legal(mv),
                Action::Pass => _ = self.line.push_null().ok_or(ReadErrorKind::NullMoveInCheck)?,
            }
            self.moved()?;
        }
        self.nags().extend(word.nags);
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
        self.line.last_notes_mut().map_or(&mut self.early_nags, |notes| &mut notes.nags)
    }

    fn numeric_nag(&mut self, text: &str) -> Result<(), Box<ReadErrorKind>> {
        let nag = text[1..].parse().map_err(|_| ReadErrorKind::Unexpected(excerpt(text)))?;
        self.nags().push(Nag(nag));
        Ok(())
    }

    fn comment(&mut self, text: &str, may_hold_commands: bool) {
        let Some(ply) = self.line.plies.last_mut() else { return self.line.intro.push(text) };
        match ply.variations.last_mut() {
            Some(variation) => variation.afterword.push(text),
            None if may_hold_commands => ply.notes.absorb(text),
            None => ply.notes.comment.push(text),
        }
    }

    fn open(&mut self, opened_at: u64) -> Result<(), Box<ReadErrorKind>> {
        let has_move = !self.line.plies.is_empty();
        let last = self.line.plies.len().saturating_sub(1);
        let skipped = &self.line.plies[self.branch.index..last];
        let position =
            skipped.iter().fold(self.branch.position, |position, ply| ply.play(&position));
        self.branch = Branch { index: 0, position };
        // Opened before any check, so that skipping a bad game counts its parentheses rightly.
        let line = mem::replace(&mut self.line, Line::new(position));
        self.parents.push(Parent { line, branch: Branch { index: last, position }, opened_at });
        if !has_move {
            Err(ReadErrorKind::VariationWithoutMove.into())
        } else if self.parents.len() > MAX_NESTING {
            Err(ReadErrorKind::TooDeep.into())
        } else {
            self.grow()
        }
    }

    fn close(&mut self) -> Result<(), Box<ReadErrorKind>> {
        let parent = self.parents.pop().ok_or_else(|| ReadErrorKind::Unexpected(")".into()))?;
        let mut line = mem::replace(&mut self.line, parent.line);
        self.branch = parent.branch;
        if let Some(ply) = self.line.plies.last_mut() {
            // Glyphs alone in parentheses, like `(=)` or `(!)`, belong to the move before.
            ply.notes.nags.append(&mut self.early_nags);
            if !line.plies.is_empty() || !line.intro.is_empty() {
                line.plies.shrink_to_fit();
                if ply.variations.is_empty() {
                    ply.variations.reserve_exact(1);
                }
                ply.variations.push(Variation { line, afterword: Comment::default() });
            }
        }
        Ok(())
    }
}
