//! The state of a training run between two epochs, and its file.

use std::fmt::Display;
use std::io;
use std::path::Path;

use bincode::config::{self, Config};
use bincode::serde::{decode_from_slice, encode_to_vec};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tabiya_files::FileKind;
use tabiya_nnue::{Buckets, FloatNetwork, Network, NetworkError};

use super::epoch::{Epoch, Loss};
use super::optimiser::{Optimiser, folded};
use super::settings::Settings;
use super::weights::Weights;

const MAGIC: [u8; 8] = *b"TABCHKPT";
const VERSION: u32 = 3;
const MAX_BYTES: usize = 1 << 30;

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
    /// The number and the parameters of the best epoch, unless that is the last.
    pub(super) best: Option<(u32, Weights)>,
    /// The checksum of the network that was in the run's folder when this was saved.
    pub(super) replaced_network: Option<u32>,
}

/// The whole of version 1.
#[derive(Serialize, Deserialize)]
struct Stored {
    settings: StoredSettings,
    shards: Vec<u64>,
    history: Vec<StoredEpoch>,
    /// The parameters, their mean gradients and their mean squared gradients.
    numbers: [Vec<f32>; 3],
    start: Option<u32>,
}

/// What follows it in version 2.
#[derive(Serialize, Deserialize)]
struct Addition {
    king_layout: Vec<u8>,
    output_buckets: usize,
    best: Option<(u32, Vec<f32>)>,
    replaced_network: Option<u32>,
}

/// What follows that in version 3.
#[derive(Serialize, Deserialize)]
struct StoredThreats {
    has_threats: bool,
    boost: f32,
}

/// Kept apart from [`Settings`], so that a new setting cannot change the format unnoticed.
#[derive(Serialize, Deserialize)]
struct StoredSettings {
    width: usize,
    epochs: u32,
    batch: usize,
    rate: f32,
    final_rate: f32,
    weight_decay: f32,
    scale: f32,
    td_lambda: f32,
    result_weight: f32,
    result_share: f32,
    factorise: bool,
    validation_percent: f32,
    memory_megabytes: usize,
    seed: u64,
}

impl StoredSettings {
    fn new(settings: &Settings) -> Self {
        Self {
            width: settings.width,
            epochs: settings.epochs,
            batch: settings.batch,
            rate: settings.rate,
            final_rate: settings.final_rate,
            weight_decay: settings.weight_decay,
            scale: settings.scale,
            td_lambda: settings.td_lambda,
            result_weight: settings.result_weight,
            factorise: settings.factorise,
            validation_percent: settings.validation_percent,
            memory_megabytes: settings.memory_megabytes,
            seed: settings.seed,
            result_share: settings.result_share.unwrap_or_default(),
        }
    }

    fn restore(&self, buckets: Buckets, threats: &StoredThreats) -> Settings {
        Settings {
            width: self.width,
            epochs: self.epochs,
            batch: self.batch,
            rate: self.rate,
            final_rate: self.final_rate,
            weight_decay: self.weight_decay,
            scale: self.scale,
            td_lambda: self.td_lambda,
            result_weight: self.result_weight,
            factorise: self.factorise,
            validation_percent: self.validation_percent,
            memory_megabytes: self.memory_megabytes,
            seed: self.seed,
            result_share: Some(self.result_share),
            buckets,
            has_threats: threats.has_threats,
            threat_boost: threats.boost,
        }
    }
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
    /// The magic number is missing. The file is of this kind instead, if that is known.
    #[error("{}not a Tabiya checkpoint", .0.map(|kind| format!("this is {kind}, ")).unwrap_or_default())]
    Foreign(Option<FileKind>),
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

    /// The epoch with the least held-out loss, whose weights the run's network has. Without held-out
    /// games it is the last. If an earlier one is best, the data is too little for this many epochs.
    pub fn best_epoch(&self) -> u32 {
        self.best.as_ref().map_or(self.history.len() as u32, |&(number, _)| number)
    }

    /// The network of the [best epoch](Self::best_epoch), before quantisation.
    pub fn float_network(&self) -> FloatNetwork {
        let mut float = folded(self.best_parameters()).to_float();
        float.result_share = self.settings.result_share.unwrap_or_default();
        float.scale = self.settings.scale;
        float
    }

    pub(crate) fn network(&self) -> Result<Network, NetworkError> {
        Network::quantise(&self.float_network())
    }

    pub(super) fn best_parameters(&self) -> &Weights {
        self.best.as_ref().map_or(&self.optimiser.parameters, |(_, parameters)| parameters)
    }

