//! The experience files of ShashChess and BrainLearn: 24 bytes a record, and no header.
//!
//! A record holds a key but no position, so keys cannot be converted. They are kept as they are,
//! and a table with imported records is probed in each of the three dialects of those programs.
//!
//! ```
//! use tabiya_board::Position;
//! use tabiya_eval::Score;
//! use tabiya_experience::shashchess::{self, DEFAULT_PAWN};
//! use tabiya_experience::{Entry, Record};
//!
//! let start = Position::start();
//! let entry = Entry::new(start.parse_san("e4")?, Score::cp(25), 27);
//! let mut bytes = Vec::new();
//! shashchess::write([Record { key: start.key(), entry }], DEFAULT_PAWN, &mut bytes)?;
//! assert_eq!(shashchess::read(&*bytes, DEFAULT_PAWN)?.records[0].entry.score, Score::cp(25));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::io::{self, BufReader, Read, Write};
use std::num::NonZeroU16;

use tabiya_board::{Key, Move};
use tabiya_eval::{ChancesModel, Score};

use crate::entry::{Entry, Flags, Record};
use crate::size;

/// The units of a pawn in version 35. Files do not say theirs: it was 208 until 2022, and has been
/// from 328 to 394 since.
pub const DEFAULT_PAWN: NonZeroU16 = NonZeroU16::new(356).unwrap();

const RECORD_BYTES: usize = 24;
const MAX_RECORDS: u64 = size::records_in(size::MAX_GROWTH);
/// Their scores: a mate is this less its plies, and the wins of endgame tables come next below.
const MATE: i32 = 32_000;
const MAX_PLIES: i32 = 246;
const TABLE_WIN: i32 = MATE - MAX_PLIES - 1;
const MAX_ESTIMATE: i32 = TABLE_WIN - MAX_PLIES - 1;
/// The score of a move that was played but not searched.
const NO_SCORE: i32 = MATE + 2;

/// Why a file was not read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file.
    #[error("not a ShashChess or BrainLearn experience file")]
    Foreign,
    /// It has more records than a table's file can hold.
    #[error("more than {MAX_RECORDS} records")]
    TooLarge,
}

/// What a file held.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contents {
    /// The results of searches.
    pub records: Vec<Record>,
    /// How many records only mark a move as played, and were left out.
    pub placeholders: u64,
    /// How many records were impossible or cut short, and were left out.
    pub damaged: u64,
}

struct Fields {
    key: u64,
    depth: i32,
    score: i32,
    mv: u16,
    performance: i32,
}

impl Fields {
    fn new(bytes: &[u8]) -> Option<Self> {
        let ((key, depth, score, mv, _padding, performance), _): ((_, _, _, _, u16, _), _) =
            bincode::serde::decode_from_slice(bytes, bincode::config::legacy()).ok()?;
        let is_possible = (0..=255).contains(&depth) && (-NO_SCORE..=NO_SCORE).contains(&score);
        is_possible.then_some(Self { key, depth, score, mv, performance })
    }

    fn to_record(&self, pawn: NonZeroU16) -> Option<Record> {
        let mv = Move::from_bits(self.mv).filter(|mv| mv.from() != mv.to() && self.depth > 0)?;
        let size = match self.score.abs() {
            estimate @ ..=MAX_ESTIMATE => Score::cp(rescale(estimate, pawn.get().into(), 100)),
            win if win <= TABLE_WIN => Score::table_win_in((TABLE_WIN - win) as u32),
            mate if mate <= MATE => Score::mate_in((MATE - mate) as u32),
            _ => return None,
        };
        let score = if self.score < 0 { -size } else { size };
        let entry =
            Entry { flags: Flags(Flags::SHASHCHESS), ..Entry::new(mv, score, self.depth as u32) };
        Some(Record { key: Key(self.key), entry })
    }
}

fn rescale(size: i32, from: i32, to: i32) -> i32 {
    (size * to + from / 2) / from
}

/// Whether a file that begins with `bytes` seems to be one of theirs.
pub fn recognises(bytes: &[u8]) -> bool {
    let records = bytes.chunks_exact(RECORD_BYTES);
    let is_likely = |fields: &Fields| fields.key != 0 && (0..=100).contains(&fields.performance);
    2 * records.clone().filter_map(Fields::new).filter(is_likely).count() > records.len()
}

/// Reads a file in which a pawn is `pawn` units.
///
/// # Errors
/// If the input cannot be read, is too large, or is mostly not such records.
pub fn read(input: impl Read, pawn: NonZeroU16) -> Result<Contents, ReadError> {
    let (mut input, mut chunk) = (BufReader::new(input), Vec::new());
    let mut contents = Contents::default();
    let mut is_first = true;
    while input.by_ref().take(1024 * RECORD_BYTES as u64).read_to_end(&mut chunk)? > 0 {
        if std::mem::take(&mut is_first) && !recognises(&chunk) {
            return Err(ReadError::Foreign);
        }
        contents.records.try_reserve(chunk.len() / RECORD_BYTES).map_err(io::Error::from)?;
        for bytes in chunk.chunks(RECORD_BYTES) {
            match Fields::new(bytes).map(|fields| fields.to_record(pawn)) {
                Some(Some(record)) => contents.records.push(record),
                Some(None) => contents.placeholders += 1,
                None => contents.damaged += 1,
            }
        }
        if contents.records.len() as u64 + contents.placeholders + contents.damaged > MAX_RECORDS {
            return Err(ReadError::TooLarge);
        }
        chunk.clear();
    }
    Ok(contents)
}

/// Writes the records of best moves, each with its learned value in `pawn` units a pawn, and
/// returns how many there were. Those programs misread an empty file, so keep none.
/// [`TableView::records`](crate::TableView::records) gives records under the keys that they expect.
///
/// # Errors
/// If `output` fails.
pub fn write(
    records: impl IntoIterator<Item = Record>,
    pawn: NonZeroU16,
    mut output: impl Write,
) -> io::Result<usize> {
    let mut written = 0;
    for Record { key, entry } in records.into_iter().filter(|record| record.entry.is_best) {
        let size = entry.value.max(-entry.value);
        let units = match size.mate_plies() {
            Some(plies) => MATE - plies.min(MAX_PLIES),
            None if size.is_decisive() => {
                TABLE_WIN - (Score::table_win_in(0).raw() - size.raw()).min(MAX_PLIES)
            }
            None => rescale(size.raw(), 100, pawn.get().into()).min(MAX_ESTIMATE),
        };
        let chance = |score: Score| ChancesModel::SELF_PLAY.win_chance(score.raw().into(), 1.0);
        let performance =
            (50.0 * (1.0 + chance(entry.value) - chance(-entry.value))).round() as i32;
        let (depth, score) = (i32::from(entry.depth), units * entry.value.raw().signum());
        let fields = (key.0, depth, score, entry.mv.to_bits(), 0_u16, performance);
        let mut bytes = [0; RECORD_BYTES];
        bincode::serde::encode_into_slice(fields, &mut bytes, bincode::config::legacy())
            .map_err(io::Error::other)?;
        output.write_all(&bytes)?;
        written += 1;
    }
    Ok(written)
}
