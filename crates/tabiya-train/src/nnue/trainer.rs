//! A training run: its data, its epochs and its files.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::{fmt, io};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tabiya_board::cpu::Isa;

use super::checkpoint::Checkpoint;
use super::epoch::{Epoch, Loss};
use super::error::TrainError;
use super::folder::{CHECKPOINT, Folder};
use super::optimiser::{Optimiser, Step, folded};
use super::pass::{Errors, Objective, Pass};
use super::pool::Pool;
use super::settings::Settings;
use super::start::Start;
use super::weights::Weights;
use crate::interrupt::Interrupt;
use crate::random;
use crate::sample::Sample;
use crate::setting::{check, setters};
use crate::shard::{Header, ShardSet};

/// The result head's share of the score in a run from random weights.
const RESULT_SHARE: f32 = 0.15;
/// By default that head has a share only if one position in this many has a result to train it.
const POSITIONS_PER_RESULT: u64 = 4;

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
    /// Weights for a new run to begin from, in place of random ones. The run needs at least their
    /// width and buckets, which [`Start::inherit`] gives it.
    pub start_from: Option<Start>,
    /// Whether to begin anew, and replace the folder's files, if they are not from the same run on
    /// the same shards.
    pub force: bool,
    /// Ends the run with [`TrainError::Interrupted`]. Its finished epochs are saved.
    pub interrupt: Interrupt,
}

impl Session {
    /// One thread and the best instructions that the processor has, from random weights.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let (threads, isa) = (NonZeroUsize::MIN, Isa::detect());
        Self {
            folder: folder.into(),
            threads,
            isa,
            start_from: None,
            force: false,
            interrupt: Interrupt::default(),
        }
    }

    setters! {
        with_threads(threads: NonZeroUsize),
        with_isa(isa: Isa),
        with_start_from(start_from: Option<Start>),
        with_force(force: bool),
        with_interrupt(interrupt: Interrupt),
    }
}

/// A training run with its data loaded.
pub struct Trainer {
    folder: Folder,
    interrupt: Interrupt,
    added_shards: usize,
    state: Checkpoint,
    pool: Pool,
    threads: ThreadPool,
    workers: Workers,
}

/// What the threads work with.
struct Workers {
    isa: Isa,
    objective: Objective,
    weights: Weights,
    passes: Vec<Pass>,
}

impl Trainer {
    /// Begins a run, or continues the one in the session's folder, and loads its data. `report`
    /// hears how many of the shards' positions have been read.
    ///
    /// An unfinished run goes on with the shards that it began with, so self-play may keep adding to
    /// the same folders; [`added_shards`](Self::added_shards) counts the others.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, a shard cannot be read, no position passes the filter, or the
    /// result head is given a share but no result to learn from. Unless the session is forced, also
    /// if the folder holds files of anything but this run, or a finished run that lacks some shards.
    pub fn open(
        settings: &Settings,
        mut shards: ShardSet,
        session: Session,
        report: &mut dyn FnMut(u64),
    ) -> Result<Self, TrainError> {
        let Session { folder, threads, isa, start_from, force, interrupt } = session;
        // A start's last neurons would be meaningless without their threat inputs.
        let inherits_threats = start_from.as_ref().is_some_and(Start::has_threats);
        let settings = &settings.clone().with_threats(settings.has_threats || inherits_threats);
        settings.check()?;
        check("threads", threads.get(), 1..=1024)?;
        let (folder, start) = (Folder { path: folder, force }, start_from.as_ref());
        let offered = shards.headers().len();
        let mut state = if let Some(state) = resumable(&folder, settings, &mut shards, start)? {
            folder.resume(&state)?;
            state
        } else {
            let state = first_state(settings, &shards, start)?;
            folder.claim()?;
            state
        };

        let pool = Pool::load(&shards, settings, &folder.path, &interrupt, report)?;
        if pool.positions() == 0 {
            return Err(TrainError::NoPositions);
        }
        let trains_results = settings.result_weight > 0.0
            && pool.with_result * POSITIONS_PER_RESULT >= pool.positions();
        let usual = start.map_or(RESULT_SHARE, |start| start.result_share);
        let share =
            state.settings.result_share.get_or_insert(if trains_results { usual } else { 0.0 });
        if *share > 0.0 && pool.with_result == 0 {
            return Err(TrainError::NoResults);
        }
        let workers = Workers {
            isa,
            objective: Objective { scale: settings.scale, result_weight: settings.result_weight },
            weights: folded(&state.optimiser.parameters),
            passes: (0..threads.get()).map(|_| Pass::new(settings.shape())).collect(),
        };
        let threads = ThreadPoolBuilder::new().num_threads(threads.get()).build();
        let threads = threads.map_err(|cause| TrainError::Threads(cause.to_string()))?;
        let added_shards = offered - shards.headers().len();
        Ok(Self { folder, interrupt, added_shards, state, pool, threads, workers })
    }

