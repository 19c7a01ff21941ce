//! Estimating a rating from moves and results.

use std::f64::consts::LN_10;
use std::fmt;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use tabiya_board::Game;
use tabiya_human::{Candidates, Model};

/// The ratings that are weighed against each other are 400, 500 and so on to 2800.
const LOWEST: f64 = 400.0;
const STEP: f64 = 100.0;
const POINTS: usize = 25;

/// The mean and the standard deviation of a rating of which nothing is known.
const PRIOR: (f64, f64) = (1_500.0, 450.0);
/// The standard deviations on either side that hold [`Rating::CONFIDENCE`] of a normal distribution.
const MARGIN: f64 = 1.2816;
/// Fewer moves say hardly more than the prior does.
const LEAST_MOVES: f64 = 10.0;
/// Bounds the work for a game. Later moves are nearly always those of a long ending, and say little.
const MOST_PLIES: usize = 200;
/// The share of moves that follow from no rating, such as slips of the mouse.
const ACCIDENTS: f64 = 0.002;

/// Some players keep to the likely moves more than others of their rating, which would pass for strength.
/// So the probabilities are also raised to these powers. Each has its share of players beside it.
const STEADINESS: [(f64, f64); 3] = [(1.0, 0.8), (1.25, 0.15), (1.5, 0.05)];
/// Up to this move a player follows a repertoire, and steadiness has no part.
const OPENING_MOVES: u32 = 4;
/// What a result counts for, since it follows in part from moves that are already counted.
const RESULT_WEIGHT: f64 = 0.5;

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

/// Calibrated for the embedded model. The example `rating` compares other values.
impl Default for Tempering {
    fn default() -> Self {
        Self { weight: 0.8, saturation: 800.0 }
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
/// assert!((estimate.mean() - 1_200.0).abs() < 20.0);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Estimate {
    moves: f64,
    by_moves: [Curve; STEADINESS.len()],
    by_results: Curve,
}

impl Estimate {
    /// White's and Black's, from the moves of the first 200 plies. The result and the players' names
    /// play no part. The margins hold for [`Model::embedded`].
    pub fn of_game(model: &Model, game: &Game) -> [Self; 2] {
        let mut estimates = [Self::default(), Self::default()];
        for (ply, before) in (0..MOST_PLIES).zip(game.positions()) {
            estimates[before.side_to_move() as usize].add_move(model, game, ply);
        }
        estimates
    }

    /// Notes that the player made the move `game.moves()[ply]`. One that is forced, or is not there, counts for nothing.
    pub fn add_move(&mut self, model: &Model, game: &Game, ply: usize) {
        let Some(&played) = game.moves().get(ply) else { return };
        let candidates = Candidates::at(game, ply);
        let choices = candidates.moves().len();
        let Some(index) = candidates.index_of(played).filter(|_| choices > 1) else { return };
        let is_opening = game.positions()[ply].fullmove_number() <= OPENING_MOVES;
        self.moves += 1.0;
        for point in 0..POINTS {
            let probabilities = model.probabilities(&candidates, rating_at(point) as f32);
            for (curve, (power, _)) in self.by_moves.iter_mut().zip(STEADINESS) {
                let weight = |&p: &f32| f64::from(p).powf(if is_opening { 1.0 } else { power });
                let chance =
                    weight(&probabilities[index]) / probabilities.iter().map(weight).sum::<f64>();
                curve[point] += (chance + ACCIDENTS / choices as f64).ln();
            }
        }
    }

    /// Notes a game in which the player scored `points`, from 0 to 1, against this rating. Anything else is ignored.
    pub fn add_result(&mut self, points: f64, opponent: f64) {
        if (0.0..=1.0).contains(&points) && (0.0..=4_000.0).contains(&opponent) {
            self.add_outcomes(|rating| {
                let log_odds = (rating - opponent) * LN_10 / 400.0;
                RESULT_WEIGHT * (points * log_odds - log_odds.exp().ln_1p())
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
        self.spread().0
    }

    /// The mean and the standard deviation.
    pub(crate) fn spread(&self) -> (f64, f64) {
        self.posterior(PRIOR.0, Tempering::default())
    }

    /// How far the evidence moves the estimate of a player who was thought to have this rating.
    pub(crate) fn shift(&self, rating: f64) -> f64 {
        let mean = |estimate: &Self| estimate.posterior(rating, Tempering::default()).0;
        mean(self) - mean(&Self::default())
    }

    pub(crate) fn add_outcomes(&mut self, log_likelihood: impl Fn(f64) -> f64) {
        for (point, sum) in self.by_results.iter_mut().enumerate() {
            *sum += log_likelihood(rating_at(point));
        }
    }

    /// Lets all the evidence fade until it is that of so many moves.
    pub(crate) fn fade_to(&mut self, moves: f64) {
        if self.moves > moves {
            let kept = moves / std::mem::replace(&mut self.moves, moves);
            self.sums_mut().for_each(|sum| *sum *= kept);
        }
    }

    pub(crate) fn is_possible(&self) -> bool {
        self.moves >= 0.0 && self.sums().all(|sum| sum.abs() < 1e12)
    }

    fn sums(&self) -> impl Iterator<Item = &f64> {
        self.by_moves.iter().flatten().chain(&self.by_results)
    }

    fn sums_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        self.by_moves.iter_mut().flatten().chain(&mut self.by_results)
    }

    fn posterior(&self, centre: f64, Tempering { weight, saturation }: Tempering) -> (f64, f64) {
        let trust = weight / (1.0 + self.moves / saturation);
        let mut logs = Vec::new();
        for (curve, (_, share)) in self.by_moves.iter().zip(STEADINESS) {
            for (point, (moves, results)) in curve.iter().zip(self.by_results).enumerate() {
                let prior = share.ln() - 0.5 * ((rating_at(point) - centre) / PRIOR.1).powi(2);
                logs.push((rating_at(point), prior + trust * moves + results));
            }
        }
        let top = logs.iter().map(|&(_, log)| log).fold(f64::MIN, f64::max);
        let moment = |power: i32| {
            logs.iter().map(|(rating, log)| (log - top).exp() * rating.powi(power)).sum::<f64>()
        };
        let mean = moment(1) / moment(0);
        (mean, (moment(2) / moment(0) - mean * mean).max(0.0).sqrt())
    }
}

impl AddAssign<&Self> for Estimate {
    fn add_assign(&mut self, other: &Self) {
        self.moves += other.moves;
        self.sums_mut().zip(other.sums()).for_each(|(sum, more)| *sum += more);
    }
}
