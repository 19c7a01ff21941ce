//! The k-nearest-neighbour book: positions with the moves played in them, and a vote of the most
//! similar ones where the position itself is unknown.

mod features;
mod file;

use tabiya_board::{Move, Position};

use features::Features;

use crate::book_move::BookMove;

const NEIGHBOURS: usize = 5;
const MAX_DISTANCE: f64 = 0.55;
/// Keeps the nearest neighbour from outvoting all others.
const DISTANCE_OFFSET: f64 = 0.15;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    position: Position,
    features: Features,
    /// Legal moves in `position`, each with the number of games that played it.
    moves: Vec<(Move, u32)>,
}

impl Entry {
    pub(crate) fn new(position: Position, mut moves: Vec<(Move, u32)>) -> Self {
        moves.sort_unstable();
        Self { features: Features::of(&position), position, moves }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Knn {
    /// Sorted by key.
    entries: Vec<Entry>,
}

impl Knn {
    pub(crate) fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_by_key(|entry| entry.position.key().0);
        Self { entries }
    }

    pub(crate) fn entry_count(&self) -> usize {
        self.entries.iter().map(|entry| entry.moves.len()).sum()
    }

    pub(crate) fn entry(&self, position: &Position) -> Option<&Entry> {
        let key = position.key().0;
        let first = self.entries.partition_point(|entry| entry.position.key().0 < key);
        let mut same_key = self.entries[first..].iter().take_while(|e| e.position.key().0 == key);
        same_key.find(|entry| entry.position.repeats(position))
    }

    pub(crate) fn moves(&self, position: &Position) -> Vec<BookMove> {
        match self.entry(position) {
            Some(entry) => (entry.moves.iter())
                .filter(|&&(mv, _)| position.is_legal(mv))
                .map(|&(mv, games)| BookMove { mv, weight: games.into(), is_exact: true })
                .collect(),
            None => self.vote(position),
        }
    }

    fn vote(&self, position: &Position) -> Vec<BookMove> {
        // Neighbours know nothing of this position's tactics.
        if has_tactic(position) {
            return Vec::new();
        }
        let features = Features::of(position);
        let mut neighbours: Vec<_> = (self.entries.iter())
            .filter(|entry| entry.position.side_to_move() == position.side_to_move())
            .map(|entry| (features.distance(&entry.features), entry))
            .filter(|&(distance, _)| distance <= MAX_DISTANCE)
            .collect();
        neighbours.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut moves = Vec::<BookMove>::new();
        for &(distance, entry) in neighbours.iter().take(NEIGHBOURS) {
            for &(mv, games) in &entry.moves {
                let weight = f64::from(games) / (DISTANCE_OFFSET + distance);
                if !position.is_legal(mv) || position.mover(mv) != entry.position.mover(mv) {
                    continue;
                }
                match moves.iter_mut().find(|listed| listed.mv == mv) {
                    Some(listed) => listed.weight += weight,
                    None => moves.push(BookMove { mv, weight, is_exact: false }),
                }
            }
        }
        moves.retain(|voted| !has_tactic(&position.play_unchecked(voted.mv)));
        moves
    }
}

/// Whether the side to move can win material by an exchange, or mate at once.
fn has_tactic(position: &Position) -> bool {
    position
        .legal_moves()
        .into_iter()
        .any(|mv| position.exchange_at_least(mv, 1) || position.play_unchecked(mv).is_checkmate())
}
