//! Why training stops.

use std::io;
use std::path::{Path, PathBuf};

use tabiya_files::OutputError;
use tabiya_nnue::NetworkError;

use super::checkpoint::CheckpointError;
use crate::setting::SettingError;
use crate::shard::ShardError;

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
    /// The run is finished, and would ignore the shards that were added since it began.
    #[error(
        "{} is from a finished run, which did not train on {added} of these shards; give \
         --force to train anew, or use another folder with --start-from",
        path.display()
    )]
    AddedShards {
        /// The checkpoint's file.
        path: PathBuf,
        /// How many shards are new.
        added: usize,
    },
    /// The session's [`Interrupt`](crate::Interrupt) asked for it.
    #[error("interrupted")]
    Interrupted,
    /// The folder's checkpoint could not be read.
    #[error("{}: {cause}", path.display())]
    Checkpoint {
        /// The checkpoint's file.
        path: PathBuf,
        /// What is wrong with it.
        cause: CheckpointError,
    },
    /// The folder holds another run.
    #[error("{} is from a run with {difference}; use another folder, or give --force to train anew", path.display())]
    OtherRun {
        /// The checkpoint's file.
        path: PathBuf,
        /// The first thing that differs.
        difference: String,
    },
    /// The run would replace a file that it did not make.
    #[error(transparent)]
    Output(#[from] OutputError),
    /// The shape is not one that a network can have, or the weights are not.
    #[error(transparent)]
    Network(#[from] NetworkError),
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
    pub(super) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}
