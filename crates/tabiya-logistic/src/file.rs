//! The model as JSON.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::de::{Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Calibration, Feature, Logistic};

const FORMAT: &str = "tabiya-logistic";
const VERSION: u32 = 1;

/// Why some numbers or some text are not a model.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// It is not a JSON object in UTF-8.
    #[error("this is not a logistic model, which is a JSON object in UTF-8")]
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
    /// The file exceeds [`Logistic::MAX_FILE_BYTES`].
    #[error("it is over {} bytes, too large for a logistic model", Logistic::MAX_FILE_BYTES)]
    TooLarge,
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Why [`Logistic::load`] refused a file.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct LoadError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: ModelError,
}

/// Read first, so that another format or version is named as such whatever its other fields are.
#[derive(Deserialize)]
struct Head {
    #[serde(default)]
    format: String,
    version: Option<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    format: String,
    version: u32,
    scale: f32,
    temperature: f32,
    neutral_offset: f32,
    weights: Weights,
}

/// An object with each feature's name exactly once.
struct Weights([f32; Feature::COUNT]);

impl Serialize for Weights {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Feature::ALL.map(Feature::name).into_iter().zip(self.0))
    }
}

impl<'de> Deserialize<'de> for Weights {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self([0.0; Feature::COUNT]))
    }
}

impl<'de> Visitor<'de> for Weights {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with a weight for each feature")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let mut missing = Feature::ALL.to_vec();
        while let Some(name) = map.next_key::<String>()? {
            let index = missing.iter().position(|feature| feature.name() == name);
            let index = index.ok_or_else(|| {
                A::Error::custom(format_args!("the feature {name:?} is unknown or given twice"))
            })?;
            self.0[missing.remove(index) as usize] = map.next_value()?;
        }
        missing.first().map_or(Ok(self), |feature| Err(A::Error::missing_field(feature.name())))
    }
}

impl Logistic {
    /// The size of the largest file that [`Logistic::load`] reads.
    pub const MAX_FILE_BYTES: u64 = 1 << 16;

    /// Reads a model's file.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is too large, or is not a complete model.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let read = || {
            // Opening a pipe would wait for a writer.
            if !fs::metadata(path)?.is_file() {
                return Err(io::Error::other("this is not a file").into());
            }
            let mut bytes = Vec::new();
            File::open(path)?.take(Self::MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
            if bytes.len() as u64 > Self::MAX_FILE_BYTES {
                return Err(ModelError::TooLarge);
            }
            str::from_utf8(&bytes).map_err(|_| ModelError::NotJson)?.parse()
        };
        read().map_err(|cause| LoadError { path: path.into(), cause })
    }
}

impl FromStr for Logistic {
    type Err = ModelError;

    fn from_str(text: &str) -> Result<Self, ModelError> {
        let text = text.trim_start_matches('\u{feff}');
        if !text.trim_start().starts_with('{') {
            return Err(ModelError::NotJson);
        }
        let malformed = |error: serde_json::Error| ModelError::Malformed(error.to_string());
        let head: Head = serde_json::from_str(text).map_err(malformed)?;
        if head.format != FORMAT {
            return Err(ModelError::Foreign);
        }
        if let Some(version) = head.version.filter(|&version| version != VERSION) {
            return Err(ModelError::Version(version));
        }
        let Stored { scale, temperature, neutral_offset, weights, .. } =
            serde_json::from_str(text).map_err(malformed)?;
        Self::new(weights.0, Calibration { scale, temperature, neutral_offset })
    }
}

impl fmt::Display for Logistic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Calibration { scale, temperature, neutral_offset } = self.calibration();
        let weights = Weights(Feature::ALL.map(|feature| self.weight(feature)));
        let (format, version) = (FORMAT.to_owned(), VERSION);
        let stored = Stored { format, version, scale, temperature, neutral_offset, weights };
        writeln!(f, "{}", serde_json::to_string_pretty(&stored).map_err(|_| fmt::Error)?)
    }
}
