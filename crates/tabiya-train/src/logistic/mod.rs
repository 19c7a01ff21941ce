//! Training the logistic evaluation on shards.
//!
//! The teacher is the search that scored the shards. Its scores, turned into probabilities, are
//! the soft targets of mini-batch gradient descent. Temperature and neutral offset are then fitted
//! on held-out games.

mod fit;
mod report;

use tabiya_logistic::{Calibration, Feature, Logistic, ModelError, features};

pub use self::report::{Epoch, Report};
use crate::SettingError;
use crate::filter::{HoldOut, fraction, sigmoid};
use crate::setting::check;
use crate::shard::{ShardError, ShardSet};

/// Which positions to train on, and how.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The teacher's centipawns that make one logit.
    pub scale: f32,
    /// Passes over the data.
    pub epochs: u32,
    /// Positions in a step.
    pub batch: usize,
    /// The learning rate of the first epoch, which falls evenly towards zero.
    pub rate: f32,
    /// How strongly weights are pulled towards zero (L2).
    pub weight_decay: f32,
    /// The percentage of games that are held out.
    pub validation_percent: f32,
    /// Data with more scored positions than this is thinned evenly to about this many, which take
    /// 72 bytes each.
    pub positions: u64,
    /// Seeds the shuffles.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            scale: 200.0,
            epochs: 80,
            batch: 64,
            rate: 0.5,
            weight_decay: 1e-6,
            validation_percent: 15.0,
            positions: 2_000_000,
            seed: 0,
        }
    }
}

impl Settings {
    fn check(&self) -> Result<(), SettingError> {
        check("scale", self.scale, 1.0..=10_000.0)?;
        check("epochs", self.epochs, 1..=10_000)?;
        check("batch", self.batch, 1..=1 << 24)?;
        check("rate", self.rate, 1e-6..=10.0)?;
        check("weight decay", self.weight_decay, 0.0..=0.01)?;
        check("the validation percentage", self.validation_percent, 1.0..=90.0)?;
        check("positions", self.positions, 1..=50_000_000)
    }
}

/// Why training gave no model.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// A shard could not be read.
    #[error(transparent)]
    Shard(#[from] ShardError),
    /// One side of the split is empty.
    #[error(
        "there are {training} quiet positions to train on and {held_out} held out, and both are \
         needed; give more games, with different first positions"
    )]
    TooFewGames {
        /// The positions to train on.
        training: usize,
        /// The positions of held-out games.
        held_out: usize,
    },
    /// The fit ended outside what a model may hold.
    #[error("the fit is unusable ({0}); give more games or a lower rate")]
    Unusable(#[from] ModelError),
}

/// A quiet position and the teacher's verdict on it.
struct Example {
    features: [f32; Feature::COUNT],
    centipawns: f32,
    target: f32,
}

/// Fits a model to the positions of `shards` that have a [target](crate::shard::Labelled::target),
/// calling `progress` after each epoch.
///
/// # Errors
///
/// If a setting is out of range, a shard cannot be read, or the games are too few to fit.
pub fn train(
    shards: &ShardSet,
    settings: &Settings,
    progress: &mut dyn FnMut(&Epoch),
) -> Result<(Logistic, Report), TrainError> {
    settings.check()?;
    let [mut training, held_out] = read(shards, settings)?;
    if training.is_empty() || held_out.is_empty() {
        return Err(TrainError::TooFewGames { training: training.len(), held_out: held_out.len() });
    }
    let mut history = Vec::new();
    let weights = fit::descend(&mut training, &held_out, settings, &mut |epoch| {
        progress(&epoch);
        history.push(epoch);
    });
    let (slope, shift) = fit::calibrate(&weights, &held_out);
    let mut calibration = Calibration::new(settings.scale);
    calibration.temperature = (1.0 / slope) as f32;
    calibration.neutral_offset = -shift as f32 * settings.scale;
    let model = Logistic::new(weights, calibration)?;
    let report = Report::new(&model, &training, &held_out, history);
    Ok((model, report))
}

/// The examples to train on, and those of held-out games.
fn read(shards: &ShardSet, settings: &Settings) -> Result<[Vec<Example>; 2], ShardError> {
    let kept = settings.positions as f64 / shards.positions() as f64;
    let mut hold_out = HoldOut::new(settings.validation_percent);
    let mut parts = [Vec::new(), Vec::new()];
    for record in shards.records() {
        let record = record?;
        let labelled = record.labelled().filter(|labelled| fraction(&labelled.position) < kept);
        parts[usize::from(hold_out.takes(&record))].extend(labelled.filter_map(|labelled| {
            let centipawns = labelled.target()? as f32;
            let target = sigmoid(centipawns / settings.scale);
            Some(Example { features: features(&labelled.position), centipawns, target })
        }));
    }
    Ok(parts)
}

fn mean<T>(items: &[T], value: impl Fn(&T) -> f64) -> f64 {
    items.iter().map(value).sum::<f64>() / items.len() as f64
}

/// The cross-entropy of a logit against a soft target, in a form that cannot overflow.
fn log_loss(logit: f64, target: f32) -> f64 {
    logit.max(0.0) - logit * f64::from(target) + (-logit.abs()).exp().ln_1p()
}
