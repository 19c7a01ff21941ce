//! The sequential probability ratio test on pairs of games.

use std::f64::consts::SQRT_2;

use super::{ELO_PER_LOGIT, expected_score};

/// The score per game of each pentanomial outcome.
const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Stands in for a count of zero: an outcome not yet seen is rare, not impossible.
const UNSEEN: f64 = 1e-3;
const MAX_ELO: f64 = 400.0;

/// The unit of a test's bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EloModel {
    /// Ordinary Elo, as in the rating table.
    #[default]
    Logistic,
    /// The lead divided by its deviation, so that a test's length does not depend on the draw rate.
    Normalized,
}

/// What a finished test decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The lower bound fits the games better: the change fails.
    AcceptH0,
    /// The upper bound fits the games better: the change passes.
    AcceptH1,
}

/// Why a test cannot be run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SprtError {
    /// The hypotheses are out of order or out of range.
    #[error("SPRT bounds [{0}, {1}] must rise and lie within {MAX_ELO} Elo of zero")]
    Bounds(f64, f64),
    /// An error rate is out of range.
    #[error("the SPRT error rate {0} must lie between 0 and 0.5")]
    ErrorRate(f64),
}

/// A generalised SPRT of "the first player leads by `elo0`" (H0) against "by `elo1`" (H1).
///
/// ```
/// use tabiya_arena::{Sprt, Verdict};
///
/// let test = Sprt::new(0.0, 10.0)?;
/// assert_eq!(test.verdict([2, 20, 50, 25, 3]), None);
/// assert_eq!(test.verdict([20, 200, 500, 280, 40]), Some(Verdict::AcceptH1));
/// # Ok::<(), tabiya_arena::SprtError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
    model: EloModel,
}

impl Sprt {
    /// A test in logistic Elo with both error rates at 5%.
    ///
    /// # Errors
    /// Unless `elo0 < elo1` and both are within 400 of zero.
    pub fn new(elo0: f64, elo1: f64) -> Result<Self, SprtError> {
        if -MAX_ELO <= elo0 && elo0 < elo1 && elo1 <= MAX_ELO {
            Ok(Self { elo0, elo1, alpha: 0.05, beta: 0.05, model: EloModel::Logistic })
        } else {
            Err(SprtError::Bounds(elo0, elo1))
        }
    }

    /// Sets the chance of passing when H0 holds (`alpha`) and of failing when H1 holds (`beta`).
    ///
    /// # Errors
    /// Unless both lie strictly between 0 and 0.5.
    pub fn with_error_rates(self, alpha: f64, beta: f64) -> Result<Self, SprtError> {
        match [alpha, beta].into_iter().find(|&rate| !(rate > 0.0 && rate < 0.5)) {
            Some(rate) => Err(SprtError::ErrorRate(rate)),
            None => Ok(Self { alpha, beta, ..self }),
        }
    }

    /// Sets the unit of the bounds.
    #[must_use]
    pub fn with_model(self, model: EloModel) -> Self {
        Self { model, ..self }
    }

    /// The leads under H0 and H1.
    pub fn hypotheses(&self) -> (f64, f64) {
        (self.elo0, self.elo1)
    }

    /// The unit of the hypotheses.
    pub fn model(&self) -> EloModel {
        self.model
    }

    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub fn thresholds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    /// The log-likelihood ratio of H1 to H0, given [`Encounter::pairs`](crate::Encounter::pairs).
    pub fn llr(&self, pairs: [u64; 5]) -> f64 {
        let counts = pairs.map(|count| (count as f64).max(UNSEEN));
        let total: f64 = counts.iter().sum();
        let observed = counts.map(|count| count / total);
        let [h0, h1] = [self.elo0, self.elo1].map(|elo| self.likeliest(observed, elo));
        (0..5).map(|i| pairs[i] as f64 * (h1[i] / h0[i]).ln()).sum()
    }

    /// The decision, or `None` while more games are needed.
    pub fn verdict(&self, pairs: [u64; 5]) -> Option<Verdict> {
        let (lower, upper) = self.thresholds();
        match self.llr(pairs) {
            llr if llr >= upper => Some(Verdict::AcceptH1),
            llr if llr <= lower => Some(Verdict::AcceptH0),
            _ => None,
        }
    }

    /// Of all distributions with a lead of `elo`, the one that makes `observed` likeliest.
    fn likeliest(&self, observed: [f64; 5], elo: f64) -> [f64; 5] {
        match self.model {
            EloModel::Logistic => {
                let mean = expected_score(elo / ELO_PER_LOGIT);
                tilt(observed, SCORES.map(|score| score - mean))
            }
            // The constraint "mean - ½ = ratio × deviation" is not linear in the distribution, so it
            // is linearised around each estimate in turn.
            EloModel::Normalized => {
                let ratio = SQRT_2 * elo / (2.0 * ELO_PER_LOGIT);
                (0..10).fold([0.2; 5], |estimate, _| {
                    let mean = expectation(estimate, SCORES);
                    let squares = SCORES.map(|score| (score - mean).powi(2));
                    let deviation = expectation(estimate, squares).sqrt();
                    let spread = |i: usize| f64::midpoint(deviation, squares[i] / deviation);
                    tilt(observed, std::array::from_fn(|i| SCORES[i] - 0.5 - ratio * spread(i)))
                })
            }
        }
    }
}

fn expectation(distribution: [f64; 5], values: [f64; 5]) -> f64 {
    distribution.iter().zip(values).map(|(p, value)| p * value).sum()
}

/// The likeliest distribution, given `observed`, under which `values` average zero.
///
/// It has the form `observed / (1 + λ × value)`, and the average falls as λ rises.
fn tilt(observed: [f64; 5], values: [f64; 5]) -> [f64; 5] {
    let tilted = |lambda: f64| std::array::from_fn(|i| observed[i] / (1.0 + lambda * values[i]));
    let mut low = -1.0 / values.into_iter().fold(f64::EPSILON, f64::max);
    let mut high = -1.0 / values.into_iter().fold(-f64::EPSILON, f64::min);
    let mut lambda = 0.0;
    for _ in 0..100 {
        let distribution = tilted(lambda);
        let average = expectation(distribution, values);
        if average.abs() < 1e-12 {
            break;
        }
        *(if average > 0.0 { &mut low } else { &mut high }) = lambda;
        // Newton's step, or bisection where that would leave the bracket.
        let slope = expectation(distribution, values.map(|v| v * v / (1.0 + lambda * v)));
        let step = lambda + average / slope;
        lambda = if low < step && step < high { step } else { f64::midpoint(low, high) };
    }
    tilted(lambda)
}
