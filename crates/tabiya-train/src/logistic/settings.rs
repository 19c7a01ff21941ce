//! What a fit is asked to do.

use crate::setting::{SettingError, check, setters};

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
    /// The L2 penalty on the weights.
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
    setters! {
        with_scale(scale: f32),
        with_epochs(epochs: u32),
        with_batch(batch: usize),
        with_rate(rate: f32),
        with_weight_decay(weight_decay: f32),
        with_validation_percent(validation_percent: f32),
        with_positions(positions: u64),
        with_seed(seed: u64),
    }

    pub(super) fn check(&self) -> Result<(), SettingError> {
        check("scale", self.scale, 1.0..=10_000.0)?;
        check("epochs", self.epochs, 1..=10_000)?;
        check("batch", self.batch, 1..=1 << 24)?;
        check("rate", self.rate, 1e-6..=10.0)?;
        check("weight decay", self.weight_decay, 0.0..=0.01)?;
        check("the validation percentage", self.validation_percent, 1.0..=90.0)?;
        check("positions", self.positions, 1..=50_000_000)
    }
}
