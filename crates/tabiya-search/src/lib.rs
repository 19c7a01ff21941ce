#![doc = include_str!("../README.md")]

mod alpha_beta;
mod control;
mod dispatch;
mod limits;
mod memory;
mod monte_carlo;
mod parameters;
mod report;
mod searcher;
mod table;
mod time;
mod value;

pub use control::{Clock, Control, Signals, Stopwatch};
pub use limits::{Limits, TimeLeft};
pub use monte_carlo::{MonteCarlo, TreeMode};
#[cfg(feature = "tune")]
pub use parameters::{ParameterError, Parameters, Tunable};
pub use report::{Candidate, Line, Outcome, Report};
pub use searcher::{MAX_THREADS, STACK_SIZE, Search, Searcher};
pub use table::TableError;
