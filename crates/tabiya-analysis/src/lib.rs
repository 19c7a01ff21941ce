#![doc = include_str!("../README.md")]

mod analyst;
#[cfg(feature = "experience")]
pub mod experience;
mod review;
mod suite;

pub use analyst::{Analyst, Stopped};
pub use review::{Assessment, Judgement, MoveReview, Review, Summary, Thresholds};
pub use suite::{Attempt, Effort, MateVerdict, Points, Problem, ProblemError, Tally};
pub use tabiya_personality::Class;
