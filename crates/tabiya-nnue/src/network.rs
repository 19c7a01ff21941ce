//! A quantised network, checked and ready to run.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::path::Path;

use crate::accumulator::InputLayer;
use crate::kernel::{Block, LANES};
use crate::output::{Dialect, HEAD_UNIT, Heads, INPUT_UNIT, OutputLayer};
use crate::{FloatNetwork, INPUTS, LoadError, NetworkError, WEIGHT_LIMIT, format, prophet};

/// A network's width is a multiple of this.
pub const WIDTH_STEP: usize = LANES;
/// The most hidden neurons that a view may have.
pub const MAX_WIDTH: usize = 4096;
/// The largest file that is read. The widest network fits, even as text.
pub const MAX_FILE_BYTES: usize = 32 << 20;

// These keep the output layer's fixed-point arithmetic within 64 bits at any width.
const HEAD_WEIGHTS: RangeInclusive<f32> = -WEIGHT_LIMIT..=WEIGHT_LIMIT;
const HEAD_BIASES: RangeInclusive<f32> = -100.0..=100.0;
const SCALES: RangeInclusive<f32> = 1.0..=10_000.0;
/// What 16 bits can store of an input weight or bias.
const INPUT_VALUES: RangeInclusive<f32> = -128.0..=128.0;

const HEAD_WEIGHT_NAMES: [&str; 2] = ["score head weight", "result head weight"];

/// The weights that [`Nnue`](crate::Nnue) evaluates with. No position can overflow them.
///
/// It displays as a one-line description.
#[derive(Clone, PartialEq)]
pub struct Network {
    pub(crate) input: InputLayer,
    pub(crate) heads: Heads,
    pub(crate) dialect: Dialect,
    pub(crate) output: OutputLayer,
}

impl Network {
    /// The network that ships with this crate, trained on Tabiya's own games. Each call decodes it
    /// anew, so share the result.
    #[expect(clippy::missing_panics_doc, reason = "a test reads the same bytes")]
    pub fn embedded() -> Self {
        Self::from_bytes(include_bytes!("../embedded.nnue")).expect("the shipped network is sound")
    }

