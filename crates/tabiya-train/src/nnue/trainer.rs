//! A training run: its data, its epochs and its files.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::{fmt, fs, io};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tabiya_board::cpu::Isa;
use tabiya_nnue::Network;

use super::optimiser::{Optimiser, Step};
use super::pass::{Errors, Objective, Pass};
use super::pool::Pool;
use super::weights::Weights;
use super::{
    CHECKPOINT, Checkpoint, CheckpointError, Epoch, LOSS_CURVE, Loss, NETWORK, Settings, Start,
    TrainError, plot,
};
use crate::sample::Sample;
use crate::setting::check;
use crate::shard::{Header, ShardSet};
use crate::{random, replace_file};

/// Where and how to train.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Session {
    /// The run's folder. It is made if need be.
    pub folder: PathBuf,
    /// How many threads share a batch. Another count adds in another order, and so rounds
    /// differently.
    pub threads: NonZeroUsize,
    /// The instructions to use. All give the same result.
    pub isa: Isa,
    /// Weights for a new run to begin from, in place of random ones.
    pub start_from: Option<Start>,
}

impl Session {
    /// One thread and the best instructions that the processor has, from random weights.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let (threads, isa) = (NonZeroUsize::MIN, Isa::detect());
        Self { folder: folder.into(), threads, isa, start_from: None }
    }
}

/// A training run with its data loaded.
pub struct Trainer {
    folder: PathBuf,
    state: Checkpoint,
    pool: Pool,
    threads: ThreadPool,
    crew: Crew,
}

/// What the threads work with.
struct Crew {
    isa: Isa,
    objective: Objective,
    weights: Weights,
    passes: Vec<Pass>,
}

impl Trainer {
    /// Begins a run, or continues the one in the session's folder, and loads its data. `report`
    /// hears how many of the shards' positions have been read.
    ///
    /// A run that is continued ignores shards that it did not begin with, so self-play may go on
    /// adding to the same folders.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, a shard cannot be read, no position passes the filter, the
    /// result head has a share but no result to learn from, or the folder holds a checkpoint that
    /// is damaged or has other settings, shards or weights to start from.
    pub fn open(
        settings: &Settings,
        mut shards: ShardSet,
        session: Session,
        report: &mut dyn FnMut(u64),
    ) -> Result<Self, TrainError> {
        settings.check()?;
        let Session { folder, threads, isa, start_from } = session;
        check("threads", threads.get(), 1..=1024)?;
        let path = folder.join(CHECKPOINT);
        let state = match Checkpoint::load(&path) {
            Ok(state) => {
                let known: HashSet<_> = state.shards.iter().collect();
                shards.retain(|header| known.contains(&header.fingerprint()));
                match difference(&state, settings, &shards, start_from.as_ref()) {
                    Some(difference) => return Err(TrainError::OtherRun { path, difference }),
                    None => state,
                }
            }
            Err(CheckpointError::Io(cause)) if cause.kind() == io::ErrorKind::NotFound => {
                let network = folder.join(NETWORK);
                if network.exists() {
                    tabiya_nnue::Network::load(network).map_err(TrainError::Occupied)?;
                }
                first_state(settings, &shards, start_from)?
            }
            Err(cause) => return Err(TrainError::Checkpoint { path, cause }),
        };

        fs::create_dir_all(&folder).map_err(TrainError::io(&folder))?;
        let pool = Pool::load(&shards, settings, &folder, report)?;
        if pool.positions() == 0 {
            return Err(TrainError::NoPositions);
        }
        if settings.result_share > 0.0 && !pool.has_results {
            return Err(TrainError::NoResults);
        }
        let crew = Crew {
            isa,
            objective: Objective { scale: settings.scale, result_weight: settings.result_weight },
            weights: state.optimiser.weights(),
            passes: (0..threads.get()).map(|_| Pass::new(settings.width)).collect(),
        };
        let threads = ThreadPoolBuilder::new().num_threads(threads.get()).build();
        let threads = threads.map_err(|cause| TrainError::Threads(cause.to_string()))?;
        Ok(Self { folder, state, pool, threads, crew })
    }

    /// How many positions an epoch trains on.
    pub fn training_positions(&self) -> u64 {
        self.pool.positions()
    }

    /// How many positions are held out for validation.
    pub fn validation_positions(&self) -> u64 {
        self.pool.validation.len() as u64
    }

    /// The state after the last finished epoch.
    pub fn checkpoint(&self) -> &Checkpoint {
        &self.state
    }

