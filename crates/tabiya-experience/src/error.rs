//! What can go wrong with a file.

use std::io;
use std::path::{Path, PathBuf};

use tabiya_files::FileKind;

use crate::size::MAX_GROWTH;

/// Why a file of experience could not be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {kind}", path.display())]
#[non_exhaustive]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// The cause.
    pub kind: ErrorKind,
}

/// The cause of an [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is a folder, a device or a pipe.
    #[error("not an ordinary file")]
    NotAFile,
    /// It is some other kind of file, which is named if it is known.
    #[error("not a Tabiya experience file{}", .0.map(|kind| format!(", but {kind}")).unwrap_or_default())]
    Foreign(Option<FileKind>),
    /// It is a file of ShashChess or BrainLearn.
    #[error("a ShashChess or BrainLearn file, which `tabiya experience import` converts")]
    ShashChess,
    /// A later release wrote it.
    #[error("an experience file of version {0}, which needs a newer release")]
    Version(u32),
    /// It is larger than [`Store::MAX_BYTES`](crate::Store::MAX_BYTES), or would grow beyond half of that.
    #[error("larger than the {} GB to which a table may grow", MAX_GROWTH >> 30)]
    TooLarge,
    /// Its records do not fit in memory.
    #[error("not enough memory for its {0} records")]
    Memory(u64),
    /// Another process does not let go of it.
    #[error("another process keeps it locked")]
    Busy,
    /// The store was opened only for reading.
    #[error("opened only for reading")]
    ReadOnly,
}

impl ErrorKind {
    pub(crate) fn at(self, path: &Path) -> Error {
        Error { path: path.to_owned(), kind: self }
    }
}
