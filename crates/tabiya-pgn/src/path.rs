//! Addresses in the tree of a game's moves.

use std::iter;

use tabiya_board::Position;

use crate::{Line, Ply};

/// A step from a line into one of its variations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Turn {
    /// The index of the move that the variation replaces.
    pub(crate) ply: usize,
    /// The variation's index among those of that move.
    pub(crate) variation: usize,
}

/// The place of a move in a game, in the main line or in a variation. The default is the start,
/// before any move.
///
/// A path stays right while moves are added and notes are changed. After variations on its way
/// have been reordered or removed, it may lead to another move or to none.
///
/// ```
/// use tabiya_pgn::{GameRecord, MovePath};
///
/// let record: GameRecord = "1. e4 e5 (1... c5 2. Nf3 {Open}) 2. Bc4".parse()?;
/// let path = MovePath::main_line(2).variation(0).next();
/// assert_eq!(record.line.get(&path).unwrap().notes().comment.as_str(), "Open");
/// assert_eq!(path.ply_count(), 3);
/// # Ok::<(), tabiya_pgn::ReadError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MovePath {
    pub(crate) turns: Vec<Turn>,
    /// The moves played in the last line. Only the start has none.
    pub(crate) plies: usize,
}

impl MovePath {
    /// The place after so many plies of the main line.
    pub fn main_line(plies: usize) -> Self {
        Self { turns: Vec::new(), plies }
    }

    /// The next move in the same line.
    #[must_use]
    pub fn next(&self) -> Self {
        Self { turns: self.turns.clone(), plies: self.plies.saturating_add(1) }
    }

    /// The first move of one of this move's [variations](Ply::variations), counted from 0.
    #[must_use]
    pub fn variation(&self, index: usize) -> Self {
        // The start has no variations, and no line has the index that this wraps to.
        let turn = Turn { ply: self.plies.wrapping_sub(1), variation: index };
        Self { turns: [&self.turns[..], &[turn]].concat(), plies: 1 }
    }

    /// The move before this one, or the start. The start itself has none.
    pub fn parent(&self) -> Option<Self> {
        let mut parent = Self { turns: self.turns.clone(), plies: self.plies.checked_sub(1)? };
        while parent.plies == 0
            && let Some(turn) = parent.turns.pop()
        {
            parent.plies = turn.ply;
        }
        Some(parent)
    }

    /// The number of moves, of either side, that lead here from the start.
    pub fn ply_count(&self) -> usize {
        self.turns.iter().fold(self.plies, |count, turn| count.saturating_add(turn.ply))
    }

    /// Whether the path enters no variation.
    pub fn is_main_line(&self) -> bool {
        self.turns.is_empty()
    }
}

impl Line {
    /// The move at `path`, if there is one. See [`MovePath`] for an example.
    pub fn get(&self, path: &MovePath) -> Option<&Ply> {
        self.line_at(path)?.plies.get(path.plies.checked_sub(1)?)
    }

    /// The position after the move at `path`, if the path leads anywhere.
    ///
    /// ```
    /// use tabiya_pgn::{GameRecord, MovePath};
    ///
    /// let record: GameRecord = "1. e4 e5".parse()?;
    /// assert_eq!(record.line.position_at(&MovePath::main_line(2)), Some(*record.line.end()));
    /// assert_eq!(record.line.position_at(&MovePath::main_line(3)), None);
    /// # Ok::<(), tabiya_pgn::ReadError>(())
    /// ```
    pub fn position_at(&self, path: &MovePath) -> Option<Position> {
        let line = self.line_at(path)?;
        let plies = line.plies.get(..path.plies)?;
        Some(plies.iter().fold(*line.start(), |position, ply| ply.play(&position)))
    }

    /// Every move, those of variations included, in the order in which PGN writes them. Each comes
    /// with its path and the position before it.
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let record: GameRecord = "1. e4 (1. d4 d5) e5".parse()?;
    /// let sidelines = record.line.walk().filter(|(path, ..)| !path.is_main_line());
    /// let moves = sidelines.filter_map(|(_, before, ply)| Some(before.san(ply.mv()?).to_string()));
    /// assert_eq!(Vec::from_iter(moves), ["d4", "d5"]);
    /// # Ok::<(), tabiya_pgn::ReadError>(())
    /// ```
    pub fn walk(&self) -> impl Iterator<Item = (MovePath, Position, &Ply)> {
        let mut pending = vec![(MovePath::main_line(1), *self.start(), self.plies())];
        iter::from_fn(move || {
            loop {
                let (path, before, plies) = pending.pop()?;
                let Some((ply, rest)) = plies.split_first() else { continue };
                pending.push((path.next(), ply.play(&before), rest));
                for (index, variation) in ply.variations.iter().enumerate().rev() {
                    pending.push((path.variation(index), before, variation.line.plies()));
                }
                return Some((path, before, ply));
            }
        })
    }

    /// The line that `path` ends in.
    pub(crate) fn line_at(&self, path: &MovePath) -> Option<&Self> {
        path.turns.iter().try_fold(self, |line, turn| {
            Some(&line.plies.get(turn.ply)?.variations.get(turn.variation)?.line)
        })
    }

    /// The moves that lead to `path`, its own included.
    pub(crate) fn plies_to(&self, path: &MovePath) -> Option<Vec<&Ply>> {
        let (mut line, mut plies) = (self, Vec::new());
        for turn in &path.turns {
            plies.extend(line.plies.get(..turn.ply)?);
            line = &line.plies.get(turn.ply)?.variations.get(turn.variation)?.line;
        }
        plies.extend(line.plies.get(..path.plies)?);
        Some(plies)
    }

    /// The moves that can follow `path`, the main one first. PGN may write an alternative inside
    /// another, as in `1. e4 (1. d4 (1. c4))`, and all three are children of the start.
    pub(crate) fn children(&self, path: &MovePath) -> Vec<(MovePath, &Ply)> {
        let next = path.next();
        let mut pending = Vec::from_iter(self.get(&next).map(|ply| (next, ply)));
        let mut children = Vec::new();
        while let Some((path, ply)) = pending.pop() {
            for (index, variation) in ply.variations.iter().enumerate().rev() {
                pending
                    .extend(variation.line.plies.first().map(|ply| (path.variation(index), ply)));
            }
            children.push((path, ply));
        }
        children
    }
}
