//! An account of a score.

use std::fmt;

use tabiya_eval::Score;

use crate::Feature;

/// What one feature adds to a score.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contribution {
    /// The feature.
    pub feature: Feature,
    /// Its value in the position.
    pub value: f32,
    /// What it adds for the side to move. That of the bias includes the neutral offset.
    pub centipawns: f32,
}

/// A score and its parts, all for the side to move. It displays as a table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The score: the sum of the contributions, rounded.
    pub score: Score,
    /// The points to expect, from 0 to 1.
    pub probability: f32,
    /// Every feature's part, in the order of [`Feature::ALL`].
    pub contributions: [Contribution; Feature::COUNT],
}

impl Explanation {
    /// The contributions from the largest to the smallest, whichever side they favour.
    pub fn largest(&self) -> impl Iterator<Item = Contribution> + use<> {
        let mut sorted = self.contributions;
        sorted.sort_by(|a, b| b.centipawns.abs().total_cmp(&a.centipawns.abs()));
        sorted.into_iter()
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "feature            value       cp")?;
        for Contribution { feature, value, centipawns } in self.contributions {
            // Adding zero turns a negative zero into a plain one.
            writeln!(f, "{feature:<16} {:>7.2} {:>8.1}", value + 0.0, centipawns + 0.0)?;
        }
        let percent = 100.0 * self.probability;
        write!(f, "\n{} for the side to move, which expects {percent:.1}%", self.score)
    }
}
