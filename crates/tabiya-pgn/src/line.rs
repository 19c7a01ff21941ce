//! Sequences of legal moves, and the variations that branch from them.

use std::iter;

use tabiya_board::{Game, IllegalMove, Move, Position};
use thiserror::Error;

use crate::{Comment, Notes};

/// One move of a [`Line`], with its notes and the alternatives to it.
///
/// ```
/// use tabiya_pgn::GameRecord;
///
/// let record: GameRecord = "1. e4! (1. d4) --".parse()?;
/// let [first, second] = record.line.plies() else { panic!() };
/// assert_eq!((first.notes().nags.len(), first.variations().len()), (1, 1));
/// assert_eq!(second.mv(), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
            None => before.play_null().unwrap_or(*before),
        }
    }
}

/// A line in parentheses.
///
/// ```
/// use tabiya_pgn::GameRecord;
///
/// let record: GameRecord = "1. e4 ({Or} 1. d4) {but e4 is sharper}".parse()?;
/// let variation = &record.line.plies()[0].variations()[0];
/// assert_eq!(variation.line.intro.as_str(), "Or");
/// assert_eq!(variation.afterword.as_str(), "but e4 is sharper");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variation {
    /// The moves, which start from the position before the move that they replace.
    pub line: Line,
    /// The comment after the closing parenthesis.
    pub afterword: Comment,
}

impl Variation {
    pub(crate) fn new(line: Line) -> Self {
        Self { line, afterword: Comment::default() }
    }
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
///
/// ```
/// use tabiya_board::Position;
/// use tabiya_pgn::Line;
///
/// let mut line = Line::new(Position::start());
/// let mv = line.end().parse_san("e4")?;
/// line.push(mv)?.comment.push("Best by test.");
/// assert_eq!(line.plies().len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let record: GameRecord = "1. e4 e5 2. -- Nc6".parse()?;
    /// assert_eq!(record.line.moves().count(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias = "mainline_moves")]
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.plies.iter().map_while(Ply::mv)
    }

    /// Each move with the position before it.
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let record: GameRecord = "1. e2e4 g8f6".parse()?;
    /// let moves = record.line.replay().filter_map(|(before, ply)| Some(before.san(ply.mv()?).to_string()));
    /// assert_eq!(Vec::from_iter(moves), ["e4", "Nf6"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
        self.end = self.end.play_null()?;
        Some(self.record(None))
    }

    /// The notes of the move at `index`, counted from 0.
    ///
    /// ```
    /// use tabiya_pgn::{GameRecord, Nag};
    ///
    /// let mut record: GameRecord = "1. g4 d5".parse()?;
    /// record.line.notes_mut(0).unwrap().nags.push(Nag::DUBIOUS);
    /// assert_eq!(record.to_string().trim(), "1. g4 $6 d5 *");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn notes_mut(&mut self, index: usize) -> Option<&mut Notes> {
        self.plies.get_mut(index).map(|ply| &mut ply.notes)
    }

    /// The notes of the last move.
    pub fn last_notes_mut(&mut self) -> Option<&mut Notes> {
        self.plies.last_mut().map(|ply| &mut ply.notes)
    }

    /// Adds `line` as the last alternative to the move at `index`.
    ///
    /// ```
    /// use tabiya_pgn::{GameRecord, Line};
    ///
    /// let mut record: GameRecord = "1. e4".parse()?;
    /// let mut line = Line::new(*record.line.start());
    /// line.cursor().play_line("d4 d5")?;
    /// record.line.add_variation(0, line)?;
    /// assert_eq!(record.to_string().trim(), "1. e4 (1. d4 d5) *");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
        self.plies[index].variations.push(Variation::new(line));
        Ok(())
    }

    /// Keeps the first `plies` moves, and removes the rest with their variations.
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let mut record: GameRecord = "1. e4 e5 2. Nf3".parse()?;
    /// record.line.truncate(2);
    /// assert_eq!(record.to_string().trim(), "1. e4 e5 *");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn truncate(&mut self, plies: usize) {
        if plies < self.plies.len() {
            self.split_off(plies);
        }
    }

    /// Removes and returns one of the [variations](Ply::variations) of the move at `index`, if it
    /// is there.
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let mut record: GameRecord = "1. e4 (1. d4) (1. c4)".parse()?;
    /// assert!(record.line.remove_variation(0, 0).is_some());
    /// assert_eq!(record.to_string().trim(), "1. e4 (1. c4) *");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn remove_variation(&mut self, index: usize, variation: usize) -> Option<Variation> {
        let variations = &mut self.plies.get_mut(index)?.variations;
        (variation < variations.len()).then(|| variations.remove(variation))
    }

    /// Removes all variations, with the comments in and after them.
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let mut record: GameRecord = "1. e4 (1. d4) e5".parse()?;
    /// record.line.remove_variations();
    /// assert_eq!(record.to_string().trim(), "1. e4 e5 *");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn remove_variations(&mut self) {
        for ply in &mut self.plies {
            ply.variations.clear();
        }
    }

    /// Keeps the first `plies` moves, and returns the rest.
    pub(crate) fn split_off(&mut self, plies: usize) -> Self {
        let (rest, end) = (self.plies.split_off(plies), self.end);
        self.end = self.plies.iter().fold(self.start, |position, ply| ply.play(&position));
        Self { intro: Comment::default(), start: self.end, end, plies: rest }
    }

    /// Appends the moves of a line that starts where this one ends.
    pub(crate) fn append(&mut self, rest: Self) {
        debug_assert_eq!(self.end, rest.start);
        self.end = rest.end;
        self.plies.extend(rest.plies);
    }

    /// The comment after so many moves.
    pub(crate) fn comment_mut(&mut self, plies: usize) -> &mut Comment {
        match plies.checked_sub(1) {
            Some(index) => &mut self.plies[index].notes.comment,
            None => &mut self.intro,
        }
    }

    /// Appends a move or a null move that is known to lead to `end`.
    pub(crate) fn push_played(&mut self, mv: Option<Move>, end: &Position) {
        self.end = *end;
        self.record(mv);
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

/// The game that these moves make, or `None` if one is a null move.
pub(crate) fn game_of<'a>(
    start: &Position,
    plies: impl IntoIterator<Item = &'a Ply>,
) -> Option<Game> {
    let mut game = Game::from(*start);
    for ply in plies {
        game.play(ply.mv?).ok()?;
    }
    Some(game)
}
