//! Earlier weights for a new run to begin from.

use std::path::{Path, PathBuf};

use tabiya_nnue::{LoadError, Network};

use super::weights::Weights;
use super::{Checkpoint, CheckpointError};

/// The weights of an earlier run, from its checkpoint or from its finished network.
///
/// A run may be wider than its start. The added neurons begin with no say in the score.
#[derive(Clone, Debug)]
pub struct Start {
    pub(super) parameters: Weights,
    scale: f32,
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
            Err(CheckpointError::Foreign) => Self::try_from(&Network::load(path)?),
            Err(cause) => Err(StartError::Checkpoint { path: path.to_owned(), cause }),
        }
    }

    /// Hidden neurons for each side.
    pub fn width(&self) -> usize {
        self.parameters.width()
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
        Self { parameters: checkpoint.optimiser.parameters, scale: checkpoint.settings.scale }
    }
}

impl TryFrom<&Network> for Start {
    type Error = StartError;

    fn try_from(network: &Network) -> Result<Self, StartError> {
        let float = network.to_float().ok_or(StartError::Prophet)?;
        Ok(Self { parameters: Weights::from_float(&float), scale: float.scale })
    }
}