    /// How many of the shards are left out, because the run began without them.
    pub fn added_shards(&self) -> usize {
        self.added_shards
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
    /// If the run is interrupted, its files cannot be written, or its scratch file read. To try
    /// again, open the run anew.
    pub fn next_epoch(
        &mut self,
        report: &mut (dyn FnMut(usize) + Send),
    ) -> Result<Option<Epoch>, TrainError> {
        let Self { folder, interrupt, state, pool, threads, workers, .. } = self;
        let Checkpoint { settings, history, optimiser, .. } = state;
        let done = history.len() as u32;
        if done >= settings.epochs {
            return Ok(None);
        }

        let before = optimiser.parameters.clone();
        let batches = pool.batches(settings.batch);
        let mut number = batches * u64::from(done);
        let mut errors = Errors::default();
        let mut random = random::stream(&[settings.seed, u64::from(done) + 1]);
        let learn = |samples: &[Sample], batch: &[u32]| {
            number += 1;
            errors += workers.share(batch, |&index| samples[index as usize], true);
            let step = Step {
                number,
                rate: settings.rate_at(number, batches * u64::from(settings.epochs)),
                threat_boost: settings.threat_boost,
                weight_decay: settings.weight_decay,
                positions: batch.len(),
                factorise: settings.factorise,
            };
            optimiser.step(workers.isa, step, &mut workers.passes, &mut workers.weights);
            report(batch.len());
            interrupt.check().map_err(io::Error::other)
        };
        let outcome = threads.install(|| pool.epoch(settings.batch, &mut random, learn));
        interrupt.check().map_err(|_| TrainError::Interrupted)?;
        outcome.map_err(TrainError::io(&folder.path))?;

        let mut held_out = Errors::default();
        for batch in pool.validation.chunks(settings.batch) {
            held_out += threads.install(|| workers.share(batch, |&sample| sample, false));
        }
        let validation = (held_out.positions > 0).then(|| mean(held_out));
        let epoch = Epoch { number: done + 1, training: mean(errors), validation };
        state.record(epoch, before);
        folder.save(state)?;
        Ok(Some(epoch))
    }
}

impl fmt::Debug for Trainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trainer").field("folder", &self.folder.path).finish_non_exhaustive()
    }
}

impl Workers {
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

/// The folder's checkpoint, if the run goes on from it. `shards` is then cut to those of that run.
fn resumable(
    folder: &Folder,
    settings: &Settings,
    shards: &mut ShardSet,
    start_from: Option<&Start>,
) -> Result<Option<Checkpoint>, TrainError> {
    let Some(state) = folder.checkpoint()? else { return Ok(None) };
    if folder.force {
        let is_same = difference(&state, settings, shards, start_from).is_none();
        return Ok(is_same.then_some(state));
    }
    let (path, offered) = (folder.path.join(CHECKPOINT), shards.headers().len());
    let known: HashSet<_> = state.shards.iter().collect();
    shards.retain(|header| known.contains(&header.fingerprint()));
    let added = offered - shards.headers().len();
    if let Some(difference) = difference(&state, settings, shards, start_from) {
        Err(TrainError::OtherRun { path, difference })
    } else if added > 0 && state.history.len() >= settings.epochs as usize {
        Err(TrainError::AddedShards { path, added })
    } else {
        Ok(Some(state))
    }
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
    start_from: Option<&Start>,
) -> Result<Checkpoint, TrainError> {
    let fresh = Weights::random(settings.shape(), &mut random::stream(&[settings.seed, 0]));
    let start = start_from.map(Start::checksum);
    let parameters = match start_from {
        Some(start) => fresh.continuing(&start.parameters_for(settings)?),
        None => fresh,
    };
    Ok(Checkpoint {
        settings: settings.clone(),
        shards: fingerprints(shards),
        history: Vec::new(),
        optimiser: Optimiser::new(parameters),
        start,
        best: None,
        replaced_network: None,
    })
}

fn mean(errors: Errors) -> Loss {
    Loss {
        score: errors.score / errors.positions as f64,
        result: (errors.with_result > 0).then(|| errors.result / errors.with_result as f64),
    }
}
