//! Test suites: reading problems, attempts at them, and totals.

mod attempt;
mod lichess;
mod problem;
mod reader;
mod tally;

pub use attempt::{Attempt, Effort, MateVerdict, Points};
pub use problem::{Problem, ProblemError};
pub use reader::{SuiteError, SuiteReader};
pub use tally::{Tally, Totals};