    /// Records an epoch that began with the parameters `before`.
    pub(super) fn record(&mut self, epoch: Epoch, before: Weights) {
        let loss = |epoch: &Epoch| epoch.held_out_loss(self.settings.result_weight);
        let number = self.best_epoch();
        let least = self.history.iter().find(|epoch| epoch.number == number).and_then(loss);
        let is_worse = least.zip(loss(&epoch)).is_some_and(|(least, loss)| loss > least);
        self.best = self.best.take().or(Some((number, before))).filter(|_| is_worse);
        self.history.push(epoch);
    }

    /// Reads the checkpoint at `path`, which may take up to 1 GiB.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is another kind of file or a newer version, or is damaged.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, CheckpointError> {
        // Opening reports what is wrong with the path, and the kind spares reading a foreign file.
        tabiya_files::open(&path)?;
        let kind = FileKind::of_file(&path);
        if kind != Some(FileKind::Checkpoint) {
            return Err(CheckpointError::Foreign(kind));
        }
        let bytes = tabiya_files::read(path, MAX_BYTES as u64)?;

        let cut_short = || damaged("it is cut short");
        let rest = bytes.strip_prefix(&MAGIC).ok_or_else(cut_short)?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let version = u32::from_le_bytes(*version);
        if !(1..=VERSION).contains(&version) {
            return Err(CheckpointError::Version(version));
        }
        let (checksum, payload) = rest.split_first_chunk().ok_or_else(cut_short)?;
        if u32::from_le_bytes(*checksum) != crc32fast::hash(payload) {
            return Err(damaged("it does not match its checksum"));
        }
        let mut rest = payload;
        let stored = take(&mut rest)?;
        let addition = if version == 1 {
            let king_layout = Buckets::NONE.king_layout();
            Addition { king_layout, output_buckets: 1, best: None, replaced_network: None }
        } else {
            take(&mut rest)?
        };
        let threats = if version < 3 {
            StoredThreats { has_threats: false, boost: 1.0 }
        } else {
            take(&mut rest)?
        };
        Self::restore(stored, addition, &threats)
    }

    fn restore(
        stored: Stored,
        addition: Addition,
        threats: &StoredThreats,
    ) -> Result<Self, CheckpointError> {
        let Stored { settings, shards, history, numbers, start } = stored;
        let Addition { king_layout, output_buckets, best, replaced_network } = addition;
        let buckets = Buckets::NONE.with_king_layout(&king_layout).map_err(damaged)?;
        let buckets = buckets.with_outputs(output_buckets).map_err(damaged)?;
        let settings = settings.restore(buckets, threats);
        settings.check().map_err(damaged)?;
        let weights = |numbers: Vec<f32>| {
            Weights::from_numbers(settings.shape(), &numbers)
                .ok_or_else(|| damaged("its weights do not fit its shape"))
        };
        let [parameters, means, squares] = numbers.map(weights);
        let optimiser = Optimiser { parameters: parameters?, means: means?, squares: squares? };
        let best = best.map(|(number, numbers)| weights(numbers).map(|best| (number, best)));
        let (history, best) = (history.into_iter().map(Epoch::from).collect(), best.transpose()?);
        Ok(Self { settings, shards, history, optimiser, start, best, replaced_network })
    }

    pub(super) fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let Optimiser { parameters, means, squares } = &self.optimiser;
        let stored = Stored {
            settings: StoredSettings::new(&self.settings),
            shards: self.shards.clone(),
            history: self.history.iter().map(StoredEpoch::from).collect(),
            numbers: [parameters, means, squares].map(Weights::numbers),
            start: self.start,
        };
        let addition = Addition {
            king_layout: self.settings.buckets.king_layout(),
            output_buckets: self.settings.buckets.outputs(),
            best: self.best.as_ref().map(|(number, parameters)| (*number, parameters.numbers())),
            replaced_network: self.replaced_network,
        };
        let Settings { has_threats, threat_boost: boost, .. } = self.settings;
        let parts = (stored, addition, StoredThreats { has_threats, boost });
        let payload = encode_to_vec(parts, encoding()).map_err(io::Error::other)?;
        let (version, checksum) = (VERSION.to_le_bytes(), crc32fast::hash(&payload).to_le_bytes());
        Ok([&MAGIC[..], &version, &checksum, &payload].concat())
    }
}

/// Decodes the value at the start of `bytes`, and leaves what follows it.
fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, CheckpointError> {
    let (value, length) = decode_from_slice(bytes, encoding()).map_err(damaged)?;
    *bytes = &bytes[length..];
    Ok(value)
}

fn damaged(cause: impl Display) -> CheckpointError {
    CheckpointError::Damaged(format!("{cause}"))
}
