//! Which pairs of games an SPRT may count.

use crate::stats::{Sprt, Verdict};

/// Repeated pairs in a row, after which no new ones are to be expected.
const MAX_REPEATS_IN_A_ROW: u64 = 20;
/// The failures of the baseline that may be bad luck, however short the match.
const TOLERATED_FAILURES: u64 = 4;

/// Why more games would not bring an SPRT to a true verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Obstacle {
    /// The last twenty pairs each repeated an earlier game.
    #[error("the games repeat earlier ones move for move, so the test needs more openings")]
    Repeats,
    /// The baseline failed in at least five pairs, and in more than a tenth of all.
    #[error("the baseline crashed, hung or moved illegally in more than a tenth of the pairs")]
    BrokenBaseline,
}

/// The pairs of games that an SPRT counts, from the side of the candidate, and those that it leaves out.
///
/// A repeated game is no new evidence, and beating a baseline that has crashed says nothing about strength.
/// The candidate's own failures count as losses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SprtSample {
    /// The pentanomial: counted pairs in which the candidate scored 0, ½, 1, 1½ and 2 points.
    pub pairs: [u64; 5],
    /// Pairs with a game that had been played before.
    pub repeated: u64,
    /// Pairs in which the baseline crashed, hung or moved illegally.
    pub failed: u64,
    repeats_in_a_row: u64,
}

impl SprtSample {
    pub(crate) fn add(&mut self, half_points: usize, is_repeat: bool, has_baseline_failed: bool) {
        if has_baseline_failed {
            self.failed += 1;
        } else if is_repeat {
            self.repeated += 1;
            self.repeats_in_a_row += 1;
        } else {
            self.pairs[half_points] += 1;
            self.repeats_in_a_row = 0;
        }
    }

    /// The decision of a test, if it has one, or why it will not have one.
    ///
    /// # Errors
    /// If the games cannot decide it.
    pub fn verdict(&self, sprt: Sprt) -> Result<Option<Verdict>, Obstacle> {
        let total = self.pairs.iter().sum::<u64>() + self.repeated + self.failed;
        if self.failed > TOLERATED_FAILURES && 10 * self.failed > total {
            return Err(Obstacle::BrokenBaseline);
        }
        match sprt.verdict(self.pairs) {
            None if self.repeats_in_a_row >= MAX_REPEATS_IN_A_ROW => Err(Obstacle::Repeats),
            verdict => Ok(verdict),
        }
    }
}
