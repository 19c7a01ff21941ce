//! A table and its file.

use std::ops::Deref;
use std::path::{self, Path};
use std::time::Duration;
use std::{fs, mem};

use crate::backup::Backup;
use crate::edit::Edit;
use crate::entry::Record;
use crate::error::{Error, ErrorKind};
use crate::file::{Damage, TableFile};
use crate::folder::Folder;
use crate::scored_game::ScoredGame;
use crate::size;
use crate::statistics::Statistics;
use crate::table::Table;

/// The most records that are written under one lock, and that wait in memory for a full disk.
const BATCH: usize = 1 << 16;

/// A [`Table`] that lasts, in a file which any number of processes may read and write at once.
///
/// A change is in the file when the call that makes it returns. A kill or a full disk loses at
/// most the change being written, and damage loses only the records that it touches. Writing also
/// makes a folder beside the file, with `.work` added to its name.
///
/// ```
/// use tabiya_board::Position;
/// use tabiya_eval::Score;
/// use tabiya_experience::{Entry, Record, Store};
///
/// let (folder, start) = (tempfile::tempdir()?, Position::start());
/// let path = folder.path().join("my.experience");
/// let (mut writer, mut reader) = (Store::open(&path)?, Store::open(&path)?);
///
/// let entry = Entry::new(start.parse_san("d4")?, Score::cp(20), 24);
/// writer.merge(&[Record { key: start.key(), entry }])?;
/// reader.refresh()?;
/// assert_eq!(reader.table().moves(&start), [entry]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Store {
    pub(crate) file: TableFile,
    pub(crate) folder: Folder,
    is_writable: bool,
    /// How long to wait for another process's lock.
    pub(crate) lock_timeout: Duration,
    /// Changes that could not be written yet.
    unsaved: Vec<Record>,
    /// The size below which no compaction is tried, after one has failed.
    pub(crate) next_compaction: u64,
}

impl Store {
    /// The largest file that is opened. One is never let grow beyond half of this.
    pub const MAX_BYTES: u64 = size::MAX_BYTES;

    /// Reads the file at `path`. If there is none, the first change makes it.
    ///
    /// # Errors
    /// If the file cannot be read, is of another kind or is too large, or its folder is missing.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load(path.as_ref(), true).map_err(|kind| kind.at(path.as_ref()))
    }

    /// Reads the file at `path`, and never writes or locks anything.
    ///
    /// # Errors
    /// As [`open`](Self::open), and if there is no such file.
    pub fn open_read_only(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load(path.as_ref(), false).map_err(|kind| kind.at(path.as_ref()))
    }

    fn load(path: &Path, is_writable: bool) -> Result<Self, ErrorKind> {
        // Whatever link they come by, all processes must meet at one lock.
        let path = fs::canonicalize(path).or_else(|missing| {
            let path = path::absolute(path)?;
            let path = fs::read_link(&path).map_or(path.clone(), |link| path.with_file_name(link));
            match path.parent().zip(path.file_name()).filter(|_| is_writable) {
                Some((folder, name)) => Ok(fs::canonicalize(folder)?.join(name)),
                None => Err(missing),
            }
        })?;
        let mut store = Self {
            folder: Folder::beside(&path),
            file: TableFile::new(path),
            is_writable,
            lock_timeout: Duration::from_secs(30),
            unsaved: Vec::new(),
            next_compaction: 0,
        };
        store.file.catch_up()?;
        Ok(store)
    }

    /// The file's absolute path.
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// The records, as of the last change or [refresh](Self::refresh).
    pub fn table(&self) -> impl Deref<Target = Table> + '_ {
        self.file.shared.table()
    }

    /// The size of the file.
    pub fn bytes(&self) -> u64 {
        self.file.cursor.as_ref().map_or(0, |cursor| cursor.offset + cursor.rest)
    }

    /// What could not be read, including a record that was cut short. [`compact`](Self::compact)
    /// removes it.
    pub fn damage(&self) -> Option<Damage> {
        let mut damage = self.file.damage;
        if let Some(cursor) = &self.file.cursor {
            Damage::add(&mut damage, cursor.offset, cursor.rest);
        }
        damage
    }

    /// Counts the records, and measures the file.
    pub fn statistics(&self) -> Statistics {
        let damaged_bytes = self.damage().map_or(0, |damage| damage.bytes);
        Statistics { bytes: self.bytes(), damaged_bytes, ..self.table().statistics() }
    }

    /// Takes in what other processes have changed.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn refresh(&mut self) -> Result<(), Error> {
        self.file.refresh().map_err(|kind| kind.at(self.path()))
    }

    /// Adds `records`, and returns how many changed the table. Where a move is known already, the
    /// deeper search stands, with the value that rests on more games.
    ///
    /// # Errors
    /// If the file cannot be written. Some of the records may have been.
    pub fn merge(&mut self, records: &[Record]) -> Result<usize, Error> {
        records.chunks(BATCH).try_fold(0, |changed, batch| {
            self.edit(|edit| changed + batch.iter().filter(|&&record| edit.merge(record)).count())
        })
    }

    /// Like [`merge`](Self::merge), for all of another table. The games that were backed up into
    /// that one then count as backed up here.
    ///
    /// # Errors
    /// As [`merge`](Self::merge).
    pub fn merge_table(&mut self, other: &Table) -> Result<usize, Error> {
        let changed = self.merge(other.records())?;
        self.merge(&other.game_markers().collect::<Vec<_>>())?;
        Ok(changed)
    }

    /// Adds the scores of `game`, and returns how many there were to store. With `backup` the game
    /// is also backed up, unless it has been before.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn add_game(&mut self, game: &ScoredGame, backup: Option<Backup>) -> Result<usize, Error> {
        self.edit(|edit| game.add_to(edit, backup))
    }

    pub(crate) fn check_writable(&self) -> Result<(), ErrorKind> {
        if self.is_writable { Ok(()) } else { Err(ErrorKind::ReadOnly) }
    }

    pub(crate) fn has_unsaved(&self) -> bool {
        !self.unsaved.is_empty()
    }

    /// Changes the table as it is now in the file, with no other process in between. If the file
    /// cannot be written, the changes are still made in memory, and go out with the next ones.
    pub(crate) fn edit<T>(&mut self, change: impl FnOnce(&mut Edit<'_>) -> T) -> Result<T, Error> {
        self.check_writable().map_err(|kind| kind.at(self.path()))?;
        // A lock that has just failed us is not waited for again.
        let timeout = if self.has_unsaved() { self.lock_timeout / 100 } else { self.lock_timeout };
        // Most of the reading is done before the lock is taken.
        let lock = self.file.catch_up().and_then(|()| self.folder.lock_for_writing(timeout));
        let lock = lock.and_then(|lock| self.file.catch_up().map(|()| lock));

        let (value, mut changes) = {
            let table = &mut self.file.shared.table_mut();
            let mut edit = Edit::new(table, mem::take(&mut self.unsaved), self.file.is_outdated);
            (change(&mut edit), edit.into_changes())
        };
        match lock.and_then(|_lock| self.file.append(&changes)) {
            Ok(()) => Ok(value),
            Err(kind) => {
                self.unsaved = changes.split_off(changes.len().saturating_sub(BATCH));
                Err(kind.at(self.path()))
            }
        }
    }
}
