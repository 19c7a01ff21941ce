//! A parallel alpha-beta search for any [`Evaluator`](tabiya_eval::Evaluator), and a
//! [`MonteCarlo`] tree search built on it.
//!
//! A [`Searcher`] keeps its table and move statistics from one search to the next. On one thread,
//! under depth or node limits, it repeats its results exactly on every processor.
//!
//! ```
//! use tabiya_board::{Game, Position};
//! use tabiya_eval::{Evaluator, Score};
//! use tabiya_search::{Limits, Searcher};
//!
//! #[derive(Clone)]
//! struct Indifferent;
//!
//! impl Evaluator for Indifferent {
//!     fn evaluate(&mut self, _: &Position) -> Score {
//!         Score::ZERO
//!     }
//! }
//!
//! let position: Position = "6k1/5ppp/8/8/8/8/8/1R4K1 w - - 0 1".parse()?;
//! let outcome = Searcher::new(Indifferent).search(&Game::from(position), &Limits::depth(4));
//! assert_eq!(outcome.best_move(), position.parse_san("Rb8#").ok());
//! assert_eq!(outcome.score(), Score::mate_in(1));
//! # Ok::<(), tabiya_board::FenError>(())
//! ```

mod alpha_beta;
mod control;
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
pub use searcher::{STACK_SIZE, Search, Searcher};
pub use table::TableError;
