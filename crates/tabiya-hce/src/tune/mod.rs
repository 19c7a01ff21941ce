//! Texel tuning: fits the weights to positions whose winning chances are known.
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
mod settings;

use std::f32::consts::PI;

use tabiya_board::Position;

use self::adam::Adam;
pub use self::data::Intake;
use self::data::{BLOCK_POSITIONS, Block, Data};
use self::model::Model;
pub use self::settings::{Settings, TuneError};
use crate::Weights;

/// The state of a run, reported before the first epoch and after each.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// Epochs done; 0 describes the starting weights.
    pub epoch: u32,
    /// The mean loss on the training positions, each as its batch met it. The L2 term is left out.
    pub training_loss: f64,
    /// The mean loss on the held-out positions, if there are any.
    pub held_out_loss: Option<f64>,
    /// What became of the positions.
    pub intake: Intake,
}

/// Tunes `start` on `examples`: quiet positions, each with the expected points of **the side to
/// move**, from 0 to 1.
///
/// It returns the weights of the first epoch with the least held-out loss, which may be `start`
/// itself. If no position is held out, it returns those of the last epoch.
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
    let (mut least_loss, mut best) = (f64::INFINITY, start.clone());
    let mut report = |epoch, training_loss: f64, model: &Model| {
        let intake = data.intake;
        let held_out_loss = (intake.held_out > 0)
            .then(|| model.measure(&held_out, settings.threads).loss / intake.held_out as f64);
        if held_out_loss.is_none_or(|loss| loss < least_loss) {
            (least_loss, best) = (held_out_loss.unwrap_or(least_loss), model.to_weights());
        }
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
            let gradient = model.regularised_gradient(&measured, &anchor, settings.pull);

            let done = (epoch as f32 + first as f32 / batches as f32) / settings.epochs as f32;
            let rate = settings.learning_rate * f32::midpoint(1.0, (PI * done).cos());
            adam.step(&mut model.parameters, &gradient, rate);
        }
        report(epoch + 1, loss, &model);
    }
    Ok(best)
}
