//! Earlier weights for a new run to begin from.

use std::path::{Path, PathBuf};

use tabiya_nnue::{Buckets, FloatNetwork, LoadError, Network, NetworkError};

use super::checkpoint::{Checkpoint, CheckpointError};
use super::error::TrainError;
use super::optimiser::folded;
use super::settings::Settings;
use super::weights::Weights;
use crate::setting::SettingError;

/// The weights of an earlier run, from its checkpoint or from its finished network.
///
/// A run may be wider than its start, have finer buckets and add threat inputs. It begins with the
/// same scores: added neurons and inputs have no say yet, and added buckets are copies.
///
/// ```
/// use tabiya_nnue::Network;
/// use tabiya_train::nnue::{Settings, Start};
///
/// let start = Start::try_from(&Network::embedded())?;
/// let settings = start.inherit(Settings::default()).with_buckets(start.buckets().with_kings(8)?);
/// assert_eq!(settings.width, Network::embedded().width());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Start {
    parameters: Weights,
    scale: f32,
    pub(super) result_share: f32,
}

/// Why a run cannot begin from a file or a network.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The file is unreadable, or is a checkpoint that cannot be used.
    #[error("{}: {cause}", path.display())]
    Checkpoint {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: CheckpointError,
    },
    /// The file is no checkpoint, and no usable network either.
    #[error(transparent)]
    Network(#[from] LoadError),
    /// The network has other inputs and activations than the trainer.
    #[error("a network in Prophet's format cannot be trained further")]
    Prophet,
}

impl Start {
    /// Reads a checkpoint or a network, whichever the file holds.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is damaged, or is neither.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, StartError> {
        let path = path.as_ref();
        match Checkpoint::load(path) {
            Ok(checkpoint) => Ok(checkpoint.into()),
            Err(CheckpointError::Foreign(_)) => Self::try_from(&Network::load(path)?),
            Err(cause) => Err(StartError::Checkpoint { path: path.to_owned(), cause }),
        }
    }

    /// Hidden neurons for each side.
    pub fn width(&self) -> usize {
        self.parameters.shape().width
    }

    /// The king buckets and output buckets.
    pub fn buckets(&self) -> Buckets {
        self.parameters.shape().buckets
    }

    /// Whether the last neurons take threat inputs.
    pub fn has_threats(&self) -> bool {
        self.parameters.shape().has_threats
    }

    /// `settings` with the width, the buckets, the threat inputs and the scale of these weights.
    pub fn inherit(&self, settings: Settings) -> Settings {
        let settings = settings.with_threats(self.has_threats());
        settings.with_width(self.width()).with_buckets(self.buckets()).with_scale(self.scale)
    }

    /// The network of these weights.
    ///
    /// # Errors
    ///
    /// If they cannot be quantised.
    pub fn to_network(&self) -> Result<Network, NetworkError> {
        Network::quantise(&self.to_float())
    }

    /// Checks that a run with `settings` can begin from these weights.
    pub(crate) fn check(&self, settings: &Settings) -> Result<(), TrainError> {
        if settings.width < self.width() {
            let expected = format!("at least {}, as in the weights to start from", self.width());
            let value = settings.width.to_string();
            return Err(SettingError { name: "width", value, expected }.into());
        }
        let fits = settings.buckets.refines(&self.buckets());
        if fits { Ok(()) } else { Err(NetworkError::CoarserBuckets.into()) }
    }

    /// The parameters, divided into the buckets of `settings`.
    pub(super) fn parameters_for(&self, settings: &Settings) -> Result<Weights, TrainError> {
        self.check(settings)?;
        if settings.buckets == self.buckets() {
            return Ok(self.parameters.clone());
        }
        Ok(Weights::parameters_of(&self.to_float().with_buckets(settings.buckets)?))
    }

    fn to_float(&self) -> FloatNetwork {
        let mut float = folded(&self.parameters).to_float();
        (float.result_share, float.scale) = (self.result_share, self.scale);
        float
    }

    /// The centipawns that made one logit.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    pub(super) fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        self.parameters.numbers().iter().for_each(|number| hasher.update(&number.to_le_bytes()));
        hasher.finalize()
    }
}

impl From<Checkpoint> for Start {
    fn from(checkpoint: Checkpoint) -> Self {
        Self {
            parameters: checkpoint.best_parameters().clone(),
            scale: checkpoint.settings.scale,
            result_share: checkpoint.settings.result_share.unwrap_or_default(),
        }
    }
}

impl TryFrom<&Network> for Start {
    type Error = StartError;

    fn try_from(network: &Network) -> Result<Self, StartError> {
        let float = network.to_float().ok_or(StartError::Prophet)?;
        Ok(Self {
            parameters: Weights::parameters_of(&float),
            scale: float.scale,
            result_share: float.result_share,
        })
    }
}
