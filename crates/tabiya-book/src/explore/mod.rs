//! The opening explorer: what was played in a position, and how it scored.

mod builder;
mod departures;
mod games;
mod openings;
mod scope;
mod stats;
mod worst;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tabiya_board::{Color, Game, Key, Move, Position};

pub use builder::{ExplorerBuilder, Trace};
pub use departures::Departure;
pub use games::ListedGame;
use games::{Caption, Facts, Recency};
pub use openings::{Opening, OpeningNames, OpeningNamesError};
pub use scope::Scope;
pub use stats::Stats;
pub use worst::WeakLine;

use crate::tree::{Branch, Figures, Tree, View};

/// A game's passing through a position.
#[derive(Clone, Copy, Debug)]
struct Visit {
    key: Key,
    game: u32,
    /// Grows in the course of the game.
    order: u16,
    /// The move that was played, unless the game ended here.
    mv: Option<Move>,
}

const _: () = assert!(size_of::<Visit>() == 16);

/// Games, indexed by the positions that they reached.
///
/// Transpositions are merged. A game that comes to a position again counts once for the position,
/// and once for each different move that it played there.
///
/// ```
/// use tabiya_board::Game;
/// use tabiya_book::{ExplorerBuilder, Scope, View};
///
/// let mut builder = ExplorerBuilder::new(Scope::everything());
/// builder.add(&"1. d4 d5 2. Nf3 Nf6 1-0".parse()?, None);
/// builder.add(&"1. Nf3 d5 2. d4 Nf6 1/2-1/2".parse()?, None);
/// let explorer = builder.build();
///
/// let mut line = Game::default();
/// for san in ["d4", "d5", "Nf3"] {
///     line.play_san(san)?;
/// }
/// let tree = explorer.tree(&line, &View::default());
/// let stats = tree.moves[0].figures.stats().unwrap();
/// assert_eq!((&*tree.moves[0].san, stats.games, stats.score), ("Nf6", 2, Some(0.25)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Explorer {
    /// Sorted by key, game and order.
    visits: Vec<Visit>,
    games: Vec<Facts>,
    captions: BTreeMap<Recency, Caption>,
    openings: Vec<Opening>,
}

impl Explorer {
    /// How many games were added.
    pub fn game_count(&self) -> usize {
        self.games.len()
    }

    /// The figures of the position at the end of `line`, and of the moves played from there, the
    /// most frequent first.
    pub fn tree(&self, line: &Game, view: &View<'_>) -> Tree {
        let position = line.position();
        let mut tree = Tree::grow(line, view, &mut |position| self.branches(position, view));
        let games = self.games_at(position, None);
        tree.stats = Some(self.stats(&games, position.side_to_move()));
        tree.opening = self.opening(line, &games, view);
        tree.newest = self.newest(position, view.newest);
        tree
    }

    fn branches(&self, position: &Position, view: &View<'_>) -> Vec<Branch> {
        let moves = self.moves_at(position, None);
        let total: usize = moves.iter().map(|(_, games)| games.len()).sum();
        let frequent = moves.iter().filter(|(_, games)| games.len() >= view.min_games as usize);
        let branches = frequent.map(|(mv, games)| {
            let figures = Figures::Games(self.stats(games, position.side_to_move()));
            let share = games.len() as f64 / total as f64;
            let mut branch = Branch::new(position, *mv, share, figures, view);
            if view.names.is_none() {
                branch.opening = self.tagged_opening(games);
            }
            branch
        });
        branches.collect()
    }

    fn visits(&self, position: &Position, side: Option<Color>) -> impl Iterator<Item = &Visit> {
        let key = position.key();
        let first = self.visits.partition_point(|visit| visit.key < key);
        let visits = self.visits[first..].iter().take_while(move |visit| visit.key == key);
        visits.filter(move |visit| {
            side.is_none_or(|side| self.facts(visit.game).side.is_none_or(|had| had == side))
        })
    }

    fn facts(&self, game: u32) -> &Facts {
        &self.games[game as usize]
    }

    /// The games that reached `position`, but for those in which the player had not `side`.
    fn games_at(&self, position: &Position, side: Option<Color>) -> Vec<u32> {
        let mut games: Vec<_> = self.visits(position, side).map(|visit| visit.game).collect();
        games.dedup();
        games
    }

    /// The moves of those games, each with its games, the most frequent first.
    pub(crate) fn moves_at(
        &self,
        position: &Position,
        side: Option<Color>,
    ) -> Vec<(Move, Vec<u32>)> {
        let mut games = BTreeMap::<_, Vec<_>>::new();
        for visit in self.visits(position, side) {
            if let Some(mv) = visit.mv {
                games.entry(mv).or_default().push(visit.game);
            }
        }
        // Keys do not tell which of two rooks on one wing may castle, and they can collide.
        let mut moves: Vec<_> =
            games.into_iter().filter(|&(mv, _)| position.is_legal(mv)).collect();
        moves.sort_by_key(|(_, games)| Reverse(games.len()));
        moves
    }

    fn stats(&self, games: &[u32], mover: Color) -> Stats {
        Stats::of(games.iter().map(|&game| self.facts(game)), mover)
    }

    /// The name of `line`, which `games` played.
    fn opening(&self, line: &Game, games: &[u32], view: &View<'_>) -> Option<Opening> {
        match view.names {
            Some(names) => names.of_game(line).cloned(),
            None if line.position().repeats(&Position::start()) => None,
            None => self.tagged_opening(games),
        }
    }

    fn tagged_opening(&self, games: &[u32]) -> Option<Opening> {
        let mut counts = BTreeMap::<_, u32>::new();
        for index in games.iter().filter_map(|&game| self.facts(game).opening) {
            *counts.entry(index as usize).or_default() += 1;
        }
        let counts = counts.into_iter().map(|(index, games)| (&self.openings[index], games));
        Opening::common(&counts.collect::<Vec<_>>())
    }

    fn newest(&self, position: &Position, count: usize) -> Vec<ListedGame> {
        let mut newest = BTreeMap::new();
        for visit in self.visits(position, None) {
            newest.entry(self.facts(visit.game).recency(visit.game)).or_insert(visit);
            if newest.len() > count {
                newest.pop_first();
            }
        }
        let listed = newest.iter().rev().map_while(|(recency, visit)| {
            let mv = visit.mv.filter(|&mv| position.is_legal(mv));
            let san = mv.map(|mv| position.san(mv).to_string());
            Some(ListedGame::new(
                visit.game,
                self.facts(visit.game),
                self.captions.get(recency)?,
                san,
            ))
        });
        listed.collect()
    }
}
