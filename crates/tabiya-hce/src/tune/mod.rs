//! Fits the weights to positions whose winning chances are known.
//!
//! The loss is the mean squared difference between each target and the chance that the score
//! predicts, `1 / (1 + exp(-score / sigmoid_scale))`. The sigmoid is given and never fitted, so the
//! weights stay in its centipawns.
//!
//! ```
//! use tabiya_board::Position;
//! use tabiya_hce::Weights;
//! use tabiya_hce::tune::{Settings, tune};
//!
//! // Here the side to move takes nine tenths of the points.
//! let examples = [(Position::start(), 0.9)];
//! let mut losses = Vec::new();
//! let tuned = tune(&Weights::default(), examples, &Settings::new(170.0), |progress| {
//!     losses.push(progress.training_loss);
//! })?;
//! assert!(losses.last() < losses.first());
//! assert!(tuned.to_string().starts_with("tabiya-hce 1"));
//! # Ok::<(), tabiya_hce::tune::TuneError>(())
//! ```

mod adam;
mod data;
mod model;

use std::f32::consts::PI;

use tabiya_board::Position;

use self::adam::Adam;
pub use self::data::Intake;
use self::data::{BLOCK_POSITIONS, Block, Data};
use self::model::Model;
use crate::Weights;

/// How to tune. Start from [`Settings::new`] and change what you need.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The score, in centipawns, at which the odds are e to 1. From 1 to 10,000.
    pub sigmoid_scale: f32,
    /// Passes over the training positions. At least 1; 30 by default.
    pub epochs: u32,
    /// Roughly how many positions make one step. At least 1; 16,384 by default.
    pub batch_size: usize,
    /// The size of the first steps, in centipawns; it then falls to nothing. Above 0 and up to 100;
    /// 1 by default.
    pub learning_rate: f32,
    /// The pull towards the starting weights: a term that occurs in this share of the positions
    /// moves about half as far as it would without it. From 0 to 1; 0.0002 by default.
    pub pull: f32,
    /// The share of positions kept out of training to measure it, in runs of 256 so that few games
    /// fall on both sides. From 0 to 0.5; 0.05 by default.
    pub held_out: f32,
    /// Reading stops when the positions would take more bytes than this. 512 MiB by default.
    pub memory: usize,
    /// Threads that share each batch. From 1 to 1,024; 1 by default.
    pub threads: usize,
}

impl Settings {
    /// The default settings for the given sigmoid.
    pub fn new(sigmoid_scale: f32) -> Self {
        Self {
            sigmoid_scale,
            epochs: 30,
            batch_size: 16_384,
            learning_rate: 1.0,
            pull: 0.0002,
            held_out: 0.05,
            memory: 512 << 20,
            threads: 1,
        }
    }

    fn check(&self) -> Result<(), TuneError> {
        let rate = self.learning_rate;
        let rules = [
            ("sigmoid scale", "from 1 to 10000", (1.0..=10_000.0).contains(&self.sigmoid_scale)),
            ("number of epochs", "at least 1", self.epochs > 0),
            ("batch size", "at least 1", self.batch_size > 0),
            ("learning rate", "above 0 and at most 100", rate > 0.0 && rate <= 100.0),
            ("pull", "from 0 to 1", (0.0..=1.0).contains(&self.pull)),
            ("held-out share", "from 0 to 0.5", (0.0..=0.5).contains(&self.held_out)),
            ("number of threads", "from 1 to 1024", (1..=1024).contains(&self.threads)),
        ];
        match rules.into_iter().find(|&(_, _, holds)| !holds) {
            Some((name, allowed, _)) => Err(TuneError::Setting { name, allowed }),
            None => Ok(()),
        }
    }
}

/// The state of a run, reported before the first epoch and after each.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// Epochs done; 0 describes the starting weights.
    pub epoch: u32,
    /// The mean loss on the training positions, each as its batch met it. The pull is not included.
    pub training_loss: f64,
    /// The mean loss on the held-out positions, if there are any.
    pub held_out_loss: Option<f64>,
    /// What became of the positions.
    pub intake: Intake,
}

/// Why [`tune`] gave no weights.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TuneError {
    /// A setting is out of range.
    #[error("the {name} must be {allowed}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// Its range.
        allowed: &'static str,
    },
    /// A target is not a chance.
    #[error("position {number} has the target {target}, which is not from 0 to 1")]
    Target {
        /// The position's place in the input, counted from 1.
        number: usize,
        /// Its target.
        target: f32,
    },
    /// The input is empty, or every position was skipped.
    #[error("there is no position to train on ({skipped} skipped as in check or a basic mate)")]
    NoPositions {
        /// How many were skipped.
        skipped: usize,
    },
    /// Not even the first run of positions fits in [`Settings::memory`].
    #[error("{0} bytes of memory are too few to tune in")]
    Memory(usize),
}

/// Tunes `start` on `examples`: quiet positions, each with the expected points of **the side to
/// move**, from 0 to 1.
///
/// Positions in check and basic mates are skipped, so the mating weights never change. The same
/// input and settings give the same weights.
///
/// # Errors
///
/// If a setting or a target is out of range, or there is nothing to train on.
pub fn tune(
    start: &Weights,
    examples: impl IntoIterator<Item = (Position, f32)>,
    settings: &Settings,
    mut report: impl FnMut(&Progress),
) -> Result<Weights, TuneError> {
    settings.check()?;
    let data = Data::read(examples, settings)?;
    let training: Vec<&Block> = data.training.iter().collect();
    let held_out: Vec<&Block> = data.held_out.iter().collect();
    let mut report = |epoch, training_loss: f64, model: &Model| {
        let intake = data.intake;
        let held_out_loss = (intake.held_out > 0)
            .then(|| model.measure(&held_out, settings.threads).loss / intake.held_out as f64);
        let training_loss = training_loss / intake.training as f64;
        report(&Progress { epoch, training_loss, held_out_loss, intake });
    };

    let anchor = Model::new(start, settings.sigmoid_scale);
    let mut model = anchor.clone();
    let mut adam = Adam::new(model.parameters.len());
    report(0, model.measure(&training, settings.threads).loss, &model);

    let batches = training.len().div_ceil(settings.batch_size.div_ceil(BLOCK_POSITIONS));
    for epoch in 0..settings.epochs {
        let mut loss = 0.0;
        for first in 0..batches {
            // Striding draws each batch from the whole input, whatever order that has.
            let batch: Vec<&Block> = training[first..].iter().copied().step_by(batches).collect();
            let measured = model.measure(&batch, settings.threads);
            loss += measured.loss;
            let gradient = model.pulled_gradient(&measured, &anchor, settings.pull);

            let done = (epoch as f32 + first as f32 / batches as f32) / settings.epochs as f32;
            let rate = settings.learning_rate * f32::midpoint(1.0, (PI * done).cos());
            adam.step(&mut model.parameters, &gradient, rate);
        }
        report(epoch + 1, loss, &model);
    }
    Ok(model.to_weights())
}
