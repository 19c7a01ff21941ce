//! A table and its file.

mod compaction;
pub(crate) mod folder;
mod reading;

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::ops::Deref;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use compaction::Retention;
use folder::Folder;
use reading::Cursor;
pub use reading::Damage;
use tabiya_board::{Game, GameResult};

use crate::backup::Step;
use crate::choice::depends_on_history;
use crate::format::{self, Header};
use crate::guide::Shared;
use crate::{Backup, Entry, Error, ErrorKind, Record, Table};

/// The most records that are written under one lock, and that wait in memory for a full disk.
const BATCH: usize = 1 << 16;

/// A [`Table`] that lasts, in a file which any number of processes may read and write at once.
///
/// A change is in the file when the call that makes it returns. A kill or a full disk loses at
/// most the change being written, and damage loses only the records that it touches. Writing also
/// makes a folder beside the file, with `.work` added to its name.
#[derive(Debug)]
pub struct Store {
    path: PathBuf,
    pub(crate) folder: Folder,
    pub(crate) shared: Arc<Shared>,
    is_writable: bool,
    /// How long to wait for another process's lock.
    pub(crate) patience: Duration,
    /// Absent while there is no file.
    cursor: Option<Cursor>,
    /// Whether the table may hold records that another process has dropped.
    is_outdated: bool,
    damage: Option<Damage>,
    /// Changes that could not be written yet.
    unsaved: Vec<Record>,
    /// The size below which no compaction is tried, after one has failed.
    next_tidy: u64,
}

/// Changes to the table that are about to be written.
pub(crate) struct Edit<'a> {
    table: &'a mut Table,
    changes: &'a mut Vec<Record>,
    /// Whether the file may lack records that the table has.
    is_outdated: bool,
}

impl Edit<'_> {
    pub(crate) fn table(&self) -> &Table {
        self.table
    }

    /// Returns whether that changed anything.
    pub(crate) fn put(&mut self, record: Record) -> bool {
        let is_new = self.table.get(record.key, record.entry.mv) != Some(record.entry);
        if is_new || self.is_outdated {
            self.table.put(record);
            self.changes.push(record);
        }
        is_new
    }

    /// Returns whether that changed anything.
    pub(crate) fn merge(&mut self, record: Record) -> bool {
        self.put(self.merged(record))
    }

    fn merged(&self, Record { key, entry }: Record) -> Record {
        Record { key, entry: self.table.get(key, entry.mv).map_or(entry, |old| old.merged(entry)) }
    }
}

