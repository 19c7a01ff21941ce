//! What the games through a position say of its moves: which has won, and which have had their chance.
//!
//! A backup halves a surprise at each move, so the start of a long game hears nothing of its end.
//! Whether a line won is therefore found by minimax over the moves that were played.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tabiya_board::{Key, Move, Position};

use crate::backup::DECISIVE;
use crate::entry::{Entry, MAX_SHIFT, Origin, is_clearly_below};
use crate::view::TableView;

/// A game that was ever this many centipawns behind was won by luck.
const LUCKY: i32 = -200;
/// Centipawns held against a move for each game after the first that it did not win.
const TRIED: i32 = 4;
const MOST_TRIED: i32 = 24;
/// No line is followed for more moves.
const MAX_MOVES: usize = 200;

/// How games change the choice among one position's moves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outlook {
    /// A move after which every reply that has been met was beaten.
    pub(crate) winner: Option<Entry>,
    /// Centipawns, for each known move.
    shifts: Vec<(Move, i32)>,
}

impl Outlook {
    /// By the moves' own values alone.
    pub(crate) fn by_values(view: TableView<'_>, position: &Position) -> Self {
        let shifts = view.entries(position).iter().map(|it| (it.mv, it.shift())).collect();
        Self { winner: None, shifts }
    }

    /// Repeats a line that won, or else explores. It looks at no more than `max_positions`.
    pub(crate) fn by_lines(
        view: TableView<'_>,
        position: &Position,
        refuted: &[Move],
        max_positions: usize,
    ) -> Self {
        let mut walk =
            Walk { view, max_positions, seen: BTreeMap::from([(position.key(), false)]) };
        let entries = view.entries(position);
        let is_outscored = |entry: &Entry| {
            let is_analysed =
                |other: &&Entry| other.origin() > Origin::Game && other.depth >= entry.depth;
            entries
                .iter()
                .filter(is_analysed)
                .any(|other| is_clearly_below(entry.score, other.score))
        };
        let winner = played(view, position).find(|it| {
            !refuted.contains(&it.mv) && !is_outscored(it) && walk.wins(position, it, 0)
        });
        let shift = |entry: &Entry| match winner {
            Some(winner) if winner.mv == entry.mv => MAX_SHIFT,
            Some(_) => entry.shift().min(0),
            None => {
                entry.shift() - (TRIED * i32::from(entry.games.saturating_sub(1))).min(MOST_TRIED)
            }
        };
        Self { winner, shifts: entries.iter().map(|it| (it.mv, shift(it))).collect() }
    }

    pub(crate) fn shift(&self, mv: Move) -> i32 {
        self.shifts.iter().find(|it| it.0 == mv).map_or(0, |it| it.1)
    }

    /// The most centipawns by which `mv` is favoured over another move.
    pub(crate) fn head_start(&self, mv: Move) -> i32 {
        let others = self.shifts.iter().filter(|it| it.0 != mv);
        self.shift(mv) - others.map(|it| it.1).fold(0, i32::min)
    }
}

/// The moves that games went through, the most played first.
fn played(view: TableView<'_>, position: &Position) -> impl Iterator<Item = Entry> + use<> {
    let mut entries = view.entries(position);
    entries.retain(|entry| entry.games > 0);
    entries.sort_by_key(|entry| Reverse((entry.games, entry.value, entry.mv)));
    entries.into_iter()
}

struct Walk<'a> {
    view: TableView<'a>,
    max_positions: usize,
    /// Whether each position is won. One that is still being looked at is not, so a cycle wins nothing.
    seen: BTreeMap<Key, bool>,
}

impl Walk<'_> {
    fn wins(&mut self, position: &Position, entry: &Entry, moves: usize) -> bool {
        if entry.score.min(entry.value).raw() < LUCKY || moves >= MAX_MOVES {
            return false;
        }
        if entry.score.is_decisive() {
            return true;
        }
        // The opponent's moves have no records, so the ones that it made are known by where they lead.
        let (view, after) = (self.view, position.play_unchecked(entry.mv));
        let next = after.legal_moves().into_iter().map(|reply| after.play_unchecked(reply));
        let met: Vec<_> =
            next.filter(|it| view.may_know(it) && played(view, it).next().is_some()).collect();
        if met.is_empty() {
            return entry.value.raw() >= DECISIVE;
        }
        met.iter().all(|next| self.is_won(next, moves + 1))
    }

    fn is_won(&mut self, position: &Position, moves: usize) -> bool {
        if let Some(&is_won) = self.seen.get(&position.key()) {
            return is_won;
        }
        if self.seen.len() >= self.max_positions {
            return false;
        }
        self.seen.insert(position.key(), false);
        let is_won = played(self.view, position).any(|entry| self.wins(position, &entry, moves));
        self.seen.insert(position.key(), is_won);
        is_won
    }
}
