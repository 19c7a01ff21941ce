//! Why a model is refused.

use std::io;
use std::path::PathBuf;

use tabiya_files::FileKind;

pub(crate) const FORMAT: &str = "tabiya-logistic";
pub(crate) const VERSION: u32 = 1;

/// Why some numbers or some text are not a model.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// It is not a JSON object.
    #[error("this is not a logistic model, which is a JSON object")]
    NotJson,
    /// It is JSON of another kind.
    #[error("this is not a logistic model, whose \"format\" is \"{FORMAT}\"")]
    Foreign,
    /// Its version is unknown to this release.
    #[error("the model has version {0}, and this release reads version {VERSION}")]
    Version(u32),
    /// A field or a weight is missing, unknown, repeated or malformed; the text says which and where.
    #[error("{0}")]
    Malformed(String),
    /// A number is out of its range.
    #[error("{name} is {value}, but must be from {low} to {high}")]
    OutOfRange {
        /// The field or feature.
        name: &'static str,
        /// Its value.
        value: f32,
        /// The least that it may be.
        low: f32,
        /// The most that it may be.
        high: f32,
    },
    /// The file is something else that Tabiya knows, such as a network.
    #[error("this is {0}, not a logistic model")]
    OtherKind(FileKind),
    /// The file could not be read, or is over [`MAX_FILE_BYTES`](crate::Logistic::MAX_FILE_BYTES).
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Why [`Logistic::load`](crate::Logistic::load) refused a file.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct LoadError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: ModelError,
}
