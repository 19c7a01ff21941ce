//! The files of a loop, and whose they are.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tabiya_nnue::Network;

use super::error::LoopError;
use super::report::Table;
use super::state::State;
use crate::nnue::{CHECKPOINT, Checkpoint, Start, StartError};

/// The name of the best network so far, in a loop's folder.
pub const BEST: &str = "best.nnue";
/// The name of the [`Table`] of generations.
pub const TABLE: &str = "elo.txt";
/// The name of their plot.
pub const PLOT: &str = "elo.svg";

/// The checkpoint that the best network was rounded from.
const UNROUNDED: &str = "best.checkpoint";
const STATE: &str = "loop.json";
const LOCK: &str = "loop.lock";
/// The folders of each network that has been the best, of the candidate's training run, of the
/// loop's own games, and of games that others hand over.
const NETWORKS: &str = "networks";
const TRAINING: &str = "training";
pub(super) const SELF_PLAY: &str = "self-play";
pub(super) const INCOMING: &str = "incoming";

const MAX_STATE_BYTES: u64 = 256 << 20;
/// How the names of files that are still being written begin.
const TEMPORARY: &str = ".tmp";

#[derive(Debug)]
pub(super) struct Folder {
    pub(super) path: PathBuf,
    /// The system releases it however the process ends.
    lock: File,
}

impl Drop for Folder {
    fn drop(&mut self) {
        // Closing is not enough while a process that another thread is starting shares the file.
        let _ = self.lock.unlock();
    }
}

