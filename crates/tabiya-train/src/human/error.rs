//! Why training stops.

use std::io;
use std::path::{Path, PathBuf};

use tabiya_files::OutputError;

use crate::interrupt::Interrupted;
use crate::setting::SettingError;

/// Why training stopped. The last checkpoint remains valid.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// No game could be used, and this many for want of a rating.
    #[error(
        "there is nothing to train on: {0} {have} no rating in the tag WhiteElo or BlackElo; \
         --rating gives them one",
        have = if *.0 == 1 { "game has" } else { "games have" }
    )]
    Unrated(u64),
    /// No game has a move to learn, or fits in the sample.
    #[error("there is nothing to train on: no game with moves is left")]
    NoPositions,
    /// The session's [`Interrupt`](crate::Interrupt) asked for it.
    #[error("interrupted")]
    Interrupted,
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
    /// The threads could not be started.
    #[error("cannot start the training threads: {0}")]
    Threads(String),
    /// A file of the run could not be written, or read back.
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

impl From<Interrupted> for TrainError {
    fn from(_: Interrupted) -> Self {
        Self::Interrupted
    }
}
