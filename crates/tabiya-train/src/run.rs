//! Making a job's shards in a folder: on several threads, and only those that are missing.

use std::collections::HashSet;
use std::error::Error;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, iter};

use crate::interrupt::Interrupt;
use crate::setting::{SettingError, setters};
use crate::shard::{EXTENSION, FormatError, Header, Job, Record, Shard, ShardError};
use crate::threads;

/// Where and on how many threads to make which shards. None of this changes a shard's bytes.
///
/// ```
/// use std::num::NonZeroUsize;
/// use tabiya_train::Run;
///
/// let run = Run::new("games", 100..200).with_threads(NonZeroUsize::new(4).unwrap());
/// assert!(run.path(123).ends_with("00000123.shard"));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The folder that receives the shards. It is made if need be.
    pub folder: PathBuf,
    /// The numbers of the shards to make.
    pub shards: Range<u64>,
    /// How many shards are made at once.
    pub threads: NonZeroUsize,
    /// Ends the run early. The finished shards stay, and those in hand are dropped.
    pub interrupt: Interrupt,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Shards that an earlier run had finished.
    pub skipped: u64,
    /// Shards written by this run.
    pub written: u64,
    /// Scored positions in the shards written.
    pub positions: u64,
}

/// Why a run stopped. The shards that it had finished remain valid.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// A shard could not be read or written.
    #[error(transparent)]
    Shard(#[from] ShardError),
    /// The folder holds a shard of another job.
    #[error("{} was made with {difference}; use another folder", path.display())]
    OtherJob {
        /// That shard.
        path: PathBuf,
        /// The first setting that differs.
        difference: String,
    },
    /// The search, or the program that was to label, could not be started.
    #[error("{0}")]
    Teacher(Box<dyn Error + Send + Sync>),
    /// The games or labels of a shard could not be made.
    #[error("shard {number}: {cause}")]
    Work {
        /// The shard's number.
        number: u64,
        /// What went wrong.
        cause: Box<dyn Error + Send + Sync>,
    },
}

/// Whatever stops a search or a teacher.
pub(crate) type Failure = Box<dyn Error + Send + Sync>;

/// The records of one shard, or why there are none.
pub(crate) type Made = Result<Vec<Record>, Failure>;

impl Run {
    /// A run on one thread.
    pub fn new(folder: impl Into<PathBuf>, shards: Range<u64>) -> Self {
        Self {
            folder: folder.into(),
            shards,
            threads: NonZeroUsize::MIN,
            interrupt: Interrupt::default(),
        }
    }

    setters! {
        with_threads(threads: NonZeroUsize),
        with_interrupt(interrupt: Interrupt),
    }

    /// The file of shard `number`.
    pub fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number:08}.{EXTENSION}"))
    }

    /// Writes what `make` returns for each missing shard.
    pub(crate) fn execute(
        &self,
        job: &Job,
        make: &(dyn Fn(u64) -> Made + Sync),
        report: &(dyn Fn(Progress) + Sync),
    ) -> Result<Progress, RunError> {
        let finished = self.finished(job)?;
        let progress = Progress { skipped: finished.len() as u64, ..Progress::default() };
        report(progress);

        let state = Mutex::new((self.shards.clone(), progress));
        let lock = || state.lock().unwrap_or_else(PoisonError::into_inner);
        let write = |number| -> Result<(), RunError> {
            let records = match make(number) {
                // Ctrl-C also ends a teacher's process, so any failure may be its doing.
                Err(_) if self.interrupt.is_requested() => return Ok(()),
                outcome => outcome.map_err(|cause| RunError::Work { number, cause })?,
            };
            let path = self.path(number);
            let shard = Shard::new(job.clone(), number, &records).map_err(|e| e.at(&path))?;
            shard.save(&path)?;
            let progress = &mut lock().1;
            progress.written += 1;
            progress.positions += u64::from(shard.header().positions);
            report(*progress);
            Ok(())
        };
        let work = || {
            iter::from_fn(|| lock().0.find(|number| !finished.contains(number)))
                .take_while(|_| !self.interrupt.is_requested())
                .try_for_each(write)
                // The other threads finish the shard in hand and then find nothing left.
                .inspect_err(|_| lock().0 = 0..0)
        };
        let count = self.shards.clone().take(self.threads.get()).count();
        let outcomes =
            threads::run(count, &work).map_err(|e| FormatError::from(e).at(&self.folder));
        outcomes?.into_iter().collect::<Result<(), _>>()?;
        Ok(lock().1)
    }

    /// Checks that the folder holds only shards of `job`, and lists those of ours that are whole.
    fn finished(&self, job: &Job) -> Result<HashSet<u64>, RunError> {
        let mut finished = HashSet::new();
        for path in list(&self.folder).map_err(|cause| cause.at(&self.folder))? {
            let header = match Header::load(&path) {
                // A training loop deletes old shards while other machines play into its folder.
                Err(_) if !path.exists() && !path.is_symlink() => continue,
                header => header?,
            };
            if let Some(difference) = header.job.difference(job) {
                return Err(RunError::OtherJob { path, difference });
            }
            if path != self.path(header.number) {
                let difference = format!("number {}, which is not its name", header.number);
                return Err(RunError::OtherJob { path, difference });
            }
            if self.shards.contains(&header.number) {
                Shard::load(&path)?;
                finished.insert(header.number);
            }
        }
        Ok(finished)
    }
}

fn list(folder: &Path) -> Result<Vec<PathBuf>, FormatError> {
    fs::create_dir_all(folder)?;
    let entries = fs::read_dir(folder)?.map(|entry| entry.map(|entry| entry.path()));
    let mut paths = entries.collect::<Result<Vec<_>, _>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
    paths.sort();
    Ok(paths)
}
