//! Keeping up with the file. This takes no lock: frames are only ever appended.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};

use super::Store;
use crate::format::{self, Beginning, HEADER_BYTES, Header};
use crate::{ErrorKind, Table};

/// How far one version of the file has been read.
#[derive(Debug)]
pub(super) struct Cursor {
    /// Kept open, so that its last records can be read after it has been replaced.
    pub(super) file: File,
    pub(super) id: u64,
    pub(super) offset: u64,
    /// The bytes after `offset`, too few for a record.
    pub(super) rest: u64,
}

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
    pub(super) fn add(damage: &mut Option<Self>, offset: u64, bytes: u64) {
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

impl Store {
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
                self.shared.table_mut().reserve(format::records_in(length))?;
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
        if length > Self::MAX_BYTES { Err(ErrorKind::TooLarge) } else { Ok(Some((file, length))) }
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
    pub(super) fn forget(&mut self) {
        if self.cursor.take().is_some() {
            *self.shared.table_mut() = Table::new();
        }
        (self.damage, self.is_outdated) = (None, false);
    }
}
