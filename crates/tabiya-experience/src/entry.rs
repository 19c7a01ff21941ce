//! What is known of one move.

use std::time::Duration;

use tabiya_board::{Key, Move};
use tabiya_eval::Score;

/// Games shift a move by at most this many centipawns when it is compared with others. A loss
/// blames several moves, and must not make the search prefer a blunder to a forced recapture.
const MAX_BIAS: i32 = 100;
/// A move's value may fall by this many centipawns, and an eighth, before the move is in doubt.
const TOLERANCE: i32 = 20;
/// A later search that finds this many centipawns less, and an eighth, refutes a score.
const REFUTATION: i32 = 50;

/// What is known of one move in one position. Scores are for the side that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The move.
    pub mv: Move,
    /// What the deepest search of it found.
    pub score: Score,
    /// The depth of that search, in plies.
    pub depth: u8,
    /// Whether that search could choose any move, and chose this one.
    pub is_best: bool,
    /// The score as games have changed it.
    pub value: Score,
    /// The games that were backed up through it.
    pub games: u16,
    /// The value at which a search last preferred it to the other moves.
    pub(crate) bar: Score,
    pub(crate) effort: Effort,
    /// Whether its key may be in another program's dialect.
    pub(crate) is_imported: bool,
}

impl Entry {
    /// The best move of a search. Depths beyond 255 count as 255.
    pub fn new(mv: Move, score: Score, depth: u32) -> Self {
        Self {
            mv,
            score,
            depth: depth.try_into().unwrap_or(u8::MAX),
            is_best: true,
            value: score,
            games: 0,
            bar: score,
            effort: Effort::default(),
            is_imported: false,
        }
    }

    /// Whether games went so much worse than expected that other moves deserve a look.
    pub fn is_in_doubt(&self) -> bool {
        self.value.raw() < self.bar.raw() - TOLERANCE - self.bar.raw().abs() / 8
    }

    /// The centipawns by which games have raised the move.
    pub(crate) fn bias(&self) -> i32 {
        (self.value.raw() - self.score.raw()).clamp(-MAX_BIAS, MAX_BIAS)
    }

    /// The lowest score that a later search may find without refuting this one.
    pub(crate) fn floor(&self) -> i32 {
        self.score.raw() - REFUTATION - self.score.raw().abs() / 8
    }

    /// The score, if it is a proven win or loss, and otherwise zero.
    pub(crate) fn proof(&self) -> i32 {
        if self.score.is_decisive() { self.score.raw() } else { 0 }
    }

    /// The shorter proof or else the deeper search of the two, with the value that rests on more
    /// games. `newer` wins ties.
    pub(crate) fn merged(self, newer: Self) -> Self {
        let authority = |entry: &Self| (entry.proof().abs(), entry.depth);
        let searched = if authority(&self) > authority(&newer) { self } else { newer };
        let played = if self.games > newer.games { self } else { newer };
        let valued =
            if played.games == 0 || searched.score.is_decisive() || played.score.is_decisive() {
                Self::new(self.mv, searched.score, 0)
            } else if searched.score.raw() < played.floor() {
                // Games that were won with a refuted move were won by luck.
                let [value, bar] = [played.value, played.bar].map(|it| it.min(searched.score));
                Self { value, bar, ..played }
            } else if played.score.raw() < searched.floor() {
                // Left where it was, the value would count the discovery against the move.
                let gain = searched.score.raw() - played.score.raw();
                let [value, bar] = [played.value, played.bar].map(|it| Score::cp(it.raw() + gain));
                Self { value, bar, ..played }
            } else {
                played
            };
        let stays_best = self.is_best && self.depth == newer.depth
            || searched.proof() > 0 && (self.is_best || newer.is_best);
        Self {
            is_best: searched.is_best || stays_best,
            depth: self.depth.max(newer.depth),
            value: valued.value,
            games: played.games,
            bar: valued.bar,
            effort: self.effort.max(newer.effort),
            is_imported: self.is_imported || newer.is_imported,
            ..searched
        }
    }
}

/// The longest thinking time that has not improved on an entry. It is kept as the square root of
/// tenths of a millisecond, which spans five days in 16 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Effort(pub(crate) u16);

impl From<Duration> for Effort {
    fn from(time: Duration) -> Self {
        Self((time.as_micros() / 100).isqrt().try_into().unwrap_or(u16::MAX))
    }
}

/// An entry and the key of its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    /// The position's key.
    pub key: Key,
    /// What is known of one of its moves.
    pub entry: Entry,
}

const _: () = assert!(size_of::<Record>() == 24);
