//! Totals over a suite.

use std::time::Duration;

use crate::{Attempt, MateVerdict, Points};

/// The sum of some attempts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The problems attempted.
    pub problems: u64,
    /// The problems solved.
    pub solved: u64,
    /// The problems that are mates.
    pub mate_problems: u64,
    /// The mates found, of any length.
    pub mates_found: u64,
    /// The mates found that are at least as quick as the suite's.
    pub best_mates: u64,
    /// The mates claimed for the wrong side.
    pub wrong_mates: u64,
    /// The points.
    pub points: Points,
    /// The nodes searched.
    pub nodes: u64,
    /// The time searched.
    pub elapsed: Duration,
}

impl Tally {
    /// Counts one more attempt.
    pub fn add(&mut self, attempt: &Attempt) {
        self.problems += 1;
        self.solved += u64::from(attempt.is_solved());
        if let Some(mate) = attempt.mate {
            self.mate_problems += 1;
            self.mates_found += u64::from(mate.is_found());
            self.best_mates += u64::from(mate.is_best());
            self.wrong_mates += u64::from(mate == MateVerdict::WrongSide);
        }
        self.points.earned += attempt.points.earned;
        self.points.possible += attempt.points.possible;
        self.nodes += attempt.effort.nodes;
        self.elapsed += attempt.effort.elapsed;
    }
}
