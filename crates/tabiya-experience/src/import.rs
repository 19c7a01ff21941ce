//! Telling apart the kinds of file that can be added to a table.

use std::fmt;
use std::io::{self, Cursor, Read};
use std::num::NonZeroU16;

use tabiya_files::FileKind;
use tabiya_pgn::Reader;

use crate::error::ErrorKind;
use crate::file::Damage;
use crate::format::{self, Beginning, Header};
use crate::shashchess::{self, Contents, ReadError};
use crate::size::{HEADER_BYTES, MAX_BYTES};
use crate::table::Table;

/// Enough to tell the kinds apart, even after damage.
const SAMPLE_BYTES: u64 = 1 << 14;

/// A file that can be added to a table, as its first bytes show.
///
/// ```
/// use tabiya_experience::Import;
/// use tabiya_experience::shashchess::DEFAULT_PAWN;
///
/// let file = "1. e4 {[%eval 0.25]} *".as_bytes();
/// assert!(matches!(Import::read(file, DEFAULT_PAWN)?, Import::Games(_)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub enum Import<'a> {
    /// A table of ours, for [`Store::merge_table`](crate::Store::merge_table), and the part of it
    /// that could not be read.
    Table(Table, Option<Damage>),
    /// A file of ShashChess or BrainLearn, whose records are for [`Store::merge`](crate::Store::merge).
    ShashChess(Contents),
    /// Text, which is taken for PGN and may be compressed, whose games are for
    /// [`ScoredGame::from_pgn`](crate::ScoredGame::from_pgn).
    Games(Box<Reader<'a>>),
}

impl<'a> Import<'a> {
    /// Reads a table whole, or opens PGN. In a file of ShashChess, a pawn is `pawn` units.
    ///
    /// # Errors
    /// If `input` cannot be read, is too large, is of another kind, or is a table of a newer version.
    pub fn read(mut input: impl Read + Send + 'a, pawn: NonZeroU16) -> Result<Self, ErrorKind> {
        let mut sample = Vec::new();
        input.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample)?;
        let beginning = Header::read(&*sample);
        let mut input = Cursor::new(sample).chain(input);
        match beginning {
            Ok(Beginning::Intact(_)) => {
                input.read_exact(&mut [0; HEADER_BYTES])?;
                Ok(read_table(input, HEADER_BYTES as u64)?)
            }
            Ok(Beginning::Damaged(_)) => Ok(read_table(input, 0)?),
            Err(ErrorKind::ShashChess) => match shashchess::read(input, pawn) {
                Ok(contents) => Ok(Self::ShashChess(contents)),
                Err(ReadError::Io(error)) => Err(error.into()),
                Err(ReadError::Foreign) => Err(ErrorKind::Foreign(None)),
                Err(ReadError::TooLarge) => Err(ErrorKind::TooLarge),
            },
            Ok(Beginning::Empty)
            | Err(ErrorKind::Foreign(
                None | Some(FileKind::Pgn | FileKind::Text | FileKind::Compressed(_)),
            )) => Ok(Self::Games(Box::new(Reader::new(input)))),
            Err(kind) => Err(kind),
        }
    }
}

/// Reads the records of a table, from the offset `start` in its file.
fn read_table(input: impl Read, start: u64) -> io::Result<Import<'static>> {
    let (mut input, mut table, mut damage) = (input.take(MAX_BYTES), Table::new(), None);
    let consumed = format::scan(
        &mut input,
        |records| table.put_all(records),
        |offset| Damage::add(&mut damage, start + offset, 1),
    )?;
    Damage::add(&mut damage, start + consumed, MAX_BYTES - input.limit() - consumed);
    Ok(Import::Table(table, damage))
}

impl fmt::Debug for Import<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Table(..) => "Import::Table",
            Self::ShashChess(_) => "Import::ShashChess",
            Self::Games(_) => "Import::Games",
        })
    }
}
