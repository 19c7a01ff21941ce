//! The state of a training run between two epochs, and its file.

use std::io::{self, Read};
use std::path::Path;

use bincode::config::{self, Config};
use serde::{Deserialize, Serialize};

use super::optimiser::Optimiser;
use super::weights::Weights;
use super::{Epoch, Loss, Settings};

const MAGIC: [u8; 8] = *b"TABCHKPT";
const VERSION: u32 = 1;
const MAX_BYTES: usize = 256 << 20;

/// Everything needed to continue a run exactly, or to begin another from its weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    pub(super) settings: Settings,
    /// The fingerprint of each shard trained on, in order.
    pub(super) shards: Vec<u64>,
    pub(super) history: Vec<Epoch>,
    pub(super) optimiser: Optimiser,
    /// The checksum of the weights that the run began from, unless they were random.
    pub(super) start: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(with = "StoredSettings")]
    settings: Settings,
    shards: Vec<u64>,
    history: Vec<StoredEpoch>,
    /// The parameters, their mean gradients and their mean squared gradients.
    numbers: [Vec<f32>; 3],
    start: Option<u32>,
}

/// The layout of version 1, kept apart so that a new setting cannot change it unnoticed.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Settings")]
struct StoredSettings {
    width: usize,
    epochs: u32,
    batch: usize,
    rate: f32,
    final_rate: f32,
    weight_decay: f32,
    scale: f32,
    hindsight: f32,
    result_weight: f32,
    result_share: f32,
    factorise: bool,
    validation_percent: f32,
    memory_megabytes: usize,
    seed: u64,
}

type StoredLoss = (f64, Option<f64>);

#[derive(Serialize, Deserialize)]
struct StoredEpoch(u32, StoredLoss, Option<StoredLoss>);

impl From<&Epoch> for StoredEpoch {
    fn from(epoch: &Epoch) -> Self {
        let store = |loss: Loss| (loss.score, loss.result);
        Self(epoch.number, store(epoch.training), epoch.validation.map(store))
    }
}

impl From<StoredEpoch> for Epoch {
    fn from(StoredEpoch(number, training, validation): StoredEpoch) -> Self {
        let restore = |(score, result)| Loss { score, result };
        Self { number, training: restore(training), validation: validation.map(restore) }
    }
}

/// Why a file is not a usable checkpoint.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The magic number is missing.
    #[error("not a Tabiya checkpoint")]
    Foreign,
    /// The format's version is not one that this release knows.
    #[error("a checkpoint of version {0}, which this release of Tabiya cannot read")]
    Version(u32),
    /// The contents are cut short, altered or inconsistent.
    #[error("the checkpoint is damaged: {0}")]
    Damaged(String),
}

fn encoding() -> impl Config {
    config::standard().with_limit::<MAX_BYTES>()
}

impl Checkpoint {
    /// The settings of the run.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The losses of each finished epoch.
    pub fn history(&self) -> &[Epoch] {
        &self.history
    }

    /// The network as it stands, before quantisation.
    pub fn float_network(&self) -> tabiya_nnue::FloatNetwork {
        let mut float = self.optimiser.weights().to_float();
        (float.result_share, float.scale) = (self.settings.result_share, self.settings.scale);
        float
    }

    /// Reads the checkpoint at `path`, which may take up to 256 MB.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is another kind of file or a newer version, or is damaged.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, CheckpointError> {
        let mut bytes = Vec::new();
        crate::file::open_regular(path.as_ref())?
            .take(MAX_BYTES as u64 + 1)
            .read_to_end(&mut bytes)?;
        let damaged = |cause: &dyn std::fmt::Display| CheckpointError::Damaged(cause.to_string());

        let rest = bytes.strip_prefix(&MAGIC).ok_or(CheckpointError::Foreign)?;
        if bytes.len() > MAX_BYTES {
            return Err(damaged(&format_args!("it is larger than {} MiB", MAX_BYTES >> 20)));
        }
        let cut_short = || damaged(&"it is cut short");
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        if u32::from_le_bytes(*version) != VERSION {
            return Err(CheckpointError::Version(u32::from_le_bytes(*version)));
        }
        let (checksum, payload) = rest.split_first_chunk().ok_or_else(cut_short)?;
        if u32::from_le_bytes(*checksum) != crc32fast::hash(payload) {
            return Err(damaged(&"it does not match its checksum"));
        }

        let (Stored { settings, shards, history, numbers, start }, _) =
            bincode::serde::decode_from_slice(payload, encoding()).map_err(|e| damaged(&e))?;
        settings.check().map_err(|cause| damaged(&cause))?;
        let [Some(parameters), Some(means), Some(squares)] =
            numbers.map(|numbers| Weights::from_numbers(settings.width, &numbers))
        else {
            return Err(damaged(&"its weights do not fit its width"));
        };
        let history = history.into_iter().map(Epoch::from).collect();
        let optimiser = Optimiser { parameters, means, squares };
        Ok(Self { settings, shards, history, optimiser, start })
    }

    pub(super) fn save(&self, path: &Path) -> io::Result<()> {
        let Optimiser { parameters, means, squares } = &self.optimiser;
        let stored = Stored {
            settings: self.settings.clone(),
            shards: self.shards.clone(),
            history: self.history.iter().map(StoredEpoch::from).collect(),
            numbers: [parameters, means, squares].map(Weights::numbers),
            start: self.start,
        };
        let payload =
            bincode::serde::encode_to_vec(stored, encoding()).map_err(io::Error::other)?;
        let (version, checksum) = (VERSION.to_le_bytes(), crc32fast::hash(&payload).to_le_bytes());
        let parts: [&[u8]; 4] = [&MAGIC, &version, &checksum, &payload];
        crate::replace_file(path, |file| parts.iter().try_for_each(|part| file.write_all(part)))
    }
}
