//! Weights from a file, the embedded one included.

use std::io;
use std::path::{Path, PathBuf};

use tabiya_files::FileKind;

use super::parse::ParseError;
use super::values::Weights;

const EMBEDDED: &str = include_str!("../../weights.txt");

impl Weights {
    /// The size of the largest file that [`Weights::load`] reads.
    pub const MAX_FILE_BYTES: u64 = 1 << 20;

    /// Reads a weights file, in UTF-8 or, with a byte-order mark, UTF-16.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is too large, or is not a complete set of weights.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let text = tabiya_files::read_text(path, Self::MAX_FILE_BYTES)
            .map_err(|cause| LoadError::Read { path: path.into(), cause })?;
        text.parse().map_err(|cause| match FileKind::of_file(path) {
            Some(kind) if !matches!(kind, FileKind::HceWeights | FileKind::Text) => {
                LoadError::OtherKind { path: path.into(), kind }
            }
            _ => LoadError::Parse { path: path.into(), cause },
        })
    }
}

impl Default for Weights {
    fn default() -> Self {
        EMBEDDED.parse().expect("the embedded weights are valid")
    }
}

/// Why [`Weights::load`] refused a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file could not be read, or is over [`Weights::MAX_FILE_BYTES`].
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file is something else that Tabiya knows, such as a network.
    #[error("{} is {kind}, not a Tabiya weights file", path.display())]
    OtherKind {
        /// The file.
        path: PathBuf,
        /// What it is.
        kind: FileKind,
    },
    /// The file's text is not a set of weights.
    #[error("{}, {cause}", path.display())]
    Parse {
        /// The file.
        path: PathBuf,
        /// The line and the fault.
        cause: ParseError,
    },
}
