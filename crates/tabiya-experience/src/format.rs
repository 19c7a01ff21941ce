//! The bytes of a table's file: a header, then frames that each hold one record.

use std::io::{self, Read};

use bincode::config::{Configuration, Fixint, LittleEndian};
use serde::{Deserialize, Serialize};
use tabiya_board::{Key, Move};
use tabiya_eval::Score;
use tabiya_files::FileKind;

use crate::entry::{Effort, Entry, Flags, Record};
use crate::error::ErrorKind;
use crate::shashchess;
use crate::size::{FRAME_BYTES, HEADER_BYTES, file_bytes};

const MAGIC: [u8; 8] = *b"TabiyaXP";
const VERSION: u32 = 1;
/// No release will go beyond this version, so a greater number is damage.
const LAST_VERSION: u32 = 255;
const CHECKSUM_BYTES: usize = 4;
/// How far into a file without our magic number to look for our frames.
const SALVAGE_BYTES: u64 = 1 << 14;

pub(crate) const BINCODE: Configuration<LittleEndian, Fixint> = bincode::config::legacy();

/// A number that no other file has. It is never zero.
pub(crate) fn unique_id() -> io::Result<u64> {
    Ok(getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?.max(1))
}

/// `value` followed by its checksum, which together must be `N` bytes.
fn seal<const N: usize>(value: impl Serialize) -> [u8; N] {
    let mut bytes = [0; N];
    let (body, checksum) = bytes.split_at_mut(N - CHECKSUM_BYTES);
    bincode::serde::encode_into_slice(value, body, BINCODE).expect("the size is fixed");
    checksum.copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    bytes
}

/// The value in `bytes`, if its checksum follows it.
#[inline]
pub(crate) fn unseal<T: for<'de> Deserialize<'de>>(bytes: &[u8]) -> Option<T> {
    let (body, checksum) = bytes.split_last_chunk()?;
    (crc32fast::hash(body) == u32::from_le_bytes(*checksum)).then_some(())?;
    Some(bincode::serde::decode_from_slice(body, BINCODE).ok()?.0)
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Header {
    /// Tells this file from any that has replaced it.
    pub(crate) id: u64,
    /// The id of the file that this one was compacted from, or zero.
    pub(crate) parent: u64,
    /// Where the records that the compaction wrote end.
    pub(crate) inherited_end: u64,
}

/// How a file begins.
pub(crate) enum Beginning {
    /// With nothing, or with a part of a header.
    Empty,
    Intact(Header),
    /// With a damaged header, for which this one stands in.
    Damaged(Header),
}

impl Header {
    pub(crate) fn new(parent: u64, records: u64) -> io::Result<Self> {
        Ok(Self { id: unique_id()?, parent, inherited_end: file_bytes(records) })
    }

    pub(crate) fn to_bytes(self) -> [u8; HEADER_BYTES] {
        seal((MAGIC, VERSION, self))
    }

    pub(crate) fn read(mut file: impl Read) -> Result<Beginning, ErrorKind> {
        let mut bytes = Vec::with_capacity(HEADER_BYTES);
        file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        let has_magic = bytes.iter().zip(MAGIC).all(|(&byte, expected)| byte == expected);
        let version = bytes.get(MAGIC.len()..).and_then(<[u8]>::first_chunk);
        let version = version.map_or(VERSION, |&bytes| u32::from_le_bytes(bytes));
        // A version that the checksum disowns is damage.
        let as_ours =
            [&MAGIC[..], &VERSION.to_le_bytes(), bytes.get(12..).unwrap_or_default()].concat();
        let is_newer = (VERSION + 1..=LAST_VERSION).contains(&version);
        if has_magic && is_newer && unseal::<()>(&as_ours).is_none() {
            return Err(ErrorKind::Version(version));
        }
        if has_magic && bytes.len() < HEADER_BYTES {
            return Ok(Beginning::Empty);
        }
        if let Some((MAGIC, VERSION, header)) = unseal(&bytes) {
            return Ok(Beginning::Intact(header));
        }
        let id = u64::from(crc32fast::hash(&bytes)) + 1;
        file.take(SALVAGE_BYTES).read_to_end(&mut bytes)?;
        // An archive may hold a table, and is not one.
        let is_header = |bytes: &[u8]| bytes.starts_with(&MAGIC) && unseal::<()>(bytes).is_some();
        let has_frames = || bytes.windows(FRAME_BYTES).filter_map(decode).nth(1).is_some();
        if has_magic || (has_frames() && !bytes.windows(HEADER_BYTES).any(is_header)) {
            Ok(Beginning::Damaged(Self { id, parent: 0, inherited_end: file_bytes(0) }))
        } else if shashchess::recognises(&bytes) {
            Err(ErrorKind::ShashChess)
        } else {
            Err(ErrorKind::Foreign(FileKind::of(&bytes)))
        }
    }
}

/// A record as it is stored.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct StoredRecord {
    key: u64,
    mv: u16,
    score: i16,
    value: i16,
    baseline: i16,
    games: u16,
    effort: u16,
    depth: u8,
    flags: u8,
}

const BEST: u8 = 1;

impl From<Record> for StoredRecord {
    fn from(Record { key, entry }: Record) -> Self {
        Self {
            key: key.0,
            mv: entry.mv.to_bits(),
            score: entry.score.raw() as i16,
            value: entry.value.raw() as i16,
            baseline: entry.baseline.raw() as i16,
            games: entry.games,
            effort: entry.effort.0,
            depth: entry.depth,
            flags: entry.flags.with(BEST, entry.is_best).0,
        }
    }
}

impl StoredRecord {
    #[inline]
    pub(crate) fn to_record(self) -> Option<Record> {
        let entry = Entry {
            mv: Move::from_bits(self.mv)?,
            score: Score::from_raw(self.score.into())?,
            depth: self.depth,
            is_best: self.flags & BEST != 0,
            value: Score::from_raw(self.value.into())?,
            games: self.games,
            baseline: Score::from_raw(self.baseline.into())?,
            effort: Effort(self.effort),
            flags: Flags(self.flags & !BEST),
        };
        Some(Record { key: Key(self.key), entry })
    }
}

pub(crate) fn encode(record: Record) -> [u8; FRAME_BYTES] {
    seal(StoredRecord::from(record))
}

#[inline]
fn decode(frame: &[u8]) -> Option<Record> {
    unseal::<StoredRecord>(frame)?.to_record()
}

/// Gives `take` the records of `input`, several at a time, and `skip` the offset of each byte that
/// belongs to none. Returns the bytes consumed, which leave less than a frame.
///
/// After damage the next frame is sought byte by byte, so bytes may even be missing or inserted.
pub(crate) fn scan(
    mut input: impl Read,
    mut take: impl FnMut(&[Record]),
    mut skip: impl FnMut(u64),
) -> io::Result<u64> {
    const CHUNK_BYTES: u64 = 1 << 16;
    let (mut buffer, mut records) = (Vec::new(), Vec::new());
    let mut consumed = 0;
    while input.by_ref().take(CHUNK_BYTES).read_to_end(&mut buffer)? > 0 {
        let mut at = 0;
        while let Some(frame) = buffer.get(at..at + FRAME_BYTES) {
            if let Some(record) = decode(frame) {
                records.push(record);
                at += FRAME_BYTES;
            } else {
                skip(consumed + at as u64);
                at += 1;
            }
        }
        // Apart from decoding, the table's cache misses overlap.
        take(&records);
        records.clear();
        buffer.drain(..at);
        consumed += at as u64;
    }
    Ok(consumed)
}
