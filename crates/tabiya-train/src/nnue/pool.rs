//! The training positions, shuffled globally within a memory limit.
//!
//! Data that does not fit is dealt, one position at a time, into piles on disk that do. Each pile
//! is then an even sample of all the data, so shuffling within piles mixes as well as shuffling
//! everything at once.

use std::fs::{File, OpenOptions};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use rand::seq::SliceRandom;
use tempfile::TempDir;

use super::{Settings, TrainError, hindsight};
use crate::filter::HoldOut;
use crate::random::Random;
use crate::sample::Sample;
use crate::shard::ShardSet;

/// A sample and its place in the shuffled order.
const BYTES_A_POSITION: usize = size_of::<Sample>() + size_of::<u32>();
/// More would barely sharpen the validation loss.
const MAX_VALIDATION: usize = 500_000;

pub(super) struct Pool {
    /// Every training position if they fit, and otherwise the pile in use.
    samples: Vec<Sample>,
    order: Vec<u32>,
    pile_sizes: Vec<usize>,
    scratch: Option<TempDir>,
    pub(super) validation: Vec<Sample>,
    /// Whether any training position has a game's result.
    pub(super) has_results: bool,
}

impl Pool {
    /// Filters `shards`, using scratch files in `folder` if need be. `report` hears how many scored
    /// positions have been read.
    pub(super) fn load(
        shards: &ShardSet,
        settings: &Settings,
        folder: &Path,
        report: &mut dyn FnMut(u64),
    ) -> Result<Self, TrainError> {
        let room = (settings.memory_megabytes << 20) / BYTES_A_POSITION;
        let validation_room = (room / 8).min(MAX_VALIDATION);
        let room = room - validation_room;
        let piles = shards.positions().div_ceil(room as u64).max(1) as usize;
        let scratch_error = TrainError::io(folder);
        let scratch = (piles > 1).then(|| TempDir::with_prefix_in("piles-", folder));
        let mut pool = Self {
            samples: Vec::new(),
            order: Vec::new(),
            pile_sizes: vec![0; piles],
            scratch: scratch.transpose().map_err(&scratch_error)?,
            validation: Vec::new(),
            has_results: false,
        };

        let held = shards.positions().min(room as u64) as usize;
        (pool.samples.try_reserve_exact(held).and_then(|()| pool.order.try_reserve_exact(held)))
            .map_err(|_| TrainError::Memory((held * BYTES_A_POSITION).div_ceil(1 << 20)))?;

        let mut hold_out = HoldOut::new(settings.validation_percent);
        let mut read = 0;
        for record in shards.records() {
            let record = record?;
            let samples = hindsight::samples(&record, settings.hindsight, settings.scale);
            if hold_out.takes(&record) {
                let free = validation_room - pool.validation.len();
                pool.validation.extend(samples.take(free));
            } else {
                for sample in samples {
                    if pool.samples.len() == room {
                        pool.deal().map_err(&scratch_error)?;
                    }
                    pool.has_results |= sample.result().is_some();
                    pool.samples.push(sample);
                }
            }
            read += record.scored() as u64;
            report(read);
        }
        pool.deal().map_err(&scratch_error)?;
        Ok(pool)
    }

    fn pile_path(&self, pile: usize) -> Option<PathBuf> {
        self.scratch.as_ref().map(|folder| folder.path().join(pile.to_string()))
    }

    /// Moves the samples in memory to the piles on disk, if there are any.
    fn deal(&mut self) -> io::Result<()> {
        let piles = self.pile_sizes.len();
        let dealt = self.positions() as usize;
        for offset in 0..piles {
            let pile = (dealt + offset) % piles;
            let Some(path) = self.pile_path(pile) else {
                self.pile_sizes[pile] = self.samples.len();
                return Ok(());
            };
            let file = OpenOptions::new().create(true).append(true).open(path)?;
            let mut file = io::BufWriter::new(file);
            for sample in self.samples.iter().skip(offset).step_by(piles) {
                file.write_all(&sample.0)?;
                self.pile_sizes[pile] += 1;
            }
            file.flush()?;
        }
        self.samples.clear();
        Ok(())
    }

    /// How many positions there are to train on.
    pub(super) fn positions(&self) -> u64 {
        self.pile_sizes.iter().map(|&size| size as u64).sum()
    }

    /// How many batches [`Pool::epoch`] makes.
    pub(super) fn batches(&self, batch: usize) -> u64 {
        self.pile_sizes.iter().map(|size| size.div_ceil(batch) as u64).sum()
    }

    /// Visits every position once, in batches of at most `batch` indices into a slice of samples.
    /// The order depends on `random` alone and not on earlier epochs, so a resumed run repeats it.
    pub(super) fn epoch(
        &mut self,
        batch: usize,
        random: &mut Random,
        mut visit: impl FnMut(&[Sample], &[u32]),
    ) -> io::Result<()> {
        let mut piles: Vec<usize> = (0..self.pile_sizes.len()).collect();
        piles.shuffle(random);
        for pile in piles {
            let size = self.pile_sizes[pile];
            if let Some(path) = self.pile_path(pile) {
                let mut file = BufReader::new(File::open(path)?);
                self.samples.resize(size, Sample::default());
                self.samples.iter_mut().try_for_each(|sample| file.read_exact(&mut sample.0))?;
            }
            self.order.clear();
            self.order.extend(0..size as u32);
            self.order.shuffle(random);
            // Equal batches, since a last one of a few positions would be a step in the dark.
            let batches = size.div_ceil(batch) as u64;
            let edge = |index: u64| (index * size as u64 / batches) as usize;
            for index in 0..batches {
                visit(&self.samples, &self.order[edge(index)..edge(index + 1)]);
            }
        }
        Ok(())
    }
}
