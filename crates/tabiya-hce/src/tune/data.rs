//! Positions reduced to what the tuner needs of them.

use tabiya_board::Position;

use super::settings::{Settings, TuneError};
use crate::{Coefficients, Weights};

pub(super) const BLOCK_POSITIONS: usize = 256;

/// What became of the positions given to [`tune`](super::tune).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Intake {
    /// Positions trained on.
    pub training: usize,
    /// Positions held out.
    pub held_out: usize,
    /// Positions skipped for being in check or a basic mate.
    pub skipped: usize,
    /// The memory that the training and held-out positions take.
    pub bytes: usize,
    /// Whether [`Settings::memory`] ran out, so that the rest of the input went unused.
    pub is_memory_full: bool,
}

/// A weight's index in the low bits, and a small signed count above it.
#[derive(Clone, Copy)]
pub(super) struct Entry(i16);

impl Entry {
    const INDEX_BITS: u32 = 10;
    const MAX_COUNT: i32 = (i16::MAX >> Self::INDEX_BITS) as i32;

    pub(super) fn index(self) -> usize {
        self.0 as usize & ((1 << Self::INDEX_BITS) - 1)
    }

    pub(super) fn count(self) -> f32 {
        f32::from(self.0 >> Self::INDEX_BITS)
    }
}

const _: () = assert!(Weights::COUNT <= 1 << Entry::INDEX_BITS);

pub(super) struct Sample {
    pub(super) target: f32,
    pub(super) phase: f32,
    pub(super) scale_ahead: f32,
    pub(super) scale_behind: f32,
    entries: u32,
}

/// A run of consecutive positions. Small blocks never need one large, doubling allocation.
#[derive(Default)]
pub(super) struct Block {
    samples: Vec<Sample>,
    entries: Vec<Entry>,
}

impl Block {
    pub(super) fn push(&mut self, coefficients: &Coefficients, target: f32) {
        let before = self.entries.len();
        for &(index, mut count) in &coefficients.counts {
            // The rare count that does not fit one entry is spread over several.
            while count != 0 {
                let part = count.clamp(-Entry::MAX_COUNT, Entry::MAX_COUNT);
                self.entries.push(Entry((part as i16) << Entry::INDEX_BITS | index as i16));
                count -= part;
            }
        }
        let &Coefficients { phase, scale_ahead, scale_behind, .. } = coefficients;
        let entries = (self.entries.len() - before) as u32;
        self.samples.push(Sample { target, phase, scale_ahead, scale_behind, entries });
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&Sample, &[Entry])> {
        let mut rest = self.entries.as_slice();
        self.samples.iter().map(move |sample| {
            let entries;
            (entries, rest) = rest.split_at(sample.entries as usize);
            (sample, entries)
        })
    }
}

#[derive(Default)]
pub(super) struct Data {
    pub(super) training: Vec<Block>,
    pub(super) held_out: Vec<Block>,
    pub(super) intake: Intake,
}

impl Data {
    pub(super) fn read(
        examples: impl IntoIterator<Item = (Position, f32)>,
        settings: &Settings,
    ) -> Result<Self, TuneError> {
        let mut data = Self::default();
        let mut block = Block::default();
        for ((position, target), number) in examples.into_iter().zip(1..) {
            if !(0.0..=1.0).contains(&target) {
                return Err(TuneError::Target { number, target });
            }
            let coefficients = Coefficients::of(&position);
            if position.in_check() || coefficients.is_basic_mate {
                data.intake.skipped += 1;
                continue;
            }
            block.push(&coefficients, target);
            if block.samples.len() == BLOCK_POSITIONS {
                data.keep(std::mem::take(&mut block), settings);
                if data.intake.is_memory_full {
                    break;
                }
            }
        }
        if !block.samples.is_empty() {
            data.keep(block, settings);
        }

        match data.intake {
            Intake { training: 1.., .. } => Ok(data),
            Intake { is_memory_full: true, .. } => Err(TuneError::Memory(settings.memory)),
            Intake { skipped, .. } => Err(TuneError::NoPositions { skipped }),
        }
    }

    fn keep(&mut self, mut block: Block, settings: &Settings) {
        block.samples.shrink_to_fit();
        block.entries.shrink_to_fit();
        let bytes =
            size_of::<Block>() + size_of_val(&*block.samples) + size_of_val(&*block.entries);
        if bytes > settings.memory - self.intake.bytes {
            self.intake.is_memory_full = true;
            return;
        }
        self.intake.bytes += bytes;

        let blocks = self.training.len() + self.held_out.len() + 1;
        if self.held_out.len() < (blocks as f32 * settings.held_out) as usize {
            self.intake.held_out += block.samples.len();
            self.held_out.push(block);
        } else {
            self.intake.training += block.samples.len();
            self.training.push(block);
        }
    }
}
