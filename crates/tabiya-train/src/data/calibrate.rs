//! Fitting the model of wins, draws and losses to played games.

use std::collections::BTreeMap;

use tabiya_eval::ChancesModel;

use crate::shard::{ShardError, ShardSet};

/// Beyond this, adjudication decides the result rather than play.
const LARGEST_SCORE: i32 = 1_000;
/// Fullness is counted in this many steps, one for each pawn's worth of material.
const FULLNESS_STEPS: f64 = 78.0;
/// The range searched for each constant, in centipawns.
const CONSTANTS: std::ops::RangeInclusive<f64> = 1.0..=5_000.0;

/// The model that explains some games best.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Calibration {
    /// The fitted constants.
    pub model: ChancesModel,
    /// How many positions they were fitted to.
    pub positions: u64,
    /// The mean of `-ln(chance given to the true result)` under the fitted model.
    pub loss: f64,
    /// The same under [`ChancesModel::SELF_PLAY`].
    pub current_loss: f64,
}

/// Why no model could be fitted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CalibrationError {
    /// A shard could not be read.
    #[error(transparent)]
    Shard(#[from] ShardError),
    /// There is nothing to fit.
    #[error("no position has both a result and a score within {LARGEST_SCORE} centipawns")]
    NoPositions,
}

/// Losses, draws and wins for the side to move, by centipawns and steps of fullness.
type Counts = BTreeMap<(i32, u8), [u64; 3]>;

/// Finds the constants of greatest likelihood, from every score within 10 pawns that has a result.
///
/// # Errors
///
/// If a shard cannot be read or there is no such position.
pub fn calibrate(shards: &ShardSet) -> Result<Calibration, CalibrationError> {
    let mut counts = Counts::new();
    for record in shards.records() {
        let record = record?;
        let Some(result) = record.result else { continue };
        for labelled in record.labelled().filter(|one| one.score.raw().abs() <= LARGEST_SCORE) {
            let steps = (ChancesModel::fullness(&labelled.position) * FULLNESS_STEPS).round() as u8;
            let half_points = 2.0 * result.points(labelled.position.side_to_move());
            counts.entry((labelled.score.raw(), steps)).or_default()[half_points as usize] += 1;
        }
    }
    let positions: u64 = counts.values().flatten().sum();
    if positions == 0 {
        return Err(CalibrationError::NoPositions);
    }

    // Four constants on a smooth surface: trying a step each way in each is quick enough.
    let mean_loss = |model: &ChancesModel| total_loss(model, &counts) / positions as f64;
    let mut model = ChancesModel::SELF_PLAY;
    let current_loss = mean_loss(&model);
    let mut loss = current_loss;
    let mut step = 32.0;
    while step > 0.1 {
        let better = neighbours(model, step).map(|next| (mean_loss(&next), next));
        match better.filter(|&(next, _)| next < loss).min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some(best) => (loss, model) = best,
            None => step /= 2.0,
        }
    }
    Ok(Calibration { model, positions, loss, current_loss })
}

fn neighbours(model: ChancesModel, step: f64) -> impl Iterator<Item = ChancesModel> {
    (0..8).filter_map(move |index: usize| {
        let mut next = model;
        let pair = if index & 4 == 0 { &mut next.midpoint } else { &mut next.spread };
        let constant = &mut pair[index & 1];
        *constant += if index & 2 == 0 { step } else { -step };
        CONSTANTS.contains(constant).then_some(next)
    })
}

fn total_loss(model: &ChancesModel, counts: &Counts) -> f64 {
    let cell = |(&(score, steps), results): (&(i32, u8), &[u64; 3])| {
        let chance = |score: i32| model.win_chance(score.into(), f64::from(steps) / FULLNESS_STEPS);
        let (win, loss) = (chance(score), chance(-score));
        let terms = [loss, 1.0 - win - loss, win].into_iter().zip(results);
        terms.map(|(chance, &count)| -(count as f64) * chance.max(1e-9).ln()).sum::<f64>()
    };
    counts.iter().map(cell).sum()
}
