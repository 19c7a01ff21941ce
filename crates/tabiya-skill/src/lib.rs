#![doc = include_str!("../README.md")]

mod bandit;
mod choice;
mod level;
#[cfg(feature = "evaluators")]
mod models;

pub use bandit::{Arm, ArmReport, Bandit, quality};
pub use choice::{Choice, ChoiceKind};
pub use level::{Knowledge, Level};
