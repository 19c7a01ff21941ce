//! A quantised network, checked and ready to run.

use std::fmt;
use std::path::Path;

use tabiya_files::FileKind;

use crate::buckets::Buckets;
use crate::bullet::BulletShape;
use crate::error::{LoadError, NetworkError};
use crate::float::FloatNetwork;
use crate::layers::Layers;
use crate::limits::{INPUTS, MAX_FILE_BYTES};
use crate::output::{Dialect, OutputLayer};
use crate::{format, prophet, quantise};

/// The weights that [`Nnue`](crate::Nnue) evaluates with. No position can overflow them.
///
/// It displays as a one-line description.
///
/// ```
/// use tabiya_nnue::Network;
///
/// let cautious = Network::embedded().with_scale(100.0)?;
/// let file = cautious.to_bytes();
/// assert_eq!(Network::from_bytes(&file)?.scale(), Some(100.0));
/// println!("{cautious}");
/// # Ok::<(), tabiya_nnue::NetworkError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Network {
    pub(crate) layers: Layers,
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
        let bytes = tabiya_files::read(path, MAX_FILE_BYTES as u64)
            .map_err(|cause| LoadError::Read { path: path.into(), cause })?;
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
            Self::new(format::decode(bytes)?)
        } else if prophet::recognises(bytes) {
            Self::new(prophet::decode(bytes)?)
        } else if bytes.starts_with(b"version https://git-lfs") {
            Err(NetworkError::Foreign("a Git LFS pointer".into()))
        } else {
            match FileKind::of(bytes) {
                // Its parser names the line.
                Some(FileKind::Text) => Self::new(prophet::decode(bytes)?),
                Some(FileKind::Checkpoint) => Err(NetworkError::Checkpoint),
                Some(kind) => Err(NetworkError::Foreign(kind.to_string())),
                None => Err(NetworkError::Unknown),
            }
        }
    }

    /// Imports the contents of a `quantised.bin` from the bullet trainer.
    ///
    /// # Errors
    ///
    /// If their size does not fit `shape`, or the weights could overflow an accumulator.
    pub fn from_bullet(bytes: &[u8], shape: &BulletShape) -> Result<Self, NetworkError> {
        Self::quantise(&shape.decode(bytes)?)
    }

    /// The network as a file. One of Prophet's stays in Prophet's format.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self.layers.dialect {
            Dialect::Tabiya { result_share, scale } => {
                format::encode(&self.layers, result_share, scale)
            }
            Dialect::Prophet => prophet::encode(&self.layers),
        }
    }

    /// Rounds a trained network to integers.
    ///
    /// # Errors
    ///
    /// If the width is unsupported or does not fit the vectors, a value is not finite, an output
    /// weight is well beyond [`WEIGHT_LIMIT`](crate::WEIGHT_LIMIT), or the input weights could
    /// overflow an accumulator.
    pub fn quantise(float: &FloatNetwork) -> Result<Self, NetworkError> {
        Self::new(quantise::quantise(float)?)
    }

    /// The weights in floating point, to train further; `None` for a network of Prophet's.
    /// [`quantise`](Self::quantise) restores the network.
    pub fn to_float(&self) -> Option<FloatNetwork> {
        quantise::dequantise(&self.layers)
    }

    /// Gives the result head another part in the evaluation.
    ///
    /// # Errors
    ///
    /// If `result_share` is not from 0 to 1, or the network is one of Prophet's.
    pub fn with_result_share(self, result_share: f32) -> Result<Self, NetworkError> {
        let scale = self.scale().ok_or(NetworkError::FixedCalibration)?;
        Self::new(Layers { dialect: Dialect::Tabiya { result_share, scale }, ..self.layers })
    }

    /// Sets how many centipawns one logit is.
    ///
    /// # Errors
    ///
    /// If `scale` is not from 1 to 10,000, or the network is one of Prophet's.
    pub fn with_scale(self, scale: f32) -> Result<Self, NetworkError> {
        let result_share = self.result_share().ok_or(NetworkError::FixedCalibration)?;
        Self::new(Layers { dialect: Dialect::Tabiya { result_share, scale }, ..self.layers })
    }

    /// Hidden neurons for each view.
    pub fn width(&self) -> usize {
        self.layers.input.width()
    }

    /// The king buckets and output buckets.
    pub fn buckets(&self) -> &Buckets {
        &self.layers.buckets
    }

    /// Whether its last neurons take [threat inputs](crate::threat_inputs).
    pub fn has_threats(&self) -> bool {
        self.layers.input.threats.is_some()
    }

    /// The result head's part in the evaluation; `None` for a network of Prophet's.
    pub fn result_share(&self) -> Option<f32> {
        match self.layers.dialect {
            Dialect::Tabiya { result_share, .. } => Some(result_share),
            Dialect::Prophet => None,
        }
    }

    /// Centipawns for one logit; `None` for a network of Prophet's.
    pub fn scale(&self) -> Option<f32> {
        match self.layers.dialect {
            Dialect::Tabiya { scale, .. } => Some(scale),
            Dialect::Prophet => None,
        }
    }

    /// Identifies the network, calibration included. Ours have this number in their header.
    /// It is computed on each call.
    pub fn checksum(&self) -> u32 {
        let bytes = self.to_bytes();
        match self.layers.dialect {
            Dialect::Tabiya { .. } => format::header_checksum(&bytes),
            Dialect::Prophet => crc32fast::hash(&bytes),
        }
    }

    fn new(layers: Layers) -> Result<Self, NetworkError> {
        layers.check()?;
        let output = OutputLayer::merged(&layers.heads, &layers.buckets, layers.dialect);
        Ok(Self { layers, output })
    }
}

impl fmt::Display for Network {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let buckets = self.buckets();
        let [kings, outputs] = [buckets.kings(), buckets.outputs()]
            .map(|count| if count > 1 { format!(" x {count}") } else { String::new() });
        let threats = if self.has_threats() { " + threats" } else { "" };
        write!(out, "2 x ({INPUTS}{kings}{threats} -> {}) -> 2{outputs}, ", self.width())?;
        match self.layers.dialect {
            Dialect::Tabiya { result_share, scale } => {
                let mirroring = if buckets.is_mirrored() { "" } else { "unmirrored, " };
                write!(out, "{mirroring}result share {result_share}, scale {scale}")?;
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
