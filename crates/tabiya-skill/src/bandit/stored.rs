//! The bandit's state as it is stored, in each version.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::course::Course;
use super::{Arm, Bandit, MEMORY, Tally, exchange};
use crate::{Estimate, Level};

const FORMAT: &str = "tabiya-bandit";
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    format: String,
    version: u32,
    level: Level,
    automatic: bool,
    stay: u32,
    #[serde(flatten)]
    counts: Counts,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Counts {
    Version2 {
        arms: [Tally; 3],
        estimate: Box<Estimate>,
        game: Course,
    },
    Version1 {
        arms: [Outcomes; 3],
    },
    /// Lets a newer version be refused by its number, whatever it holds.
    #[serde(skip_serializing)]
    Unknown(IgnoredAny),
}

/// An arm of version 1: its exchanges, and the sums of their outcomes and of the squares of those.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Outcomes {
    pulls: u32,
    sum: f64,
    squares: f64,
}

impl Outcomes {
    fn is_possible(&self) -> bool {
        // Rounding may take a sum a hair past the number of its terms.
        let most = f64::from(self.pulls) + 1e-6;
        self.pulls <= MEMORY && self.sum.abs() <= most && (0.0..=most).contains(&self.squares)
    }
}

impl From<Bandit> for Stored {
    fn from(Bandit { level, automatic, stay, tallies, estimate, course }: Bandit) -> Self {
        let counts = Counts::Version2 { arms: tallies, estimate: estimate.into(), game: course };
        Self { format: FORMAT.into(), version: VERSION, level, automatic, stay, counts }
    }
}

impl TryFrom<Stored> for Bandit {
    type Error = String;

    fn try_from(stored: Stored) -> Result<Self, String> {
        let Stored { format, version, level, automatic, stay, counts } = stored;
        if format != FORMAT {
            return Err(format!("this is not a bandit's state, whose format is {FORMAT}"));
        }
        let mut bandit = Self { automatic, stay, ..Self::new(level) };
        match (version, counts) {
            (2, Counts::Version2 { arms, estimate, game })
                if arms.iter().all(Tally::is_possible)
                    && estimate.is_possible()
                    && game.is_possible() =>
            {
                Ok(Self { tallies: arms, estimate: *estimate, course: game, ..bandit })
            }
            // Version 1 knew who won the exchanges, but not how close the games were.
            (1, Counts::Version1 { arms }) if arms.iter().all(Outcomes::is_possible) => {
                for (arm, Outcomes { pulls, sum, .. }) in Arm::ALL.into_iter().zip(arms) {
                    if let Some(opponent) = bandit.level_of(arm) {
                        exchange::weigh(&mut bandit.estimate, opponent, pulls.into(), sum);
                    }
                }
                Ok(bandit)
            }
            (1..=VERSION, _) => Err("the bandit's counts are missing or impossible".into()),
            _ => Err(format!(
                "the state has version {version}, and this release reads 1 to {VERSION}"
            )),
        }
    }
}
