use std::io;
use std::path::PathBuf;

use tabiya_files::FileKind;
use thiserror::Error;

use crate::limits::{MAX_KNN_POSITIONS, MAX_POLYGLOT_ENTRIES};

/// Why a file could not be opened as a book.
#[derive(Debug, Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct OpenError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: ReadError,
}

/// Why some bytes are not a book. Entries are counted from 1.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// There are no moves.
    #[error("the book is empty")]
    Empty,
    /// It is recognisably something else.
    #[error("this is {0}, not a Polyglot book or a k-NN book")]
    Foreign(FileKind),
    /// It ends in the middle of an entry.
    #[error(
        "entry {entry} has only {bytes} of its 16 bytes: the file is cut short or not a Polyglot book"
    )]
    Truncated {
        /// The last entry.
        entry: usize,
        /// How much of it there is.
        bytes: usize,
    },
    /// The keys are not in ascending order.
    #[error("entry {entry} is out of order: the file is unsorted, damaged or not a Polyglot book")]
    Unsorted {
        /// The first entry whose key is lower than the one before.
        entry: usize,
    },
    /// An entry holds a move that no chessman can make.
    #[error(
        "entry {entry} holds no chess move ({code:#06x}): the file is damaged or not a Polyglot book"
    )]
    ImpossibleMove {
        /// The entry.
        entry: usize,
        /// Its move.
        code: u16,
    },
    /// It has more than [`MAX_POLYGLOT_ENTRIES`] entries.
    #[error("the book has more than the limit of {MAX_POLYGLOT_ENTRIES} entries")]
    TooLarge,
    /// It is a k-NN book of a version unknown to this release.
    #[error("the k-NN book has version {0}, which this release cannot read")]
    Version(u32),
    /// It is JSON, but no sound k-NN book; the text says where and why.
    #[error("this is not a sound k-NN book: {0}")]
    Knn(String),
}

/// Why the games did not make a book.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildError {
    /// No move passed the options.
    #[error("no move was played in enough games and earned a weight, so the book would be empty")]
    Empty,
    /// More than [`MAX_POLYGLOT_ENTRIES`] moves passed.
    #[error(
        "the book would exceed {MAX_POLYGLOT_ENTRIES} entries; take fewer plies or ask for more games"
    )]
    TooLarge,
    /// The moves that passed have more than [`MAX_KNN_POSITIONS`] positions.
    #[error(
        "the book would exceed {MAX_KNN_POSITIONS} positions; take fewer plies or ask for more games"
    )]
    TooManyPositions,
}

/// Why a book was not saved. Whatever was at the path is still there.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The system refused.
    #[error("cannot write {}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Something other than a book is at the path.
    #[error("{0}; it was left as it is, so remove it or choose another name")]
    Occupied(OpenError),
}