impl Folder {
    /// Makes the folder if need be, and keeps other loops out of it.
    pub(super) fn lock(path: &Path) -> Result<Self, LoopError> {
        let file = fs::create_dir_all(path)
            .and_then(|()| File::options().create(true).append(true).open(path.join(LOCK)))
            .map_err(LoopError::io(path))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(LoopError::Busy(path.to_owned())),
            // Some network file systems have no locks, and a cluster's folder is on one.
            _ => Ok(Self { path: path.to_owned(), lock: file }),
        }
    }

    pub(super) fn load_state(&self) -> Result<Option<State>, LoopError> {
        let path = self.path.join(STATE);
        match tabiya_files::read_text(&path, MAX_STATE_BYTES) {
            Ok(text) => {
                State::parse(&text).map(Some).map_err(|cause| LoopError::State { path, cause })
            }
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(LoopError::Io { path, cause }),
        }
    }

    pub(super) fn save_state(&self, state: &State) -> Result<(), LoopError> {
        let path = self.path.join(STATE);
        tabiya_files::replace(&path, |file| Ok(serde_json::to_writer(file, state)?))
            .map_err(LoopError::io(&path))
    }

    /// Begins a loop, unless something has one of its names. An attempt that was killed before it
    /// saved the state has left at most the same start.
    pub(super) fn begin(&self, start: &Network) -> Result<State, LoopError> {
        let names =
            [BEST, UNROUNDED, TABLE, PLOT, TRAINING, SELF_PLAY].map(|name| self.path.join(name));
        let networks = entries(&self.path.join(NETWORKS)).filter(|path| {
            let is_start =
                *path == self.network_path(0) && Network::load(path).is_ok_and(|n| n == *start);
            !is_start && !is_temporary(path)
        });
        if let Some(taken) = names.into_iter().filter(|path| path.exists()).chain(networks).next() {
            return Err(LoopError::Foreign(taken));
        }
        for name in [NETWORKS, INCOMING] {
            fs::create_dir_all(self.path.join(name)).map_err(LoopError::io(&self.path))?;
        }
        self.save_network(0, start)?;
        let state = State::new(start.checksum());
        self.save_state(&state)?;
        Ok(state)
    }

    /// The network that `state` calls the best.
    pub(super) fn load_best(&self, state: &State) -> Result<Network, LoopError> {
        let (number, checksum) = state.best_networks().last().unwrap_or_default();
        let path = self.network_path(number);
        let network = Network::load(&path)?;
        if network.checksum() == checksum { Ok(network) } else { Err(LoopError::Foreign(path)) }
    }

    /// The weights that a candidate starts from. One generation moves most of them by less than
    /// rounding does, so their changes only add up if the unrounded ones go on.
    pub(super) fn load_start(&self, best: &Network) -> Result<Start, StartError> {
        let unrounded = Checkpoint::load(self.path.join(UNROUNDED)).ok();
        match unrounded.filter(|it| it.network().is_ok_and(|it| it.checksum() == best.checksum())) {
            Some(checkpoint) => Ok(checkpoint.into()),
            None => Start::try_from(best),
        }
    }

    pub(super) fn save_network(&self, generation: u32, network: &Network) -> Result<(), LoopError> {
        write(&self.network_path(generation), &network.to_bytes())
    }

    /// Writes the files that follow from the state, and removes those that it has outdated.
    pub(super) fn publish(&self, state: &State, best: &Network) -> Result<(), LoopError> {
        let path = self.path.join(BEST);
        let found = Network::load(&path).ok().map(|found| found.checksum());
        if path.exists() && !state.best_networks().any(|(_, checksum)| Some(checksum) == found) {
            return Err(LoopError::Foreign(path));
        }
        write(&path, &best.to_bytes())?;
        let table = Table(&state.generations);
        write(&self.path.join(TABLE), table.to_string().as_bytes())?;
        write(&self.path.join(PLOT), table.plot().map_err(LoopError::io(&self.path))?.as_bytes())?;
        let training = self.training_path();
        if state.pending.is_none() && training.exists() {
            let checkpoint = training.join(CHECKPOINT);
            if state.generations.last().is_some_and(|last| last.is_promoted) && checkpoint.exists()
            {
                let path = self.path.join(UNROUNDED);
                fs::rename(checkpoint, &path).map_err(LoopError::io(&path))?;
            }
            fs::remove_dir_all(&training).map_err(LoopError::io(&training))?;
        }
        Ok(())
    }

    /// Deletes the half-written files of a loop that was killed.
    pub(super) fn sweep(&self) {
        let folders = [self.path.clone(), self.path.join(NETWORKS), self.training_path()];
        for folder in folders.into_iter().chain(entries(&self.path.join(SELF_PLAY))) {
            for path in entries(&folder).filter(|path| is_temporary(path)) {
                // One that stays does no harm.
                let _ = fs::remove_file(path);
            }
        }
    }

    pub(super) fn training_path(&self) -> PathBuf {
        self.path.join(TRAINING)
    }

    /// The bytes of all files but the training run's. Links are not followed.
    pub(super) fn bytes(&self) -> u64 {
        bytes_below(&self.path).saturating_sub(bytes_below(&self.training_path()))
    }

    fn network_path(&self, generation: u32) -> PathBuf {
        self.path.join(NETWORKS).join(format!("{generation:04}.nnue"))
    }
}

/// What `folder` holds. One that cannot be listed holds nothing.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The `tempfile` crate adds six random characters.
fn is_temporary(path: &Path) -> bool {
    let rest = path.file_name().and_then(|name| name.to_str()?.strip_prefix(TEMPORARY));
    rest.is_some_and(|rest| rest.len() == 6 && rest.chars().all(|c| c.is_ascii_alphanumeric()))
}

fn bytes_below(folder: &Path) -> u64 {
    let bytes = |path: PathBuf| -> io::Result<u64> {
        let metadata = fs::symlink_metadata(&path)?;
        Ok(if metadata.is_dir() { bytes_below(&path) } else { metadata.len() })
    };
    entries(folder).filter_map(|path| bytes(path).ok()).sum()
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), LoopError> {
    tabiya_files::replace(path, |file| file.write_all(bytes)).map_err(LoopError::io(path))
}
