//! What a training run is asked to do.

use std::f64::consts::PI;

use tabiya_nnue::{Buckets, MAX_FILE_BYTES, MAX_WIDTH, WIDTH_STEP};

use super::shape::Shape;
use crate::setting::{SettingError, check, check_memory, setters};

/// The share of all steps over which the rate first rises, while Adam's estimates settle.
const WARM_UP: f64 = 0.01;

/// The centipawns in a logit of the hand-crafted evaluation, whose search margins a network shares.
const SHARED_SCALE: f32 = 170.0;

/// The most parameters. A checkpoint holds four sets of them, in up to 1 GiB.
const MAX_PARAMETERS: usize = MAX_FILE_BYTES / size_of::<i16>();

/// The settings of a training run. With the data and the thread count, they decide its result.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Hidden neurons for each side.
    pub width: usize,
    /// The king buckets and output buckets.
    pub buckets: Buckets,
    /// Whether the last [`THREAT_NEURONS`](tabiya_nnue::THREAT_NEURONS) neurons take [threat inputs](tabiya_nnue::threat_inputs).
    /// They always do if those of the weights to start from did.
    pub has_threats: bool,
    /// Passes over the data.
    pub epochs: u32,
    /// The most positions in one step.
    pub batch: usize,
    /// The learning rate at the start.
    pub rate: f32,
    /// The learning rate at the end of its cosine curve.
    pub final_rate: f32,
    /// How many times as fast the neurons with threat inputs learn. When they are added to a strong
    /// network, they have everything to learn and its other neurons much to forget.
    pub threat_boost: f32,
    /// AdamW's decay: each step shrinks a weight by this share of the rate.
    pub weight_decay: f32,
    /// The centipawns that make one logit.
    pub scale: f32,
    /// The λ of TD(λ): the share of a position's score that is taken from the next position of its
    /// game, whose own is corrected likewise.
    pub td_lambda: f32,
    /// The result head's weight in the loss; the score head's is 1. With few games, a large weight
    /// spends the hidden layer on recognising them.
    pub result_weight: f32,
    /// The result head's share of the finished network's score. It does not affect training.
    /// `None` lets the trainer choose: 0 if too few positions have a result to train that head, and
    /// otherwise the share of the weights to start from, or 0.15.
    pub result_share: Option<f32>,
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
            buckets: Buckets::NONE,
            has_threats: false,
            epochs: 20,
            batch: 4096,
            rate: 0.002,
            final_rate: 0.00002,
            threat_boost: 1.0,
            weight_decay: 0.2,
            scale: SHARED_SCALE,
            td_lambda: 0.0,
            result_weight: 0.1,
            result_share: None,
            factorise: true,
            validation_percent: 2.0,
            memory_megabytes: 2048,
            seed: 0,
        }
    }
}

impl Settings {
    setters! {
        with_width(width: usize),
        with_buckets(buckets: Buckets),
        with_threats(has_threats: bool),
        with_epochs(epochs: u32),
        with_batch(batch: usize),
        with_final_rate(final_rate: f32),
        with_threat_boost(threat_boost: f32),
        with_weight_decay(weight_decay: f32),
        with_scale(scale: f32),
        with_td_lambda(td_lambda: f32),
        with_result_weight(result_weight: f32),
        with_result_share(result_share: Option<f32>),
        with_factorise(factorise: bool),
        with_validation_percent(validation_percent: f32),
        with_memory_megabytes(memory_megabytes: usize),
        with_seed(seed: u64),
    }

    /// Sets the learning rate at the start, and that at the end to a hundredth of it.
    #[must_use]
    pub fn with_rate(self, rate: f32) -> Self {
        Self { rate, final_rate: rate / 100.0, ..self }
    }

    pub(super) fn shape(&self) -> Shape {
        Shape { width: self.width, buckets: self.buckets, has_threats: self.has_threats }
    }

    /// The most bytes that a checkpoint of these settings takes for its weights.
    pub(crate) fn checkpoint_bytes(&self) -> u64 {
        (4 * self.width * self.shape().rows() * size_of::<f32>()) as u64
    }

    pub(crate) fn check(&self) -> Result<(), SettingError> {
        let widest = MAX_WIDTH.min(MAX_PARAMETERS / self.shape().rows() / WIDTH_STEP * WIDTH_STEP);
        check("width", self.width, WIDTH_STEP..=widest)?;
        if !self.width.is_multiple_of(WIDTH_STEP) {
            let expected = format!("a multiple of {WIDTH_STEP}");
            return Err(SettingError { name: "width", value: self.width.to_string(), expected });
        }
        check("epochs", self.epochs, 1..=100_000)?;
        check("batch", self.batch, 1..=1 << 20)?;
        check("rate", self.rate, 0.0..=1.0)?;
        check("final rate", self.final_rate, 0.0..=self.rate)?;
        check("threat boost", self.threat_boost, 0.0..=1_000.0)?;
        check("weight decay", self.weight_decay, 0.0..=10.0)?;
        check("scale", self.scale, 50.0..=2_000.0)?;
        check("TD lambda", self.td_lambda, 0.0..=1.0)?;
        check("result weight", self.result_weight, 0.0..=100.0)?;
        // A head that is never trained has only noise to add.
        let most = if self.result_weight > 0.0 { 1.0 } else { 0.0 };
        check("result share", self.result_share.unwrap_or_default(), 0.0..=most)?;
        check("the validation percentage", self.validation_percent, 0.0..=50.0)?;
        check_memory(self.memory_megabytes)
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
        if self.buckets != wanted.buckets {
            return Some("other buckets".to_owned());
        }
        if let (Some(found), Some(wanted)) = (self.result_share, wanted.result_share)
            && found.to_bits() != wanted.to_bits()
        {
            return Some(format!("result share {found}, not result share {wanted}"));
        }
        let [found, wanted] = [self, wanted]
            .map(|settings| format!("{:#?}", settings.clone().with_result_share(None)));
        let (found, wanted) = found.lines().zip(wanted.lines()).find(|(a, b)| a != b)?;
        let [found, wanted] = [found, wanted].map(|line| line.trim().trim_end_matches(','));
        Some(format!("{found}, not {wanted}").replace(':', "").replace('_', " "))
    }
}
