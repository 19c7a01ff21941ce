//! What a training run is asked to do.

use std::f64::consts::PI;

use tabiya_nnue::{MAX_WIDTH, WIDTH_STEP};

use crate::SettingError;
use crate::setting::check;

/// The share of all steps over which the rate first rises, while Adam's estimates settle.
const WARM_UP: f64 = 0.01;

/// The centipawns in a logit of the hand-crafted evaluation, whose search margins a network shares.
const SHARED_SCALE: f32 = 170.0;

/// The settings of a training run. With the data and the thread count, they decide its result.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Hidden neurons for each side.
    pub width: usize,
    /// Passes over the data.
    pub epochs: u32,
    /// The most positions in one step.
    pub batch: usize,
    /// The learning rate at the start.
    pub rate: f32,
    /// The learning rate at the end of its cosine curve.
    pub final_rate: f32,
    /// AdamW's decay: each step shrinks a weight by this share of the rate.
    pub weight_decay: f32,
    /// The centipawns that make one logit.
    pub scale: f32,
    /// The share of a position's score that is taken from the next position of its game, whose own
    /// is corrected likewise: the λ of TD(λ).
    pub hindsight: f32,
    /// The result head's weight in the loss; the score head's is 1. With few games, a large weight
    /// spends the hidden layer on recognising them.
    pub result_weight: f32,
    /// The result head's share of the finished network's score. It does not affect training.
    pub result_share: f32,
    /// Whether inputs share weights by piece, rank and file while training.
    pub factorise: bool,
    /// The percentage of games held out for validation.
    pub validation_percent: f32,
    /// The most memory that positions may take; the rest wait on disk.
    pub memory_megabytes: usize,
    /// Seeds the first weights and the shuffles.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            width: 64,
            epochs: 20,
            batch: 4096,
            rate: 0.002,
            final_rate: 0.00002,
            weight_decay: 0.2,
            scale: SHARED_SCALE,
            hindsight: 0.0,
            result_weight: 0.1,
            result_share: 0.15,
            factorise: true,
            validation_percent: 2.0,
            memory_megabytes: 2048,
            seed: 0,
        }
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result<(), SettingError> {
        check("width", self.width, WIDTH_STEP..=MAX_WIDTH)?;
        if !self.width.is_multiple_of(WIDTH_STEP) {
            let expected = format!("a multiple of {WIDTH_STEP}");
            return Err(SettingError { name: "width", value: self.width.to_string(), expected });
        }
        check("epochs", self.epochs, 1..=100_000)?;
        check("batch", self.batch, 1..=1 << 20)?;
        check("rate", self.rate, 0.0..=1.0)?;
        check("final rate", self.final_rate, 0.0..=self.rate)?;
        check("weight decay", self.weight_decay, 0.0..=10.0)?;
        check("scale", self.scale, 50.0..=2_000.0)?;
        check("hindsight", self.hindsight, 0.0..=1.0)?;
        check("result weight", self.result_weight, 0.0..=100.0)?;
        // A head that is never trained has only noise to add.
        let most = if self.result_weight > 0.0 { 1.0 } else { 0.0 };
        check("result share", self.result_share, 0.0..=most)?;
        check("the validation percentage", self.validation_percent, 0.0..=50.0)?;
        check("memory", self.memory_megabytes, 1..=(usize::MAX >> 20).min(100_000))
    }

    /// The learning rate for step `step` of `steps`, counted from 1.
    pub(super) fn rate_at(&self, step: u64, steps: u64) -> f32 {
        let done = step as f64 / steps as f64;
        let height = f64::midpoint(1.0, (PI * done).cos()) as f32;
        let warmth = (done / WARM_UP).min(1.0) as f32;
        warmth * (self.final_rate + (self.rate - self.final_rate) * height)
    }

    /// Says in words where these settings first differ from `wanted`.
    pub(super) fn difference(&self, wanted: &Self) -> Option<String> {
        let [found, wanted] = [self, wanted].map(|settings| format!("{settings:#?}"));
        let (found, wanted) = found.lines().zip(wanted.lines()).find(|(a, b)| a != b)?;
        let [found, wanted] = [found, wanted].map(|line| line.trim().trim_end_matches(','));
        Some(format!("{found}, not {wanted}").replace(':', "").replace('_', " "))
    }
}
