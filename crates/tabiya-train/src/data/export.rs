//! Shards as bulletformat, for trainers that run on a graphics card.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::interrupt::Interrupt;
use crate::random;
use crate::sample::Sample;
use crate::setting::{check_memory, setters};
use crate::shard::ShardSet;
use crate::shuffle::{BYTES_PER_POSITION, ShuffleBuckets};

/// How to write shards as bulletformat's 32-byte records, shuffled.
///
/// ```
/// use tabiya_train::data::Export;
/// use tabiya_train::shard::ShardSet;
/// # use tabiya_train::{Player, Run, datagen};
/// # let folder = tempfile::tempdir()?;
/// # let (games, player) = (folder.path(), Player::hce(Default::default()));
/// # datagen::generate(&datagen::Settings::new(1).with_games(2), &player, &Run::new(games, 0..1), &|_| {})?;
///
/// let mut file = Vec::new();
/// let positions = Export::new(games).with_seed(7).write(&ShardSet::open(&[games])?, &mut file)?;
/// assert_eq!(file.len() as u64, 32 * positions);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The folder where positions that do not fit in memory wait, in a file without a name.
    pub scratch: PathBuf,
    /// The most memory that positions may take.
    pub memory_megabytes: usize,
    /// Seeds the shuffle.
    pub seed: u64,
    /// Ends the export with an error.
    pub interrupt: Interrupt,
}

impl Export {
    /// The default of [`memory_megabytes`](Self::memory_megabytes).
    pub const MEMORY_MEGABYTES: usize = 2048;

    /// An export that may use the folder `scratch`.
    pub fn new(scratch: impl Into<PathBuf>) -> Self {
        let (scratch, interrupt) = (scratch.into(), Interrupt::default());
        Self { scratch, memory_megabytes: Self::MEMORY_MEGABYTES, seed: 0, interrupt }
    }

    setters! {
        with_memory_megabytes(memory_megabytes: usize),
        with_seed(seed: u64),
        with_interrupt(interrupt: Interrupt),
    }

    /// Writes a record for each position that has a result and a
    /// [target](crate::shard::Labelled::target), and returns how many. Nothing is written until
    /// every shard has been read.
    ///
    /// # Errors
    ///
    /// If a shard cannot be read, with its [`ShardError`](crate::shard::ShardError) as the cause,
    /// there is no such position, a file cannot be written, or the export is interrupted.
    pub fn write(&self, shards: &ShardSet, output: &mut dyn Write) -> io::Result<u64> {
        check_memory(self.memory_megabytes).map_err(io::Error::other)?;
        let room = (self.memory_megabytes << 20) / BYTES_PER_POSITION;
        let mut buckets = ShuffleBuckets::new(shards.positions(), room, &self.scratch)?;
        for record in shards.records() {
            self.interrupt.check().map_err(io::Error::other)?;
            let record = record.map_err(io::Error::other)?;
            let labelled = record.labelled().filter(|labelled| labelled.result.is_some());
            labelled.filter_map(|one| Sample::new(&one)).try_for_each(|one| buckets.push(one))?;
        }
        buckets.flush()?;
        if buckets.positions() == 0 {
            let cause = "no quiet position has a game's result, which bulletformat needs";
            return Err(io::Error::other(cause));
        }
        buckets.visit(&mut random::stream(&[self.seed]), |samples, order| {
            order.chunks(1 << 16).try_for_each(|indices| {
                self.interrupt.check().map_err(io::Error::other)?;
                indices.iter().try_for_each(|&index| output.write_all(&samples[index as usize].0))
            })
        })?;
        Ok(buckets.positions())
    }
}
