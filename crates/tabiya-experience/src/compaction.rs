//! Replacing the file by one without outdated records, while others go on writing to it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::time::Duration;

use crate::entry::{Entry, Record};
use crate::error::{Error, ErrorKind};
use crate::format::{self, Header};
use crate::size;
use crate::store::Store;
use crate::table::Table;

const NEXT_VERSION: &str = "next";
/// A smaller file is not worth compacting.
const SMALL_BYTES: u64 = 1 << 16;

/// Which records a [compaction](Store::compact) keeps. The default keeps all.
///
/// ```
/// use tabiya_experience::{Retention, Store};
///
/// let folder = tempfile::tempdir()?;
/// let mut retention = Retention::default();
/// retention.min_depth = 12;
/// Store::open(folder.path().join("my.experience"))?.compact(retention)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Retention {
    /// Shallower records are dropped.
    pub min_depth: u8,
    /// The size that the file must fit. The first to go are the shallowest records, counting four
    /// plies for each doubling of their games, and among equals the oldest.
    pub max_bytes: Option<u64>,
}

impl Retention {
    /// The records to keep, in their order.
    fn select(self, table: &Table) -> impl Iterator<Item = Record> {
        let mut room = self.max_bytes.map_or(u64::MAX, size::records_in);
        // The markers of imported games keep those from counting again, but must leave room for moves.
        let markers = table.game_markers().take((room / 2).try_into().unwrap_or(usize::MAX));
        room -= markers.len() as u64;

        let merit = |entry: &Entry| {
            usize::from(entry.depth) + 4 * (u32::from(entry.games) + 1).ilog2() as usize
        };
        let deep_enough =
            table.records().iter().filter(move |record| record.entry.depth >= self.min_depth);
        // For each merit, how many of its records there are, and then how many must go.
        let mut surplus = [0; 320];
        deep_enough.clone().for_each(|record| surplus[merit(&record.entry)] += 1);
        for count in surplus.iter_mut().rev() {
            let kept = room.min(*count);
            (room, *count) = (room - kept, *count - kept);
        }
        markers.chain(deep_enough.copied().filter(move |record| {
            let surplus = &mut surplus[merit(&record.entry)];
            surplus.checked_sub(1).map(|fewer| *surplus = fewer).is_none()
        }))
    }
}

impl Store {
    /// Rewrites the file without outdated records, damage, or what `retention` does not keep.
    ///
    /// # Errors
    /// If the new file cannot be written. The old one is then as it was.
    pub fn compact(&mut self, retention: Retention) -> Result<(), Error> {
        let timeout = self.lock_timeout;
        self.compact_if(timeout, |_| Some(retention)).map(drop).map_err(|kind| kind.at(self.path()))
    }

    /// Compacts the file if it is over `max_bytes`, or if `is_idle` and half of it is outdated.
    /// Returns the number of records dropped, if it did.
    pub(crate) fn compact_if_due(
        &mut self,
        max_bytes: u64,
        is_idle: bool,
    ) -> Result<Option<usize>, Error> {
        let need = |store: &Self| {
            let (bytes, table) = (store.bytes(), store.table());
            let useful =
                size::file_bytes((table.records().len() + table.game_markers().len()) as u64);
            let is_wasteful = is_idle && bytes > SMALL_BYTES && bytes > 2 * useful;
            // The quarter that is left free keeps compactions rare.
            let max = (bytes > max_bytes).then_some(max_bytes / 4 * 3);
            (is_wasteful || max.is_some()).then_some(Retention { min_depth: 0, max_bytes: max })
        };
        if self.bytes() < self.next_compaction || need(self).is_none() {
            return Ok(None);
        }
        match self.compact_if(Duration::ZERO, need) {
            Ok(dropped) => Ok(dropped),
            // Someone else is at it.
            Err(ErrorKind::Busy) => Ok(None),
            Err(kind) => {
                // A full disk must not cost a rewrite after every move.
                self.next_compaction = self.bytes() + self.bytes() / 16;
                Err(kind.at(self.path()))
            }
        }
    }

    fn compact_if(
        &mut self,
        timeout: Duration,
        need: impl Fn(&Self) -> Option<Retention>,
    ) -> Result<Option<usize>, ErrorKind> {
        self.check_writable()?;
        let _turn = self.folder.lock_for_compaction(timeout)?;
        self.file.refresh()?;
        let Some(retention) = need(self) else { return Ok(None) };
        let dropped = self.replace(retention).inspect_err(|_| {
            let _ = fs::remove_file(self.folder.path().join(NEXT_VERSION));
        })?;
        self.next_compaction = 0;
        self.file.forget();
        self.file.catch_up()?;
        Ok(Some(dropped))
    }

    fn replace(&mut self, retention: Retention) -> Result<usize, ErrorKind> {
        let Some((id, offset)) = self.file.cursor.as_ref().map(|cursor| (cursor.id, cursor.offset))
        else {
            return Ok(0);
        };
        let mut next = self.folder.open(NEXT_VERSION)?;
        let dropped = self.write_records(&next, id, retention)?;

        // Others wait only while the little that they have added since is copied.
        let _lock = self.folder.lock_for_writing(self.lock_timeout)?;
        self.file.catch_up()?;
        let cursor =
            self.file.cursor.as_mut().filter(|cursor| cursor.id == id && cursor.offset >= offset);
        let cursor = cursor.ok_or_else(|| io::Error::other("replaced during its compaction"))?;
        cursor.file.seek(SeekFrom::Start(offset))?;
        io::copy(&mut (&cursor.file).take(cursor.offset - offset), &mut next)?;
        next.set_permissions(cursor.file.metadata()?.permissions())?;
        next.sync_all()?;
        fs::rename(self.folder.path().join(NEXT_VERSION), self.path())?;
        // Makes the new name outlast a power cut, on systems where a folder can be opened.
        if let Some(folder) = self.path().parent().and_then(|folder| File::open(folder).ok()) {
            let _ = folder.sync_all();
        }
        Ok(dropped)
    }

    fn write_records(&self, file: &File, parent: u64, retention: Retention) -> io::Result<usize> {
        let table = self.table();
        let (frames, kept) = retention.select(&table).fold((0, 0), |(frames, kept), record| {
            (frames + 1, kept + usize::from(!record.is_game_marker()))
        });
        file.set_len(0)?;
        let mut writer = BufWriter::with_capacity(1 << 16, file);
        writer.write_all(&Header::new(parent, frames)?.to_bytes())?;
        for record in retention.select(&table) {
            writer.write_all(&format::encode(record))?;
        }
        writer.flush()?;
        file.sync_all()?;
        Ok(table.records().len() - kept)
    }
}
