//! Sequences of legal moves, and the variations that branch from them.

use std::iter;

use tabiya_board::{IllegalMove, Move, Position};
use thiserror::Error;

use crate::{Comment, Notes};

/// One move of a [`Line`], with its notes and the alternatives to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ply {
    mv: Option<Move>,
    pub(crate) notes: Notes,
    pub(crate) variations: Vec<Variation>,
}

impl Ply {
    /// The move, or `None` for a null move.
    pub fn mv(&self) -> Option<Move> {
        self.mv
    }

    /// The glyphs and comments after the move.
    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    /// Lines that could have been played instead of this move.
    pub fn variations(&self) -> &[Variation] {
        &self.variations
    }

    /// The position after this move, given the one before it in its line.
    pub(crate) fn play(&self, before: &Position) -> Position {
        match self.mv {
            Some(mv) => before.play_unchecked(mv),
            // A null move is only ever stored where passing is allowed.
            None => before.pass().unwrap_or(*before),
        }
    }
}

/// A line in parentheses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variation {
    /// The moves, which start from the position before the move that they replace.
    pub line: Line,
    /// The comment after the closing parenthesis.
    pub afterword: Comment,
}

/// Why a variation could not be added.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum VariationError {
    /// The line is too short.
    #[error("the line has no move with index {0}")]
    NoSuchMove(usize),
    /// The variation starts elsewhere.
    #[error("the variation does not start from the position before the move that it replaces")]
    WrongStart,
    /// There is nothing to write between the parentheses.
    #[error("the variation has neither moves nor a comment")]
    Empty,
}

/// Moves from a start position. They are always legal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The comment before the first move.
    pub intro: Comment,
    start: Position,
    end: Position,
    pub(crate) plies: Vec<Ply>,
}

impl Line {
    /// A line with no moves yet.
    pub fn new(start: Position) -> Self {
        Self { intro: Comment::default(), start, end: start, plies: Vec::new() }
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position after the last move.
    pub fn end(&self) -> &Position {
        &self.end
    }

    /// The moves with their notes and variations.
    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    /// The moves up to the first null move, if there is one.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.plies.iter().map_while(Ply::mv)
    }

    /// Each move with the position before it.
    pub fn replay(&self) -> impl ExactSizeIterator<Item = (Position, &Ply)> {
        let mut position = self.start;
        self.plies.iter().map(move |ply| {
            let before = position;
            position = ply.play(&before);
            (before, ply)
        })
    }

    /// Appends a move and returns its notes.
    ///
    /// # Errors
    ///
    /// If the move is not legal at the end of the line.
    pub fn push(&mut self, mv: Move) -> Result<&mut Notes, IllegalMove> {
        self.end = self.end.play(mv)?;
        Ok(self.record(Some(mv)))
    }

    /// Appends a null move and returns its notes, unless the side to move is in check.
    pub fn push_null(&mut self) -> Option<&mut Notes> {
        self.end = self.end.pass()?;
        Some(self.record(None))
    }

    /// The notes of the move at `index`, counted from 0.
    pub fn notes_mut(&mut self, index: usize) -> Option<&mut Notes> {
        self.plies.get_mut(index).map(|ply| &mut ply.notes)
    }

    /// The notes of the last move.
    pub fn last_notes_mut(&mut self) -> Option<&mut Notes> {
        self.plies.last_mut().map(|ply| &mut ply.notes)
    }

    /// Adds `line` as the last alternative to the move at `index`.
    ///
    /// # Errors
    ///
    /// If there is no such move, or `line` is empty or does not start from the position before it.
    pub fn add_variation(&mut self, index: usize, line: Self) -> Result<(), VariationError> {
        let (before, _) = self.replay().nth(index).ok_or(VariationError::NoSuchMove(index))?;
        if before != line.start {
            return Err(VariationError::WrongStart);
        } else if line.plies.is_empty() && line.intro.is_empty() {
            return Err(VariationError::Empty);
        }
        self.plies[index].variations.push(Variation { line, afterword: Comment::default() });
        Ok(())
    }

    /// Appends a move that is known to be legal.
    #[inline(always)]
    pub(crate) fn push_legal(&mut self, mv: Move) -> &mut Notes {
        self.end.advance_unchecked(mv);
        self.record(Some(mv))
    }

    #[inline(always)]
    fn record(&mut self, mv: Option<Move>) -> &mut Notes {
        let index = self.plies.len();
        // Built where it will lie: copying a ply just built on the stack stalls the processor.
        self.plies.extend(iter::once_with(|| Ply {
            mv,
            notes: Notes::default(),
            variations: Vec::new(),
        }));
        &mut self.plies[index].notes
    }
}
