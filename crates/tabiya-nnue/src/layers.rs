//! A network's integers as its file stores them, with their limits.

use std::ops::RangeInclusive;

use crate::accumulator::InputLayer;
use crate::buckets::Buckets;
use crate::error::NetworkError;
use crate::kernel::Block;
use crate::limits::{INPUTS, MAX_FILE_BYTES, MAX_WIDTH, WIDTH_STEP};
use crate::output::{Dialect, HEAD_UNIT, Heads};
use crate::threats::THREAT_WEIGHTS;

/// The largest weight of a head: a little above what trainers clip to, since that may round up.
pub(crate) const HEAD_WEIGHT_LIMIT: f32 = 127.0 / 64.0;

// These keep the output layer's fixed-point arithmetic within 64 bits at any width.
pub(crate) const HEAD_WEIGHTS: RangeInclusive<f32> = -HEAD_WEIGHT_LIMIT..=HEAD_WEIGHT_LIMIT;
pub(crate) const HEAD_BIASES: RangeInclusive<f32> = -100.0..=100.0;
const SCALES: RangeInclusive<f32> = 1.0..=10_000.0;

pub(crate) const HEAD_WEIGHT_NAMES: [&str; 2] = ["score head weight", "result head weight"];

/// What every format is read into and written from.
#[derive(Clone, PartialEq)]
pub(crate) struct Layers {
    pub(crate) buckets: Buckets,
    pub(crate) input: InputLayer,
    pub(crate) heads: Heads,
    pub(crate) dialect: Dialect,
}

impl Layers {
    /// Checks the heads and the calibration. The input layer has checked itself.
    pub(crate) fn check(&self) -> Result<(), NetworkError> {
        let Dialect::Tabiya { result_share, scale } = self.dialect else { return Ok(()) };
        check(|| "the result share".into(), result_share, &(0.0..=1.0))?;
        check(|| "the scale".into(), scale, &SCALES)?;
        let unit = f32::from(HEAD_UNIT);
        for (name, weights) in HEAD_WEIGHT_NAMES.into_iter().zip(&self.heads.weights) {
            check_each(name, weights.iter().map(|&word| f32::from(word) / unit), &HEAD_WEIGHTS)?;
        }
        let biases = self.heads.biases.iter().flatten().map(|&bias| bias as f32 / unit);
        check_each("output bias", biases, &HEAD_BIASES)
    }

    /// What both formats store between the input weights and the output biases.
    pub(crate) fn biases_and_heads(&self) -> impl Iterator<Item = i16> {
        Block::unpack(&self.input.biases).chain(self.heads.weights.iter().flatten().copied())
    }
}

/// The bytes that the weights of this shape take in our format, without those of threats, if the
/// shape is allowed.
pub(crate) fn check_shape(width: usize, buckets: &Buckets) -> Result<usize, NetworkError> {
    /// Room for any header, and for threats.
    const SPARE_BYTES: usize = 1024 + THREAT_WEIGHTS * size_of::<i16>();
    if !(WIDTH_STEP..=MAX_WIDTH).contains(&width) || !width.is_multiple_of(WIDTH_STEP) {
        return Err(NetworkError::Width(width));
    }
    let words = (INPUTS * buckets.kings() + 1 + 4 * buckets.outputs()) * width;
    let bytes = words * size_of::<i16>() + 2 * buckets.outputs() * size_of::<i32>();
    if bytes + SPARE_BYTES > MAX_FILE_BYTES {
        return Err(NetworkError::TooManyWeights { width, king_buckets: buckets.kings() });
    }
    Ok(bytes)
}

pub(crate) fn check_each(
    what: &str,
    values: impl IntoIterator<Item = f32>,
    range: &RangeInclusive<f32>,
) -> Result<(), NetworkError> {
    let mut values = values.into_iter().enumerate();
    values.try_for_each(|(index, value)| check(|| format!("{what} {index}"), value, range))
}

fn check(
    what: impl FnOnce() -> String,
    value: f32,
    range: &RangeInclusive<f32>,
) -> Result<(), NetworkError> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(NetworkError::OutOfRange { what: what(), value, low: *range.start(), high: *range.end() })
}
