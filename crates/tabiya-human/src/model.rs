//! A trained model.

use std::fmt;
use std::path::Path;

use crate::candidates::Candidates;
use crate::file::{self, LoadError, ModelError};
use crate::network::Pass;
use crate::row::Row;

/// A model of people's moves. It takes 3 MB of memory, so share it rather than clone it.
#[derive(Clone, PartialEq)]
pub struct Model {
    pub(crate) weights: Vec<Row>,
    player_rating: Option<f32>,
    file: Vec<u8>,
}

impl Model {
    /// The model that ships with this crate. Each call decodes it anew.
    #[expect(clippy::missing_panics_doc, reason = "a test reads the same bytes")]
    pub fn embedded() -> Self {
        Self::from_bytes(include_bytes!("../embedded.human")).expect("the shipped model is sound")
    }

    /// Reads a model's file.
    ///
    /// # Errors
    /// If it is not a readable, regular file, or [`from_bytes`](Self::from_bytes) refuses it.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        file::read(path.as_ref())
    }

    /// Decodes the contents of a model's file.
    ///
    /// # Errors
    /// If they are another kind of file or a newer version, or are damaged.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let (weights, player_rating) = file::decode(bytes)?;
        Ok(Self { weights, player_rating, file: bytes.to_vec() })
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.file.clone()
    }

    /// A number that tells models apart.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.file)
    }

    /// For a model of one person, the mean rating in that person's games. It imitates them best
    /// at this rating.
    pub fn player_rating(&self) -> Option<f32> {
        self.player_rating
    }

    /// How likely a player of this rating is to play each of the [moves](Candidates::moves). The
    /// probabilities are above zero and sum to one.
    pub fn probabilities(&self, candidates: &Candidates, rating: f32) -> Vec<f32> {
        let mut pass = Pass::new();
        pass.forward(&self.weights, &candidates.features, rating);
        pass.probabilities
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model")
            .field("checksum", &format_args!("{:08x}", self.checksum()))
            .field("player_rating", &self.player_rating)
            .finish_non_exhaustive()
    }
}
