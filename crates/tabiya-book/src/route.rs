//! The moves that lead to a position.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use serde::Serialize;
use tabiya_board::{Game, Key, Move, Position};

use crate::tree::View;

/// A line of moves, written for people and for programs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Route {
    /// The moves with their numbers, such as `1. e4 c5`.
    pub line: String,
    /// The moves in UCI notation.
    pub uci: Vec<String>,
    /// The position after them.
    pub fen: String,
}

impl Route {
    pub(crate) fn of(game: &Game, view: &View<'_>) -> Self {
        let played = game.positions().iter().zip(game.moves());
        Self {
            line: game.start().san_line(game.moves()).expect("a game's moves are legal"),
            uci: played.map(|(position, &mv)| view.uci(position, mv)).collect(),
            fen: game.position().to_string(),
        }
    }
}

/// The first way that a walk found to each position.
pub(crate) struct Routes {
    start: Game,
    /// The position before each one, and the move between them.
    steps: HashMap<Key, Option<(Key, Move)>>,
}

impl Routes {
    pub(crate) fn new(start: &Game) -> Self {
        Self { start: start.clone(), steps: HashMap::from([(start.position().key(), None)]) }
    }

    /// Notes that `mv` leads from a known position to `next`, and says whether that one is new.
    pub(crate) fn insert(&mut self, position: &Position, mv: Move, next: &Position) -> bool {
        let Entry::Vacant(entry) = self.steps.entry(next.key()) else { return false };
        entry.insert(Some((position.key(), mv)));
        true
    }

    /// Whether `mv` from `position` is the way that was noted to `next`.
    pub(crate) fn is_way(&self, position: &Position, mv: Move, next: &Position) -> bool {
        self.steps.get(&next.key()) == Some(&Some((position.key(), mv)))
    }

    /// The start's moves, continued to a known position.
    pub(crate) fn to(&self, position: &Position) -> Game {
        let (mut key, mut moves) = (position.key(), Vec::new());
        while let Some((before, mv)) = self.steps[&key] {
            moves.push(mv);
            key = before;
        }
        let mut game = self.start.clone();
        for mv in moves.into_iter().rev() {
            game.play(mv).expect("only legal moves were noted");
        }
        game
    }
}
