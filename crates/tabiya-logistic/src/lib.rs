//! A chess evaluation small enough to read: a logistic regression on 16 [features](Feature).
//!
//! The weighted sum of the features is a logit. It gives the points that the side to move can
//! expect, and, multiplied by a scale, centipawns.
//!
//! ```
//! use tabiya_board::Position;
//! use tabiya_eval::{Evaluator, Score};
//! use tabiya_logistic::{Feature, Logistic};
//!
//! let queen_odds: Position = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1".parse()?;
//! let mut logistic = Logistic::default();
//! assert!(logistic.evaluate(&queen_odds) > Score::cp(400));
//!
//! let explanation = logistic.explain(&queen_odds);
//! assert!(explanation.probability > 0.9);
//! assert_eq!(explanation.largest().next().map(|part| part.feature), Some(Feature::Queens));
//! # Ok::<(), tabiya_board::FenError>(())
//! ```

mod explanation;
mod features;
mod file;
mod model;

pub use explanation::{Contribution, Explanation};
pub use features::{Feature, features};
pub use file::{LoadError, ModelError};
pub use model::{Calibration, Logistic};