    /// Trains one more epoch and saves the run's files, or returns `None` if all are done. `report`
    /// hears the size of each batch.
    ///
    /// # Errors
    ///
    /// If the run's files cannot be written, or its scratch files read. To try again, open the run
    /// anew.
    pub fn next_epoch(
        &mut self,
        report: &mut (dyn FnMut(usize) + Send),
    ) -> Result<Option<Epoch>, TrainError> {
        let Self { folder, state, pool, threads, crew } = self;
        let Checkpoint { settings, history, optimiser, .. } = state;
        let done = history.len() as u32;
        if done >= settings.epochs {
            return Ok(None);
        }

        let batches = pool.batches(settings.batch);
        let mut number = batches * u64::from(done);
        let mut errors = Errors::default();
        let mut random = random::stream(&[settings.seed, u64::from(done) + 1]);
        let learn = |samples: &[Sample], batch: &[u32]| {
            number += 1;
            errors += crew.share(batch, |&index| samples[index as usize], true);
            let step = Step {
                number,
                rate: settings.rate_at(number, batches * u64::from(settings.epochs)),
                weight_decay: settings.weight_decay,
                positions: batch.len(),
                factorise: settings.factorise,
            };
            optimiser.step(crew.isa, step, &mut crew.passes, &mut crew.weights);
            report(batch.len());
        };
        (threads.install(|| pool.epoch(settings.batch, &mut random, learn)))
            .map_err(TrainError::io(folder))?;

        let mut held_out = Errors::default();
        for batch in pool.validation.chunks(settings.batch) {
            held_out += threads.install(|| crew.share(batch, |&sample| sample, false));
        }
        let validation = (held_out.positions > 0).then(|| mean(held_out));
        let epoch = Epoch { number: done + 1, training: mean(errors), validation };
        history.push(epoch);
        self.save()?;
        Ok(Some(epoch))
    }

    /// The checkpoint goes last: an epoch that it records always has its network on disk.
    fn save(&self) -> Result<(), TrainError> {
        let write = |name: &str, bytes: &[u8]| {
            let path = self.folder.join(name);
            replace_file(&path, |file| file.write_all(bytes)).map_err(TrainError::io(&path))
        };
        write(NETWORK, &Network::quantise(&self.state.float_network())?.to_bytes())?;
        let curve = plot::loss_curve(&self.state.history).map_err(TrainError::io(&self.folder))?;
        write(LOSS_CURVE, curve.as_bytes())?;
        let path = self.folder.join(CHECKPOINT);
        self.state.save(&path).map_err(TrainError::io(&path))
    }
}

impl fmt::Debug for Trainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trainer").field("folder", &self.folder).finish_non_exhaustive()
    }
}

impl Crew {
    /// Gives each pass a fixed slice of the batch, so that scheduling cannot change any sum.
    fn share<T: Sync>(
        &mut self,
        batch: &[T],
        sample: impl Fn(&T) -> Sample + Sync,
        learn: bool,
    ) -> Errors {
        let slices = batch.par_chunks(batch.len().div_ceil(self.passes.len()));
        let parts: Vec<Errors> = (self.passes.par_iter_mut().zip(slices))
            .map(|(pass, slice)| {
                pass.load(slice.iter().map(&sample));
                pass.run(self.isa, &self.weights, self.objective, learn)
            })
            .collect();
        let mut errors = Errors::default();
        for part in parts {
            errors += part;
        }
        errors
    }
}

fn fingerprints(shards: &ShardSet) -> Vec<u64> {
    shards.headers().map(Header::fingerprint).collect()
}

/// Says in words why `state` is not from the run that is asked for.
fn difference(
    state: &Checkpoint,
    settings: &Settings,
    shards: &ShardSet,
    start_from: Option<&Start>,
) -> Option<String> {
    if start_from.is_some_and(|start| Some(start.checksum()) != state.start) {
        return Some("other weights to start from".to_owned());
    }
    let other_data = fingerprints(shards) != state.shards;
    state.settings.difference(settings).or(other_data.then(|| "other shards".to_owned()))
}

fn first_state(
    settings: &Settings,
    shards: &ShardSet,
    start_from: Option<Start>,
) -> Result<Checkpoint, TrainError> {
    let fresh = Weights::random(settings.width, &mut random::stream(&[settings.seed, 0]));
    let start = start_from.as_ref().map(Start::checksum);
    let parameters = match start_from {
        Some(start) if start.width() <= settings.width => fresh.continuing(&start.parameters),
        Some(start) => {
            let expected = format!("at least {}, as in the weights to start from", start.width());
            let value = settings.width.to_string();
            return Err(crate::SettingError { name: "width", value, expected }.into());
        }
        None => fresh,
    };
    Ok(Checkpoint {
        settings: settings.clone(),
        shards: fingerprints(shards),
        history: Vec::new(),
        optimiser: Optimiser::new(parameters),
        start,
    })
}

fn mean(errors: Errors) -> Loss {
    Loss {
        score: errors.score / errors.positions as f64,
        result: (errors.with_result > 0).then(|| errors.result / errors.with_result as f64),
    }
}