impl Store {
    /// The largest file that is opened. One is never let grow beyond half of this.
    pub const MAX_BYTES: u64 = 32 << 30;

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
            path,
            shared: Arc::new(Shared::new()),
            is_writable,
            patience: Duration::from_secs(30),
            cursor: None,
            is_outdated: false,
            damage: None,
            unsaved: Vec::new(),
            next_tidy: 0,
        };
        store.catch_up()?;
        Ok(store)
    }

    /// The file's absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The records, as of the last change or [refresh](Self::refresh).
    pub fn table(&self) -> impl Deref<Target = Table> + '_ {
        self.shared.table()
    }

    /// The size of the file.
    pub fn bytes(&self) -> u64 {
        self.cursor.as_ref().map_or(0, |cursor| cursor.offset + cursor.rest)
    }

    /// What could not be read, including a record that was cut short. [`compact`](Self::compact)
    /// removes it.
    pub fn damage(&self) -> Option<Damage> {
        let mut damage = self.damage;
        if let Some(cursor) = &self.cursor {
            Damage::add(&mut damage, cursor.offset, cursor.rest);
        }
        damage
    }

    /// Takes in what other processes have changed.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn refresh(&mut self) -> Result<(), Error> {
        self.update().map_err(|kind| kind.at(&self.path))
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

    /// Adds a game that was scored elsewhere, and then backs it up if `backup` is given and applies.
    /// Each entry belongs to the position with the same index, and must have a move that is legal
    /// there. Returns how many were stored.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn add_game(
        &mut self,
        game: &Game,
        entries: &[Option<Entry>],
        result: Option<GameResult>,
        backup: Option<Backup>,
    ) -> Result<usize, Error> {
        self.edit(|edit| {
            let (mut replay, mut steps, mut follows) =
                (Game::from(*game.start()), Vec::new(), false);
            for (&entry, &played) in entries.iter().zip(game.moves()) {
                let position = replay.position();
                if let Some(entry) = entry.filter(|entry| position.is_legal(entry.mv)) {
                    let (key, mover) = (position.key(), position.side_to_move());
                    let is_stored = !depends_on_history(&replay);
                    if is_stored {
                        edit.merge(Record { key, entry });
                    }
                    let Entry { mv, score, .. } = entry;
                    steps.push(Step { key, mover, mv, score, is_stored, follows });
                    follows = mv == played;
                }
                if replay.play(played).is_err() {
                    break;
                }
            }
            let result = result.filter(|_| follows);
            if let Some(backup) = backup.filter(|backup| backup.applies(&steps, result)) {
                for record in backup.run(edit.table(), &steps, result) {
                    edit.put(record);
                }
            }
            steps.iter().filter(|step| step.is_stored).count()
        })
    }

    /// The damage apart from the end of the file, where another process may be writing.
    pub(crate) fn lasting_damage(&self) -> Option<Damage> {
        self.damage
    }

    pub(crate) fn len(&self) -> usize {
        self.table().records().len()
    }

    pub(crate) fn check_writable(&self) -> Result<(), ErrorKind> {
        if self.is_writable { Ok(()) } else { Err(ErrorKind::ReadOnly) }
    }

    pub(crate) fn has_unsaved(&self) -> bool {
        !self.unsaved.is_empty()
    }

    fn update(&mut self) -> Result<(), ErrorKind> {
        self.catch_up()?;
        if self.is_outdated {
            self.forget();
            self.catch_up()?;
        }
        Ok(())
    }

    /// Changes the table as it is now in the file, with no other process in between. If the file
    /// cannot be written, the changes are still made in memory, and go out with the next ones.
    pub(crate) fn edit<T>(&mut self, change: impl FnOnce(&mut Edit<'_>) -> T) -> Result<T, Error> {
        self.check_writable().map_err(|kind| kind.at(&self.path))?;
        // A lock that has just failed us is not waited for again.
        let patience = if self.has_unsaved() { self.patience / 100 } else { self.patience };
        // Most of the reading is done before the lock is taken.
        let lock = self.catch_up().and_then(|()| self.folder.lock_for_writing(patience));
        let lock = lock.and_then(|lock| self.catch_up().map(|()| lock));

        let mut changes = Vec::new();
        let value = {
            let table = &mut self.shared.table_mut();
            let mut edit = Edit { table, changes: &mut changes, is_outdated: self.is_outdated };
            for record in self.unsaved.drain(..) {
                let record = edit.merged(record);
                edit.table.put(record);
                edit.changes.push(record);
            }
            change(&mut edit)
        };
        match lock.and_then(|_lock| self.append(&changes)) {
            Ok(()) => Ok(value),
            Err(kind) => {
                self.unsaved = changes.split_off(changes.len().saturating_sub(BATCH));
                Err(kind.at(&self.path))
            }
        }
    }

    /// Needs the lock, and the cursor at the end of the file.
    fn append(&mut self, records: &[Record]) -> Result<(), ErrorKind> {
        if records.is_empty() {
            return Ok(());
        }
        let mut bytes = Vec::with_capacity(format::file_bytes(records.len() as u64) as usize);
        let (id, end) = if let Some(cursor) = &self.cursor {
            (cursor.id, cursor.offset)
        } else {
            let header = Header::new(0, 0);
            bytes.extend(header.to_bytes());
            (header.id, 0)
        };
        bytes.extend(records.iter().flat_map(|&record| format::encode(record)));
        let offset = end + bytes.len() as u64;
        if offset > Self::MAX_BYTES / 2 {
            return Err(ErrorKind::TooLarge);
        }
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(&self.path)?;
        // What is left of a torn record is shorter than a whole one, and so is overwritten.
        file.seek(SeekFrom::Start(end))?;
        file.write_all(&bytes)?;
        self.cursor = Some(Cursor { file, id, offset, rest: 0 });
        Ok(())
    }
}
