//! The model as JSON.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::de::{Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tabiya_files::FileKind;

use crate::error::{FORMAT, LoadError, ModelError, VERSION};
use crate::{Calibration, Feature, Logistic};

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

    /// Reads a model's file, in UTF-8 or, with a byte-order mark, UTF-16.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is too large, or is not a complete model.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let read = || {
            let text = tabiya_files::read_text(path, Self::MAX_FILE_BYTES)?;
            text.parse().map_err(|cause| match FileKind::of_file(path) {
                Some(kind)
                    if !matches!(
                        kind,
                        FileKind::LogisticModel
                            | FileKind::Json
                            | FileKind::JsonLines
                            | FileKind::Text
                    ) =>
                {
                    ModelError::OtherKind(kind)
                }
                _ => cause,
            })
        };
        read().map_err(|cause| LoadError { path: path.into(), cause })
    }
}

impl Default for Logistic {
    fn default() -> Self {
        include_str!("../model.json").parse().expect("the embedded model is valid")
    }
}

impl FromStr for Logistic {
    type Err = ModelError;

    fn from_str(text: &str) -> Result<Self, ModelError> {
        let text = &tabiya_files::decode(text.as_bytes());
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
