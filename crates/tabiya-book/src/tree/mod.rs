//! A tree of moves with their figures, from games or from a book.

mod book;
pub(crate) mod comment;
mod pgn;

use std::collections::HashMap;
use std::mem;

use serde::Serialize;
use tabiya_board::{CastlingMode, Game, Key, Move, Position};

use crate::explore::{ListedGame, Opening, OpeningNames, Stats};
use crate::limits::MAX_TREE_PLIES;
use crate::route::{Route, Routes};

/// How much to show, and how.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct View<'a> {
    /// How many plies to follow, up to [`MAX_TREE_PLIES`]. 1 by default.
    pub plies: usize,
    /// Leaves out moves that were played in fewer games. 1 by default.
    pub min_games: u32,
    /// How many of the newest games to list. 5 by default.
    pub newest: usize,
    /// How castling is written in UCI notation, where the position allows both ways.
    pub castling: CastlingMode,
    /// Names for the openings, in place of those in the games' tags.
    pub names: Option<&'a OpeningNames>,
}

impl Default for View<'_> {
    fn default() -> Self {
        Self { plies: 1, min_games: 1, newest: 5, castling: CastlingMode::Standard, names: None }
    }
}

impl View<'_> {
    pub(crate) fn depth(&self) -> usize {
        self.plies.min(MAX_TREE_PLIES)
    }

    pub(crate) fn uci(&self, position: &Position, mv: Move) -> String {
        let is_asked = self.castling == CastlingMode::Chess960;
        position
            .uci(mv, if is_asked { self.castling } else { position.castling_mode() })
            .to_string()
    }
}

/// A position and the moves from it, as [`Explorer::tree`](crate::Explorer::tree) and
/// [`of_book`](Self::of_book) find them.
///
/// A position that several lines reach is continued once, at the end of a shortest one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tree {
    /// The way to the position.
    #[serde(flatten)]
    pub route: Route,
    /// The position's name.
    pub opening: Option<Opening>,
    /// The figures of the games that reached the position. A book has none.
    #[serde(flatten)]
    pub stats: Option<Stats>,
    /// The moves, the most frequent first.
    pub moves: Vec<Branch>,
    /// The newest of the games that reached the position, the very newest first.
    pub newest: Vec<ListedGame>,
    #[serde(skip)]
    line: Game,
    #[serde(skip)]
    castling: CastlingMode,
}

/// A move of a [`Tree`], and the moves after it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Branch {
    /// The move.
    #[serde(skip)]
    pub mv: Move,
    /// The move in SAN.
    pub san: String,
    /// The move in UCI notation.
    pub uci: String,
    /// Its part of the games or the weight of all the position's moves, from 0 to 1.
    pub share: f64,
    /// The name of the line that it makes.
    pub opening: Option<Opening>,
    /// Its games or its weight.
    #[serde(flatten)]
    pub figures: Figures,
    /// Whether the position after it is continued elsewhere in the tree.
    pub transposes: bool,
    /// The replies, the most frequent first.
    pub moves: Vec<Self>,
}

/// What is known of a move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Figures {
    /// It was played in games.
    Games(Stats),
    /// It comes from a book.
    Book {
        /// Its weight, or 0 for a *link*: a move that the book lacks, but has an answer to.
        weight: f64,
    },
}

impl Figures {
    /// The figures of the move's games, unless it comes from a book.
    pub fn stats(&self) -> Option<&Stats> {
        match self {
            Self::Games(stats) => Some(stats),
            Self::Book { .. } => None,
        }
    }

    /// The number of games, or the weight in the book.
    pub fn weight(&self) -> f64 {
        match *self {
            Self::Games(stats) => stats.games.into(),
            Self::Book { weight } => weight,
        }
    }

    /// Whether the move only leads into a book.
    pub fn is_link(&self) -> bool {
        self.weight() == 0.0
    }
}

impl Branch {
    pub(crate) fn new(
        position: &Position,
        mv: Move,
        share: f64,
        figures: Figures,
        view: &View<'_>,
    ) -> Self {
        let (san, uci) = (position.san(mv).to_string(), view.uci(position, mv));
        Self { mv, san, uci, share, opening: None, figures, transposes: false, moves: Vec::new() }
    }
}

impl Tree {
    /// Grows the tree ply by ply, asking `branches` for the moves of each position once.
    pub(crate) fn grow(
        line: &Game,
        view: &View<'_>,
        branches: &mut dyn FnMut(&Position) -> Vec<Branch>,
    ) -> Self {
        let (mut routes, mut found) = (Routes::new(line), HashMap::new());
        let mut level = vec![*line.position()];
        for _ in 0..view.depth() {
            let mut nodes: Vec<_> =
                mem::take(&mut level).into_iter().map(|at| (at, branches(&at))).collect();
            // Links go second, so that a position is reached by a real move if one leads there.
            for is_link in [false, true] {
                for (position, moves) in &mut nodes {
                    let has_only_links = moves.iter().all(|branch| branch.figures.is_link());
                    moves.retain(|branch| {
                        if branch.figures.is_link() != is_link {
                            return true;
                        }
                        let next = position.play_unchecked(branch.mv);
                        let is_new = routes.insert(position, branch.mv, &next);
                        level.extend(is_new.then_some(next));
                        is_new || !is_link || has_only_links
                    });
                }
            }
            let continued = nodes.into_iter().filter(|(_, moves)| !moves.is_empty());
            found.extend(continued.map(|(position, moves)| (position.key(), moves)));
        }

        let opening = view.names.and_then(|names| names.of_game(line));
        let moves = Assembly { routes, found, names: view.names }.take(line.position(), opening);
        Self {
            route: Route::of(line, view),
            opening: opening.cloned(),
            stats: None,
            moves,
            newest: Vec::new(),
            line: line.clone(),
            castling: view.castling,
        }
    }

    /// The number of moves in the tree, not counting links.
    pub fn move_count(&self) -> usize {
        fn count(moves: &[Branch]) -> usize {
            moves.iter().map(|it| usize::from(!it.figures.is_link()) + count(&it.moves)).sum()
        }
        count(&self.moves)
    }
}

/// Hangs each position's moves under the one move that is the way to it.
struct Assembly<'a> {
    routes: Routes,
    /// The positions that have moves. Their keys stay when the moves are taken.
    found: HashMap<Key, Vec<Branch>>,
    names: Option<&'a OpeningNames>,
}

impl<'a> Assembly<'a> {
    fn take(&mut self, position: &Position, opening: Option<&'a Opening>) -> Vec<Branch> {
        let mut moves = self.found.get_mut(&position.key()).map(mem::take).unwrap_or_default();
        for branch in &mut moves {
            let next = position.play_unchecked(branch.mv);
            let opening = self.names.and_then(|names| names.get(&next)).or(opening);
            if opening.is_some() {
                branch.opening = opening.cloned();
            }
            if self.routes.is_way(position, branch.mv, &next) {
                branch.moves = self.take(&next, opening);
            } else {
                branch.transposes = self.found.contains_key(&next.key());
            }
        }
        moves
    }
}
