//! Keeping a table in step with its file. Reading takes no lock, since records are only appended.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Arc;

use crate::entry::Record;
use crate::error::ErrorKind;
use crate::format::{self, Beginning, Header};
use crate::guide::Shared;
use crate::size::{self, HEADER_BYTES};
use crate::table::Table;

/// The part of a file that could not be read. Every other record was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Damage {
    /// How many bytes belong to no record, or are known to be cut off. A record has 26.
    pub bytes: u64,
    /// Where the first of them is.
    pub offset: u64,
}

impl Damage {
    pub(crate) fn add(damage: &mut Option<Self>, offset: u64, bytes: u64) {
        if bytes > 0 {
            damage.get_or_insert(Self { bytes: 0, offset }).bytes += bytes;
        }
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} damaged bytes, the first at offset {}", self.bytes, self.offset)
    }
}

/// How far one version of the file has been read.
#[derive(Debug)]
pub(crate) struct Cursor {
    /// Kept open, so that its last records can be read after it has been replaced.
    pub(crate) file: File,
    pub(crate) id: u64,
    pub(crate) offset: u64,
    /// The bytes after `offset`, too few for a record.
    pub(crate) rest: u64,
}

/// A file, and the table that has been read from it.
#[derive(Debug)]
pub(crate) struct TableFile {
    pub(crate) path: PathBuf,
    pub(crate) shared: Arc<Shared>,
    /// Absent while there is no file.
    pub(crate) cursor: Option<Cursor>,
    /// Whether the table may hold records that another process has dropped.
    pub(crate) is_outdated: bool,
    /// The damage apart from the end of the file, where another process may be writing.
    pub(crate) damage: Option<Damage>,
}

impl TableFile {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self { path, shared: Arc::default(), cursor: None, is_outdated: false, damage: None }
    }

    /// Reads what other processes have written. After their compaction this is still quick, as it
    /// keeps whatever that dropped.
    pub(crate) fn catch_up(&mut self) -> Result<(), ErrorKind> {
        let Some((file, length)) = self.open_for_reading()? else {
            self.forget();
            return Ok(());
        };
        let (header, first_frame) = match Header::read(&file)? {
            Beginning::Intact(header) => (header, HEADER_BYTES as u64),
            Beginning::Damaged(header) => (header, 0),
            Beginning::Empty => {
                self.forget();
                Damage::add(&mut self.damage, 0, length);
                return Ok(());
            }
        };
        // The header may have been written since the file was measured.
        let length = length.max(HEADER_BYTES as u64);
        let mut missing = 0;
        let offset = match self.cursor.as_ref().map(|cursor| (cursor.id, cursor.offset)) {
            Some((id, offset)) if id == header.id && offset <= length => offset,
            Some((id, _)) if id == header.parent && header.inherited_end <= length => {
                self.read_on()?;
                (self.damage, self.is_outdated) = (None, true);
                header.inherited_end
            }
            _ => {
                self.forget();
                let count = size::records_in(length);
                self.shared.table_mut().try_reserve(count).ok_or(ErrorKind::Memory(count))?;
                missing = header.inherited_end.saturating_sub(length);
                first_frame
            }
        };
        self.cursor = Some(Cursor { file, id: header.id, offset, rest: 0 });
        self.read_on()?;
        Damage::add(&mut self.damage, length, missing);
        Ok(())
    }

    /// The file and its length, unless there is none.
    fn open_for_reading(&self) -> Result<Option<(File, u64)>, ErrorKind> {
        match fs::metadata(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(error.into()),
            // Opening a pipe would wait for ever.
            Ok(metadata) if !metadata.is_file() => return Err(ErrorKind::NotAFile),
            Ok(_) => {}
        }
        let file = File::open(&self.path)?;
        let length = file.metadata()?.len();
        if length > size::MAX_BYTES { Err(ErrorKind::TooLarge) } else { Ok(Some((file, length))) }
    }

    fn read_on(&mut self) -> io::Result<()> {
        let Some(cursor) = &mut self.cursor else { return Ok(()) };
        let start = cursor.offset;
        let unread = cursor.file.metadata()?.len().saturating_sub(start);
        if unread > 0 {
            cursor.file.seek(SeekFrom::Start(start))?;
            let mut table = self.shared.table_mut();
            cursor.offset += format::scan(
                (&cursor.file).take(unread),
                |records| table.put_all(records),
                |offset| Damage::add(&mut self.damage, start + offset, 1),
            )?;
        }
        cursor.rest = start + unread - cursor.offset;
        Ok(())
    }

    /// Drops all that was read, so that the next catching up starts afresh.
    pub(crate) fn forget(&mut self) {
        if self.cursor.take().is_some() {
            *self.shared.table_mut() = Table::new();
        }
        (self.damage, self.is_outdated) = (None, false);
    }

    /// Like [`catch_up`](Self::catch_up), but also drops what another process's compaction dropped.
    pub(crate) fn refresh(&mut self) -> Result<(), ErrorKind> {
        self.catch_up()?;
        if self.is_outdated {
            self.forget();
            self.catch_up()?;
        }
        Ok(())
    }

    /// Writes all of `records` or none. It needs the lock, and the cursor at the end of the file.
    pub(crate) fn append(&mut self, records: &[Record]) -> Result<(), ErrorKind> {
        if records.is_empty() {
            return Ok(());
        }
        let mut bytes = Vec::with_capacity(size::file_bytes(records.len() as u64) as usize);
        let (id, end) = if let Some(cursor) = &self.cursor {
            (cursor.id, cursor.offset)
        } else {
            let header = Header::new(0, 0)?;
            bytes.extend(header.to_bytes());
            (header.id, 0)
        };
        bytes.extend(records.iter().flat_map(|&record| format::encode(record)));
        let offset = end + bytes.len() as u64;
        if offset > size::MAX_GROWTH {
            return Err(ErrorKind::TooLarge);
        }
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(&self.path)?;
        // What is left of a torn record is shorter than a whole one, and so is overwritten.
        file.seek(SeekFrom::Start(end))?;
        if let Err(error) = file.write_all(&bytes) {
            // A full disk takes a part of the bytes: half a record, or half of a game's backup.
            let _ = file.set_len(end);
            return Err(error.into());
        }
        self.cursor = Some(Cursor { file, id, offset, rest: 0 });
        Ok(())
    }
}