    /// Reads a file in our format or in Prophet's text format.
    ///
    /// # Errors
    ///
    /// If it is not a readable, regular file, or [`from_bytes`](Self::from_bytes) refuses it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let bytes = read(path).map_err(|cause| LoadError::Read { path: path.into(), cause })?;
        Self::from_bytes(&bytes).map_err(|cause| LoadError::Invalid { path: path.into(), cause })
    }

    /// Reads the contents of a file in our format or in Prophet's text format.
    ///
    /// # Errors
    ///
    /// If they are truncated, corrupt, too large, of a newer version, of another kind or out of
    /// range.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        if bytes.len() > MAX_FILE_BYTES {
            Err(NetworkError::TooLarge)
        } else if format::recognises(bytes) {
            format::decode(bytes)
        } else if let Some(kind) = format::foreign_kind(bytes) {
            Err(NetworkError::Foreign(kind))
        } else {
            prophet::decode(bytes)
        }
    }

    /// The network as a file. One of Prophet's stays in Prophet's format.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self.dialect {
            Dialect::Tabiya { result_share, scale } => format::encode(self, result_share, scale),
            Dialect::Prophet => prophet::encode(self),
        }
    }

    /// Rounds a trained network to integers.
    ///
    /// # Errors
    ///
    /// If the width is unsupported or does not fit the vectors, a value is not finite, an output
    /// weight exceeds [`WEIGHT_LIMIT`], or the input weights could overflow an accumulator.
    pub fn quantise(float: &FloatNetwork) -> Result<Self, NetworkError> {
        let width = check_width(float.width)?;
        let input = |what, values, length| round(what, values, length, INPUT_VALUES, INPUT_UNIT);
        let weights = input("input weight", &float.input_weights, INPUTS * width)?;
        let biases = input("input bias", &float.input_biases, width)?;
        let [score, result] = [0, 1].map(|head| {
            let weights = &float.output_weights[head];
            round(HEAD_WEIGHT_NAMES[head], weights, 2 * width, HEAD_WEIGHTS, HEAD_UNIT)
        });
        check_each("output bias", float.output_biases, &HEAD_BIASES)?;
        let heads = Heads {
            weights: [score?, result?],
            biases: float.output_biases.map(|bias| (bias * f32::from(HEAD_UNIT)).round() as i32),
        };
        let dialect = Dialect::Tabiya { result_share: float.result_share, scale: float.scale };
        Self::new(InputLayer::new(&weights, &biases)?, heads, dialect)
    }

    /// The weights in floating point, to train further; `None` for a network of Prophet's.
    /// [`quantise`](Self::quantise) restores the network.
    pub fn to_float(&self) -> Option<FloatNetwork> {
        let input = |blocks: &[Block]| -> Vec<f32> {
            Block::unpack(blocks).map(|value| f32::from(value) / f32::from(INPUT_UNIT)).collect()
        };
        let unit = f32::from(HEAD_UNIT);
        let head =
            |weights: &Vec<i16>| weights.iter().map(|&value| f32::from(value) / unit).collect();
        Some(FloatNetwork {
            width: self.width(),
            input_weights: input(&self.input.weights),
            input_biases: input(&self.input.biases),
            output_weights: self.heads.weights.each_ref().map(head),
            output_biases: self.heads.biases.map(|bias| bias as f32 / unit),
            result_share: self.result_share()?,
            scale: self.scale()?,
        })
    }

    /// Gives the result head another part in the evaluation.
    ///
    /// # Errors
    ///
    /// If `result_share` is not from 0 to 1, or the network is one of Prophet's.
    pub fn with_result_share(self, result_share: f32) -> Result<Self, NetworkError> {
        let scale = self.scale().ok_or(NetworkError::FixedCalibration)?;
        Self::new(self.input, self.heads, Dialect::Tabiya { result_share, scale })
    }

    /// Sets how many centipawns one logit is.
    ///
    /// # Errors
    ///
    /// If `scale` is not from 1 to 10,000, or the network is one of Prophet's.
    pub fn with_scale(self, scale: f32) -> Result<Self, NetworkError> {
        let result_share = self.result_share().ok_or(NetworkError::FixedCalibration)?;
        Self::new(self.input, self.heads, Dialect::Tabiya { result_share, scale })
    }

    /// Hidden neurons for each view.
    pub fn width(&self) -> usize {
        self.input.width()
    }

    /// The result head's part in the evaluation; `None` for a network of Prophet's.
    pub fn result_share(&self) -> Option<f32> {
        match self.dialect {
            Dialect::Tabiya { result_share, .. } => Some(result_share),
            Dialect::Prophet => None,
        }
    }

    /// Centipawns for one logit; `None` for a network of Prophet's.
    pub fn scale(&self) -> Option<f32> {
        match self.dialect {
            Dialect::Tabiya { scale, .. } => Some(scale),
            Dialect::Prophet => None,
        }
    }

    /// Identifies the network, calibration included. Ours have this number in their header.
    /// It is computed on each call.
    pub fn checksum(&self) -> u32 {
        let bytes = self.to_bytes();
        match self.dialect {
            Dialect::Tabiya { .. } => format::header_checksum(&bytes),
            Dialect::Prophet => crc32fast::hash(&bytes),
        }
    }

    pub(crate) fn new(
        input: InputLayer,
        heads: Heads,
        dialect: Dialect,
    ) -> Result<Self, NetworkError> {
        if let Dialect::Tabiya { result_share, scale } = dialect {
            check(|| "the result share".into(), result_share, &(0.0..=1.0))?;
            check(|| "the scale".into(), scale, &SCALES)?;
            let unit = f32::from(HEAD_UNIT);
            for (name, weights) in HEAD_WEIGHT_NAMES.into_iter().zip(&heads.weights) {
                check_each(
                    name,
                    weights.iter().map(|&weight| f32::from(weight) / unit),
                    &HEAD_WEIGHTS,
                )?;
            }
            check_each("output bias", heads.biases.map(|bias| bias as f32 / unit), &HEAD_BIASES)?;
        }
        let output = OutputLayer::merged(&heads, dialect);
        Ok(Self { input, heads, dialect, output })
    }

    #[inline(always)]
    pub(crate) fn mirrors(&self) -> bool {
        !matches!(self.dialect, Dialect::Prophet)
    }

    /// What both formats store between the input weights and the output biases.
    pub(crate) fn biases_and_heads(&self) -> impl Iterator<Item = i16> {
        Block::unpack(&self.input.biases).chain(self.heads.weights.iter().flatten().copied())
    }
}

impl fmt::Display for Network {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "2 x ({INPUTS} -> {}) -> 2, ", self.width())?;
        match self.dialect {
            Dialect::Tabiya { result_share, scale } => {
                write!(out, "result share {result_share}, scale {scale}")?;
            }
            Dialect::Prophet => write!(out, "Prophet's format")?,
        }
        write!(out, ", checksum {:08x}", self.checksum())
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Network({self})")
    }
}

/// Reads at most one byte more than the limit.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe or reading a terminal could wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn check_width(width: usize) -> Result<usize, NetworkError> {
    if (WIDTH_STEP..=MAX_WIDTH).contains(&width) && width.is_multiple_of(WIDTH_STEP) {
        Ok(width)
    } else {
        Err(NetworkError::Width(width))
    }
}

fn round(
    what: &'static str,
    values: &[f32],
    needed: usize,
    range: RangeInclusive<f32>,
    unit: i16,
) -> Result<Vec<i16>, NetworkError> {
    if values.len() != needed {
        return Err(NetworkError::Length { what, found: values.len(), needed });
    }
    check_each(what, values.iter().copied(), &range)?;
    Ok(values.iter().map(|value| (value * f32::from(unit)).round() as i16).collect())
}

fn check_each(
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
        Ok(())
    } else {
        Err(NetworkError::OutOfRange {
            what: what(),
            value,
            low: *range.start(),
            high: *range.end(),
        })
    }
}
