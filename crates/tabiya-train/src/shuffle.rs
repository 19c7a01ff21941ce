//! Shuffling more positions than memory holds.
//!
//! Positions are dealt in turn into shuffle buckets on disk, each of which fits in memory. A bucket
//! is then an even sample of all the data, so shuffling within buckets mixes as well as shuffling
//! everything at once.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use rand::seq::SliceRandom;

use crate::random::Random;
use crate::sample::Sample;

/// A sample and its place in the shuffled order.
pub(crate) const BYTES_PER_POSITION: usize = size_of::<Sample>() + size_of::<u32>();

pub(crate) struct ShuffleBuckets {
    /// Every position if they fit, and otherwise those on their way to or from the disk.
    samples: Vec<Sample>,
    order: Vec<u32>,
    room: usize,
    /// It has no name, so not even a kill leaves it behind.
    scratch: Option<File>,
    /// For each bucket, where its parts start in the file and how many positions they hold.
    parts: Vec<Vec<(u64, usize)>>,
    dealt: u64,
}

impl ShuffleBuckets {
    /// Prepares for at most `positions`, of which `room` fit in memory. The rest go to `folder`.
    pub(crate) fn new(positions: u64, room: usize, folder: &Path) -> io::Result<Self> {
        let count = positions.div_ceil(room as u64).max(1) as usize;
        let (mut samples, mut order) = (Vec::new(), Vec::new());
        let held = positions.min(room as u64) as usize;
        samples.try_reserve_exact(held).and_then(|()| order.try_reserve_exact(held)).map_err(
            |_| {
                let megabytes = (held * BYTES_PER_POSITION).div_ceil(1 << 20);
                let text = format!("cannot allocate {megabytes} MB for positions; allow them less");
                io::Error::new(io::ErrorKind::OutOfMemory, text)
            },
        )?;
        let scratch = (count > 1).then(|| tempfile::tempfile_in(folder)).transpose()?;
        Ok(Self { samples, order, room, scratch, parts: vec![Vec::new(); count], dealt: 0 })
    }

    pub(crate) fn push(&mut self, sample: Sample) -> io::Result<()> {
        if self.samples.len() == self.room {
            self.flush()?;
        }
        self.samples.push(sample);
        Ok(())
    }

    /// Deals the samples in memory to the disk, if that is in use. Call it after the last push.
    pub(crate) fn flush(&mut self) -> io::Result<()> {
        let Some(file) = &self.scratch else { return Ok(()) };
        let (mut file, count) = (BufWriter::new(file), self.parts.len());
        let first = self.dealt as usize;
        for offset in 0..count {
            let mut part = self.samples.iter().skip(offset).step_by(count);
            let start = self.dealt * size_of::<Sample>() as u64;
            self.parts[(first + offset) % count].push((start, part.len()));
            self.dealt += part.len() as u64;
            part.try_for_each(|sample| file.write_all(&sample.0))?;
        }
        self.samples.clear();
        file.flush()
    }

    /// The positions in each bucket.
    pub(crate) fn sizes(&self) -> impl Iterator<Item = usize> {
        let in_memory = if self.scratch.is_some() { 0 } else { self.samples.len() };
        let size = move |parts: &Vec<(u64, usize)>| {
            in_memory + parts.iter().map(|&(_, length)| length).sum::<usize>()
        };
        self.parts.iter().map(size)
    }

    pub(crate) fn positions(&self) -> u64 {
        self.sizes().map(|size| size as u64).sum()
    }

    /// Visits each bucket's samples with a shuffled order of their indices. The order depends on
    /// `random` alone and not on earlier visits, so a resumed run repeats it.
    pub(crate) fn visit(
        &mut self,
        random: &mut Random,
        mut visit: impl FnMut(&[Sample], &[u32]) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut buckets: Vec<usize> = (0..self.parts.len()).collect();
        buckets.shuffle(random);
        for bucket in buckets {
            self.load(bucket)?;
            self.order.clear();
            self.order.extend(0..self.samples.len() as u32);
            self.order.shuffle(random);
            visit(&self.samples, &self.order)?;
        }
        Ok(())
    }

    fn load(&mut self, bucket: usize) -> io::Result<()> {
        let Some(file) = &self.scratch else { return Ok(()) };
        let mut file = BufReader::new(file);
        self.samples.clear();
        for &(start, length) in &self.parts[bucket] {
            file.seek(SeekFrom::Start(start))?;
            for _ in 0..length {
                let mut sample = Sample::default();
                file.read_exact(&mut sample.0)?;
                self.samples.push(sample);
            }
        }
        Ok(())
    }
}
