//! The state of a run between two epochs, and its file.

use std::io::{self, ErrorKind};
use std::path::Path;

use bincode::config;
use bincode::serde::{decode_from_slice, encode_to_vec};
use serde::{Deserialize, Serialize};
use tabiya_files::FileKind;
use tabiya_human::{Fit, Learner, Model};

use super::epoch::{Epoch, Report};
use super::settings::Settings;

const MAGIC: [u8; 8] = *b"TABHUMCP";
const VERSION: u32 = 1;
const MAX_BYTES: usize = 16 << 20;

/// All that decides a run's result. A run is continued only by one with the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Recipe {
    /// The checksum of the sample of games.
    games: u32,
    /// The checksum of the model that the run began from.
    start: Option<u32>,
    epochs: u32,
    batch: usize,
    rate: f32,
    weight_decay: f32,
    seed: u64,
}

impl Recipe {
    pub(super) fn new(settings: &Settings, games: u32, start: Option<&Model>) -> Self {
        let &Settings { epochs, batch, rate, weight_decay, seed } = settings;
        Self { games, start: start.map(Model::checksum), epochs, batch, rate, weight_decay, seed }
    }

    /// The first thing in which this differs from `asked`.
    pub(super) fn difference(&self, asked: &Self) -> Option<String> {
        let describe = |recipe: &Self| {
            let Self { epochs, batch, rate, weight_decay, seed, .. } = recipe;
            [
                format!("epochs {epochs}"),
                format!("batch {batch}"),
                format!("rate {rate}"),
                format!("weight decay {weight_decay}"),
                format!("seed {seed}"),
            ]
        };
        if self.games != asked.games {
            return Some("other games".into());
        }
        if self.start != asked.start {
            return Some("another model to start from".into());
        }
        let mut pairs = describe(self).into_iter().zip(describe(asked));
        pairs.find(|(ours, theirs)| ours != theirs).map(|(ours, _)| ours)
    }
}

#[derive(Debug)]
pub(super) struct Checkpoint {
    pub(super) recipe: Recipe,
    pub(super) history: Vec<Epoch>,
    /// The weights to go on from, unless the run has yet to begin or has ended. Adam's moments
    /// start afresh in each epoch.
    pub(super) learner: Option<Learner>,
    /// The model of the best epoch.
    pub(super) best: Option<Model>,
    /// The checksum of the model that was in the folder when this was saved.
    pub(super) replaced: Option<u32>,
}

type StoredFit = (u64, u64, f64);

/// Kept apart from the public types, so that a change to them cannot change the format unnoticed.
#[derive(Serialize, Deserialize)]
struct Stored {
    recipe: Recipe,
    history: Vec<StoredEpoch>,
    weights: Option<Vec<f32>>,
    best: Option<Vec<u8>>,
    replaced: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct StoredEpoch(u32, Option<StoredFit>, Vec<(u16, StoredFit)>);

impl Checkpoint {
    pub(super) fn new(recipe: Recipe) -> Self {
        Self { recipe, history: Vec::new(), learner: None, best: None, replaced: None }
    }

    pub(super) fn finished_epochs(&self) -> u32 {
        self.history.last().map_or(0, |epoch| epoch.number)
    }

    /// The epoch with the least held-out loss, or the last if no game is held out.
    pub(super) fn best_epoch(&self) -> Option<&Epoch> {
        let loss = |epoch: &Epoch| epoch.held_out.total().map_or(0.0, |fit| fit.loss());
        self.history.iter().rev().min_by(|a, b| loss(a).total_cmp(&loss(b)))
    }

    pub(super) fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let fit = |Fit { moves, hits, surprise }| (moves, hits, surprise);
        let epoch = |epoch: &Epoch| {
            let bands = epoch.held_out.bands().map(|(band, sums)| (band, fit(sums)));
            StoredEpoch(epoch.number, epoch.training.map(fit), bands.collect())
        };
        let stored = Stored {
            recipe: self.recipe.clone(),
            history: self.history.iter().map(epoch).collect(),
            weights: self.learner.as_ref().map(Learner::weights),
            best: self.best.as_ref().map(Model::to_bytes),
            replaced: self.replaced,
        };
        let body = encode_to_vec(stored, config::standard()).map_err(io::Error::other)?;
        Ok([&MAGIC[..], &VERSION.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body]
            .concat())
    }

    pub(super) fn load(path: &Path) -> io::Result<Self> {
        tabiya_files::open(path)?;
        let (kind, wanted) = (FileKind::of_file(path), FileKind::HumanCheckpoint);
        if kind != Some(wanted) {
            let instead = kind.map(|kind| format!("{kind}, ")).unwrap_or_default();
            return Err(io::Error::new(
                ErrorKind::InvalidData,
                format!("this is {instead}not {wanted}"),
            ));
        }
        let bytes = tabiya_files::read(path, MAX_BYTES as u64)?;
        let field = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        let message = match field(8) {
            Some(version) if version != VERSION => {
                format!(
                    "a checkpoint of version {version}, which this release of Tabiya cannot read"
                )
            }
            _ => "the checkpoint is damaged; --force trains anew".into(),
        };
        let body = bytes.get(16..).filter(|body| field(12) == Some(crc32fast::hash(body)));
        let state = body.filter(|_| field(8) == Some(VERSION)).and_then(Self::decode);
        state.ok_or_else(|| io::Error::new(ErrorKind::InvalidData, message))
    }

    fn decode(body: &[u8]) -> Option<Self> {
        let encoding = config::standard().with_limit::<MAX_BYTES>();
        let Stored { recipe, history, weights, best, replaced } =
            decode_from_slice(body, encoding).ok()?.0;
        let fit = |(moves, hits, surprise)| Fit { moves, hits, surprise };
        let epoch = |StoredEpoch(number, training, bands)| {
            let held_out =
                Report(bands.into_iter().map(|(band, sums)| (band, fit(sums))).collect());
            Epoch { number, training: training.map(fit), held_out }
        };
        let learner = match weights {
            Some(weights) => Some(Learner::from_weights(&weights)?),
            None => None,
        };
        let best = best.map(|bytes| Model::from_bytes(&bytes)).transpose().ok()?;
        Some(Self {
            recipe,
            history: history.into_iter().map(epoch).collect(),
            learner,
            best,
            replaced,
        })
    }
}
