//! The positions of a run: filtered, split for validation, and shuffled for each epoch.

use std::io;
use std::path::Path;

use super::error::TrainError;
use super::settings::Settings;
use super::td_lambda;
use crate::filter::HoldOut;
use crate::interrupt::Interrupt;
use crate::random::Random;
use crate::sample::Sample;
use crate::shard::ShardSet;
use crate::shuffle::{BYTES_PER_POSITION, ShuffleBuckets};

/// More would barely sharpen the validation loss.
const MAX_VALIDATION: usize = 500_000;

pub(super) struct Pool {
    training: ShuffleBuckets,
    pub(super) validation: Vec<Sample>,
    /// How many training positions have a game's result.
    pub(super) with_result: u64,
}

/// How many training positions a run holds without using the disk.
pub(crate) fn positions_in_memory(settings: &Settings) -> usize {
    (settings.memory_megabytes << 20) / BYTES_PER_POSITION - validation_room(settings)
}

fn validation_room(settings: &Settings) -> usize {
    ((settings.memory_megabytes << 20) / BYTES_PER_POSITION / 8).min(MAX_VALIDATION)
}

impl Pool {
    /// Filters `shards`, using a scratch file in `folder` if need be. `report` hears how many scored
    /// positions have been read.
    pub(super) fn load(
        shards: &ShardSet,
        settings: &Settings,
        folder: &Path,
        interrupt: &Interrupt,
        report: &mut dyn FnMut(u64),
    ) -> Result<Self, TrainError> {
        let scratch_error = TrainError::io(folder);
        let training =
            ShuffleBuckets::new(shards.positions(), positions_in_memory(settings), folder);
        let training = training.map_err(&scratch_error)?;
        let mut pool = Self { training, validation: Vec::new(), with_result: 0 };

        let mut hold_out = HoldOut::new(settings.validation_percent);
        let mut read = 0;
        for record in shards.records() {
            interrupt.check().map_err(|_| TrainError::Interrupted)?;
            let record = record?;
            let samples = td_lambda::samples(&record, settings.td_lambda, settings.scale);
            if hold_out.takes(&record) {
                let free = validation_room(settings) - pool.validation.len();
                pool.validation.extend(samples.take(free));
            } else {
                for sample in samples {
                    pool.with_result += u64::from(sample.result().is_some());
                    pool.training.push(sample).map_err(&scratch_error)?;
                }
            }
            read += record.scored() as u64;
            report(read);
        }
        pool.training.flush().map_err(&scratch_error)?;
        Ok(pool)
    }

    /// How many positions there are to train on.
    pub(super) fn positions(&self) -> u64 {
        self.training.positions()
    }

    /// How many batches [`Pool::epoch`] makes.
    pub(super) fn batches(&self, batch: usize) -> u64 {
        self.training.sizes().map(|size| size.div_ceil(batch) as u64).sum()
    }

    /// Visits every position once, in batches of at most `batch` indices into a slice of samples.
    pub(super) fn epoch(
        &mut self,
        batch: usize,
        random: &mut Random,
        mut visit: impl FnMut(&[Sample], &[u32]) -> io::Result<()>,
    ) -> io::Result<()> {
        self.training.visit(random, |samples, order| {
            // Equal batches, since a last one of a few positions would be a step in the dark.
            let batches = order.len().div_ceil(batch) as u64;
            let edge = |index: u64| (index * order.len() as u64 / batches) as usize;
            (0..batches).try_for_each(|index| visit(samples, &order[edge(index)..edge(index + 1)]))
        })
    }
}
