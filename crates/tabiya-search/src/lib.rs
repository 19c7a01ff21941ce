#![doc = include_str!("../README.md")]

mod alpha_beta;
mod control;
mod limits;
mod monte_carlo;
mod observer;
mod parameters;
mod pool;
mod report;
mod search;
mod searcher;
mod time;
mod transposition;
mod value;

pub use control::{Clock, Control, Signals, Stopwatch};
pub use limits::{Limits, TimeLeft};
pub use monte_carlo::{MonteCarlo, TreeHelpers, TreeMode};
pub use observer::{CurrentMove, Observer};
#[cfg(feature = "tune")]
pub use parameters::{ParameterError, Parameters, Tunable};
pub use pool::{MAX_THREADS, STACK_SIZE};
pub use report::{Candidate, Line, Outcome, Report};
pub use search::Search;
pub use searcher::Searcher;
pub use transposition::TableError;
