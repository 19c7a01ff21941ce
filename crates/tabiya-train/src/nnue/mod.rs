//! Training a network on the processor.
//!
//! A run lives in a folder. After every epoch it replaces the [`NETWORK`], [`LOSS_CURVE`] and
//! [`CHECKPOINT`] there, and opening the same folder again continues where it stopped.
//!
//! ```no_run
//! use tabiya_train::nnue::{Session, Settings, Trainer};
//! use tabiya_train::shard::ShardSet;
//!
//! let shards = ShardSet::open(&["games"])?;
//! let mut trainer = Trainer::open(&Settings::default(), shards, Session::new("run"), &mut |_| {})?;
//! while let Some(epoch) = trainer.next_epoch(&mut |_| {})? {
//!     println!("{epoch:?}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checkpoint;
mod hindsight;
mod optimiser;
mod pass;
mod plot;
mod pool;
mod settings;
mod start;
#[cfg(test)]
mod tests;
mod trainer;
mod weights;

use std::io;
use std::path::{Path, PathBuf};

pub use checkpoint::{Checkpoint, CheckpointError};
pub use settings::Settings;
pub use start::{Start, StartError};
pub use trainer::{Session, Trainer};

use crate::SettingError;
use crate::shard::ShardError;

/// The name of the quantised network in a run's folder.
pub const NETWORK: &str = "network.nnue";
/// The name of the chart of losses in a run's folder.
pub const LOSS_CURVE: &str = "loss.svg";
/// The name of the [`Checkpoint`] in a run's folder.
pub const CHECKPOINT: &str = "checkpoint.bin";

/// The mean squared error of each head, on a scale where a win is 1 and a loss 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loss {
    /// Against the search's score.
    pub score: f64,
    /// Against the game's result, if any game has one.
    pub result: Option<f64>,
}

/// How one pass over the data went.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Epoch {
    /// Counted from 1.
    pub number: u32,
    /// The loss on the training games, averaged while the weights changed.
    pub training: Loss,
    /// The loss on the games held out, if any were, at the epoch's end.
    pub validation: Option<Loss>,
}

/// Why training stopped. The last checkpoint remains valid.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// A shard could not be read.
    #[error(transparent)]
    Shard(#[from] ShardError),
    /// Nothing is left to train on.
    #[error("no position is left to train on after filtering and holding out validation games")]
    NoPositions,
    /// The result head would stay untrained, and add only noise to the score.
    #[error("no position to train on has a game's result, so the result share must be 0")]
    NoResults,
    /// The system refused this many megabytes for the positions.
    #[error("cannot allocate {0} MB for the positions; allow them less memory")]
    Memory(usize),
    /// The folder's checkpoint could not be read.
    #[error("{}: {cause}", path.display())]
    Checkpoint {
        /// The checkpoint's file.
        path: PathBuf,
        /// What is wrong with it.
        cause: CheckpointError,
    },
    /// The folder holds another run.
    #[error("{} is from a run with {difference}; use another folder", path.display())]
    OtherRun {
        /// The checkpoint's file.
        path: PathBuf,
        /// The first thing that differs.
        difference: String,
    },
    /// A new run would replace something that is not a network.
    #[error("{0}; move it, or use another folder")]
    Occupied(tabiya_nnue::LoadError),
    /// The weights do not make a valid network.
    #[error("the trained weights cannot be quantised: {0}")]
    Quantise(#[from] tabiya_nnue::NetworkError),
    /// The threads could not be started.
    #[error("cannot start the training threads: {0}")]
    Threads(String),
    /// A file of the run could not be written or read back.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
}

impl TrainError {
    fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}
