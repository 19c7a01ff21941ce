//! Estimating a rating from moves and results.

use std::array;
use std::f64::consts::LN_10;
use std::fmt;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use tabiya_board::{Game, Move};
use tabiya_human::{Candidates, Model};

/// The ratings that are weighed against each other are 400, 500 and so on to 2800.
const LOWEST: f64 = 400.0;
const STEP: f64 = 100.0;
const POINTS: usize = 25;

/// The mean and the standard deviation of a rating of which nothing is known.
const PRIOR: (f64, f64) = (1_500.0, 500.0);
/// The standard deviations on either side that hold [`Rating::CONFIDENCE`] of a normal distribution.
const MARGIN: f64 = 1.2816;
/// Fewer moves say hardly more than the prior does.
const LEAST_MOVES: f64 = 10.0;
/// Bounds the work for a game. Later moves are nearly always those of a long ending, and say little.
const MOST_PLIES: usize = 200;
/// The share of moves that follow from no rating, such as slips of the mouse.
const ACCIDENTS: f64 = 0.002;

/// A log-likelihood at each rating.
type Curve = [f64; POINTS];

fn rating_at(point: usize) -> f64 {
    LOWEST + STEP * point as f64
}

/// An estimated rating on Lichess's rapid scale. It displays as in `1350 ± 150`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// The estimate, to the nearest 50.
    pub value: u32,
    /// How far the true rating may lie on either side, to the nearest 50.
    pub margin: u32,
}

impl Rating {
    /// How many times in 100 the true rating is within the margin.
    pub const CONFIDENCE: u32 = 80;
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{} ± {}", self.value, self.margin))
    }
}

/// How far the likelihood of moves is trusted. One person's moves are not independent and the model is
/// imperfect, so the log-likelihood of `n` moves is multiplied by `weight / (1 + n / saturation)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tempering {
    /// What the first moves count for.
    pub weight: f64,
    /// No number of moves says more than this many independent ones, since a style stays.
    pub saturation: f64,
}

/// Fitted to the embedded model by the example `rating`.
impl Default for Tempering {
    fn default() -> Self {
        Self { weight: 0.9, saturation: 800.0 }
    }
}

/// What is known of one player's rating. Adding two estimates pools their evidence.
///
/// ```
/// use tabiya_skill::Estimate;
///
/// let mut estimate = Estimate::default();
/// for points in [1.0, 0.0, 0.5, 1.0, 0.0].repeat(10) {
///     estimate.add_result(points, 1_200.0);
/// }
/// assert!((estimate.mean() - 1_200.0).abs() < 10.0);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Estimate {
    moves: f64,
    by_moves: Curve,
    by_results: Curve,
}

impl Estimate {
    /// White's and Black's, from the moves of the first 200 plies. The result and the players' names
    /// play no part. The margins hold for [`Model::embedded`].
    pub fn of_game(model: &Model, game: &Game) -> [Self; 2] {
        let mut estimates = [Self::default(), Self::default()];
        for (ply, (&mv, before)) in (0..MOST_PLIES).zip(game.moves().iter().zip(game.positions())) {
            let estimate = &mut estimates[before.side_to_move() as usize];
            estimate.add_move(model, &Candidates::at(game, ply), mv);
        }
        estimates
    }

    /// Notes that the player chose `played`. A forced move, or one that is no candidate, counts for nothing.
    pub fn add_move(&mut self, model: &Model, candidates: &Candidates, played: Move) {
        let choices = candidates.moves().len();
        let Some(index) = candidates.index_of(played).filter(|_| choices > 1) else { return };
        self.moves += 1.0;
        add(&mut self.by_moves, |rating| {
            let probability = f64::from(model.probabilities(candidates, rating as f32)[index]);
            (probability + ACCIDENTS / choices as f64).ln()
        });
    }

    /// Notes a game in which the player scored `points`, from 0 to 1, against this rating. Anything else is ignored.
    pub fn add_result(&mut self, points: f64, opponent: f64) {
        if (0.0..=1.0).contains(&points) && (0.0..=4_000.0).contains(&opponent) {
            self.add_outcomes(|rating| {
                let log_odds = (rating - opponent) * LN_10 / 400.0;
                points * log_odds - log_odds.exp().ln_1p()
            });
        }
    }

    /// The rating, once there are ten moves to go by.
    pub fn rating(&self) -> Option<Rating> {
        self.rating_with(Tempering::default())
    }

    /// [`rating`](Self::rating) for a model that deserves more trust, or less.
    pub fn rating_with(&self, tempering: Tempering) -> Option<Rating> {
        let (mean, deviation) = self.posterior(PRIOR.0, tempering);
        let round = |value: f64| 50 * ((value / 50.0).round() as u32).max(1);
        (self.moves >= LEAST_MOVES)
            .then(|| Rating { value: round(mean), margin: round(MARGIN * deviation) })
    }

    /// The estimate unrounded, however little is known.
    pub fn mean(&self) -> f64 {
        self.posterior(PRIOR.0, Tempering::default()).0
    }

    /// The mean and the standard deviation for a player who was thought to have this rating.
    pub(crate) fn starting_from(&self, rating: f64) -> (f64, f64) {
        self.posterior(rating, Tempering::default())
    }

    pub(crate) fn add_outcomes(&mut self, log_likelihood: impl Fn(f64) -> f64) {
        add(&mut self.by_results, log_likelihood);
    }

    /// Lets all the evidence fade until it is that of so many moves.
    pub(crate) fn fade_to(&mut self, moves: f64) {
        if self.moves > moves {
            let kept = moves / std::mem::replace(&mut self.moves, moves);
            self.by_moves.iter_mut().chain(&mut self.by_results).for_each(|sum| *sum *= kept);
        }
    }

    pub(crate) fn is_possible(&self) -> bool {
        self.moves >= 0.0
            && self.by_moves.iter().chain(&self.by_results).all(|sum| sum.abs() < 1e12)
    }

    fn posterior(&self, centre: f64, Tempering { weight, saturation }: Tempering) -> (f64, f64) {
        let trust = weight / (1.0 + self.moves / saturation);
        let logs: Curve = array::from_fn(|point| {
            let prior = -0.5 * ((rating_at(point) - centre) / PRIOR.1).powi(2);
            prior + trust * self.by_moves[point] + self.by_results[point]
        });
        let top = logs.into_iter().fold(f64::MIN, f64::max);
        let weights = logs.map(|log| (log - top).exp());
        let moment = |power: i32| {
            (0..POINTS).map(|point| weights[point] * rating_at(point).powi(power)).sum::<f64>()
        };
        let mean = moment(1) / moment(0);
        (mean, (moment(2) / moment(0) - mean * mean).max(0.0).sqrt())
    }
}

impl AddAssign<&Self> for Estimate {
    fn add_assign(&mut self, other: &Self) {
        self.moves += other.moves;
        for point in 0..POINTS {
            self.by_moves[point] += other.by_moves[point];
            self.by_results[point] += other.by_results[point];
        }
    }
}

fn add(curve: &mut Curve, log_likelihood: impl Fn(f64) -> f64) {
    for (point, sum) in curve.iter_mut().enumerate() {
        *sum += log_likelihood(rating_at(point));
    }
}
