//! Why a probe has no answer, and what is wrong with a folder or a file.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use thiserror::Error;

use crate::{MAX_MEN, TableName};

/// Why the tables have no answer for a position.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProbeError {
    /// A side may still castle.
    #[error("the tables hold no positions with castling rights")]
    Castling,
    /// There are more than [`MAX_MEN`] men.
    #[error("the tables hold no positions with more than {MAX_MEN} men")]
    TooManyMen,
    /// No folder has the table of this position, or of one that a capture or promotion leads to.
    #[error("{0} is missing")]
    Missing(TableName),
    /// The table is there but cannot be used. A [`Problem`] gives the cause.
    #[error("{0} is unreadable or damaged")]
    Unusable(TableName),
}

/// A folder or file that is not used, worded for the person who set up the tables.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum Problem {
    /// The system refused a folder or file.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        /// The folder or file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A folder holds no tables.
    #[error("{} holds no Syzygy tables (.rtbw, .rtbz); subfolders are not searched", path.display())]
    NoTables {
        /// The folder.
        path: PathBuf,
    },
    /// A file's name does not say which ending it holds.
    #[error("{} is not used: its name is not that of an ending, like KQvKR", path.display())]
    Misnamed {
        /// The file.
        path: PathBuf,
    },
    /// A DTZ table cannot be read without its WDL table.
    #[error("{} is not used: its .rtbw file is missing or unusable", path.display())]
    Unpaired {
        /// The DTZ file.
        path: PathBuf,
    },
    /// A file's contents are wrong.
    #[error("{} is not used: {cause}; download it again", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Damage,
    },
}

/// The problems that have not been handed out. Clones share one list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Problems(Arc<Mutex<Vec<Problem>>>);

impl Problems {
    pub(crate) fn lock(&self) -> MutexGuard<'_, Vec<Problem>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What is wrong with the contents of a table file.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum Damage {
    /// It is shorter than its header says, or of a length that no table has.
    #[error("it is incomplete")]
    Incomplete,
    /// It lacks the magic number that goes with its extension.
    #[error("it is not the kind of Syzygy table that its name says")]
    Foreign,
    /// Its header lists other men than its name.
    #[error("it does not hold the ending that its name says")]
    OtherEnding,
    /// The checksum at its end is not that of its contents.
    #[error("its checksum does not match")]
    Checksum,
    /// Its header describes an impossible table.
    #[error("its header is damaged")]
    Header,
    /// A probe came upon data that cannot be decoded, or that cannot be true.
    #[error("its data is damaged")]
    Data,
}
