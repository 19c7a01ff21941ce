//! What can go wrong with a shard.

use std::io;
use std::path::{Path, PathBuf};

use tabiya_files::FileKind;

use super::record::RecordError;

/// Why bytes are not a usable shard.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// The file could not be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The magic number is missing. The file is of this kind instead, if that is known.
    #[error("{}not a Tabiya shard", .0.map(|kind| format!("this is {kind}, ")).unwrap_or_default())]
    Foreign(Option<FileKind>),
    /// The format's version is not one that this release knows.
    #[error("a shard of version {0}, which this release of Tabiya cannot read")]
    Version(u32),
    /// The file ends early.
    #[error("the shard is cut short")]
    Truncated,
    /// The header or the records differ from their checksum.
    #[error("the shard is damaged: {0}")]
    Damaged(&'static str),
    /// A part is beyond the format's limit.
    #[error("the shard's {part} take more than the limit of {limit} bytes")]
    TooLarge {
        /// Which part.
        part: &'static str,
        /// Its limit.
        limit: usize,
    },
    /// A record matches the checksum but is not chess.
    #[error("record {number}: {cause}")]
    Record {
        /// The record's place in the shard, from 1.
        number: u32,
        /// What is wrong with it.
        cause: RecordError,
    },
    /// A folder that was given as data holds none.
    #[error("the folder holds no .shard files")]
    NoShards,
}

impl FormatError {
    pub(crate) fn at(self, path: &Path) -> ShardError {
        ShardError { path: path.to_owned(), cause: self }
    }
}

/// A [`FormatError`] and the file or folder that has it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct ShardError {
    /// The file or folder.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: FormatError,
}
