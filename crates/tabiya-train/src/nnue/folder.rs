//! The files of a run, and whose they are.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tabiya_files::{OutputError, Outputs};
use tabiya_nnue::Network;

use super::checkpoint::{Checkpoint, CheckpointError};
use super::error::TrainError;
use super::plot;

/// The name of the quantised network in a run's folder.
pub const NETWORK: &str = "network.nnue";
/// The name of the chart of losses in a run's folder.
pub const LOSS_CURVE: &str = "loss.svg";
/// The name of the [`Checkpoint`] in a run's folder.
pub const CHECKPOINT: &str = "checkpoint.bin";

pub(super) struct Folder {
    pub(super) path: PathBuf,
    /// Whether files that the run did not make may be replaced.
    pub(super) force: bool,
}

impl Folder {
    /// The checkpoint that is there. Forced, a file that is none counts as absent.
    pub(super) fn checkpoint(&self) -> Result<Option<Checkpoint>, TrainError> {
        let path = self.path.join(CHECKPOINT);
        match Checkpoint::load(&path) {
            Ok(state) => Ok(Some(state)),
            Err(CheckpointError::Io(cause)) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(_) if self.force => Ok(None),
            Err(cause) => Err(TrainError::Checkpoint { path, cause }),
        }
    }

    /// Makes the folder, and checks that a new run replaces nothing in it.
    pub(super) fn claim(&self) -> Result<(), TrainError> {
        fs::create_dir_all(&self.path).map_err(TrainError::io(&self.path))?;
        let mut outputs = Outputs::default().force(self.force);
        for name in [NETWORK, LOSS_CURVE, CHECKPOINT] {
            outputs.check(self.path.join(name))?;
        }
        Ok(())
    }

    /// Checks that the network is the one that the run of `state` left. If that run was killed
    /// between its checkpoint and its network, this finishes the saving.
    pub(super) fn resume(&self, state: &Checkpoint) -> Result<(), TrainError> {
        let (path, network) = (self.path.join(NETWORK), state.network()?);
        let found = Network::load(&path).ok().map(|found| found.checksum());
        if found == Some(network.checksum()) {
            return Ok(());
        }
        let is_ours = found.is_some() && found == state.replaced_network;
        if path.exists() && !is_ours && !self.force {
            return Err(OutputError::Exists(path).into());
        }
        self.publish(state, &network)
    }

    /// The checkpoint goes first, since the other two files can be made from it.
    pub(super) fn save(&self, state: &mut Checkpoint) -> Result<(), TrainError> {
        let network = state.network()?;
        state.replaced_network = Network::load(self.path.join(NETWORK)).ok().map(|n| n.checksum());
        let bytes = state.to_bytes().map_err(TrainError::io(&self.path))?;
        write(&self.path.join(CHECKPOINT), &bytes)?;
        self.publish(state, &network)
    }

    fn publish(&self, state: &Checkpoint, network: &Network) -> Result<(), TrainError> {
        let curve = plot::loss_curve(&state.history).map_err(TrainError::io(&self.path))?;
        write(&self.path.join(LOSS_CURVE), curve.as_bytes())?;
        write(&self.path.join(NETWORK), &network.to_bytes())
    }
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), TrainError> {
    tabiya_files::replace(path, |file| file.write_all(bytes)).map_err(TrainError::io(path))
}
