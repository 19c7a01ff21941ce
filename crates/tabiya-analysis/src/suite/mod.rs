//! Test suites: problems from EPD, attempts at them, and totals.

mod attempt;
mod problem;
mod tally;

pub use attempt::{Attempt, Effort, MateVerdict, Points};
pub use problem::{Problem, ProblemError};
pub use tally::Tally;
