//! What results say about strength: ratings with error bars, and sequential tests.

mod fit;
mod graph;
mod laplacian;
mod rating;
mod results;
mod sprt;

pub use rating::{Anchor, MAX_PLAYERS, Rating, RatingError, Ratings};
pub use results::{Encounter, Results};
pub use sprt::{EloModel, Sprt, SprtError, Verdict};

/// Elo points for each unit of log-odds.
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
/// Standard errors on each side of a 95% interval.
const Z_95: f64 = 1.959_964;

/// The score expected of a player who is ahead by `logit`.
fn expected_score(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}
