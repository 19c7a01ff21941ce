//! Why a loop stops.

use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};

use tabiya_nnue::{LoadError, NetworkError};

use crate::nnue::{StartError, TrainError};
use crate::run::RunError;
use crate::setting::SettingError;
use crate::shard::ShardError;

/// Why a loop could not open or go on. Its folder remains valid.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoopError {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// The buckets are not ones that a network can have.
    #[error(transparent)]
    Network(#[from] NetworkError),
    /// The network cannot be trained.
    #[error(transparent)]
    Start(#[from] StartError),
    /// The best network could not be read.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The shards could not be listed.
    #[error(transparent)]
    Shard(#[from] ShardError),
    /// Self-play failed.
    #[error(transparent)]
    SelfPlay(#[from] RunError),
    /// Training failed.
    #[error(transparent)]
    Train(#[from] TrainError),
    /// The match failed.
    #[error("the promotion match failed: {0}")]
    Match(Box<dyn Error + Send + Sync>),
    /// A file or folder has a name that the loop uses, but is not the loop's own.
    #[error("{} was not made by this loop; move it, or use another folder", .0.display())]
    Foreign(PathBuf),
    /// The loop in the folder began with another network than the session names.
    #[error("the loop in {} started from another network; use another folder", .0.display())]
    OtherStart(PathBuf),
    /// Another process has the folder open.
    #[error("another loop is running in {}", .0.display())]
    Busy(PathBuf),
    /// The loop's state is damaged, or from a later release.
    #[error("{}: {cause}", path.display())]
    State {
        /// Its file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// Deleting every old game would not bring the folder under its cap.
    #[error("the cap on disk is too low: without any old games, the loop needs {0} MB")]
    DiskCap(u64),
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
}

impl LoopError {
    pub(super) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}
