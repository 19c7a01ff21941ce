//! The Polyglot format: entries of 16 big-endian bytes, sorted by the position's key. After the key
//! come a move and a weight of two bytes each, and four bytes for learning, which are ignored.

mod code;

use std::io::{self, BufRead, Read, Write};

use tabiya_board::Position;

pub(crate) use code::MoveCode;

use crate::book_move::BookMove;
use crate::error::ReadError;
use crate::limits::MAX_POLYGLOT_ENTRIES;

const ENTRY_BYTES: usize = 16;
pub(crate) const MAX_BYTES: u64 = ENTRY_BYTES as u64 * MAX_POLYGLOT_ENTRIES as u64;

/// Entries with this key carry a header or comments instead of moves.
const COMMENT_KEY: u64 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) key: u64,
    pub(crate) code: MoveCode,
    pub(crate) weight: u16,
}

impl Entry {
    fn from_bytes(bytes: [u8; ENTRY_BYTES]) -> Self {
        let bits = u128::from_be_bytes(bytes);
        Self {
            key: (bits >> 64) as u64,
            code: MoveCode((bits >> 48) as u16),
            weight: (bits >> 32) as u16,
        }
    }

    fn to_bytes(self) -> [u8; ENTRY_BYTES] {
        (u128::from(self.key) << 64 | u128::from(self.code.0) << 48 | u128::from(self.weight) << 32)
            .to_be_bytes()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Polyglot {
    /// Sorted by key.
    pub(crate) entries: Vec<Entry>,
}

impl Polyglot {
    /// The format has no checksum, so order and the shape of moves are all that can be checked.
    pub(crate) fn read(mut source: impl BufRead) -> Result<Self, ReadError> {
        let mut entries = Vec::new();
        let mut buffer = Vec::with_capacity(ENTRY_BYTES);
        let mut previous_key = COMMENT_KEY;
        for number in 1.. {
            buffer.clear();
            let length = source.by_ref().take(ENTRY_BYTES as u64).read_to_end(&mut buffer)?;
            let entry = match buffer.first_chunk() {
                None if length == 0 => break,
                None => return Err(ReadError::Truncated { entry: number, bytes: length }),
                Some(_) if number > MAX_POLYGLOT_ENTRIES => return Err(ReadError::TooLarge),
                Some(&bytes) => Entry::from_bytes(bytes),
            };
            if entry.key < previous_key {
                return Err(ReadError::Unsorted { entry: number });
            }
            previous_key = entry.key;
            if entry.key == COMMENT_KEY || entry.code == MoveCode::NONE {
                continue;
            }
            if !entry.code.is_possible() {
                return Err(ReadError::ImpossibleMove { entry: number, code: entry.code.0 });
            }
            entries.try_reserve(1).map_err(io::Error::from)?;
            entries.push(entry);
        }
        entries.shrink_to_fit();
        if entries.is_empty() { Err(ReadError::Empty) } else { Ok(Self { entries }) }
    }

    pub(crate) fn write(&self, destination: &mut impl Write) -> io::Result<()> {
        self.entries.iter().try_for_each(|entry| destination.write_all(&entry.to_bytes()))
    }

    pub(crate) fn entry_count(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn moves(&self, position: &Position) -> Vec<BookMove> {
        let key = position.polyglot_key();
        let first = self.entries.partition_point(|entry| entry.key < key);
        let mut entries = self.entries[first..].iter().take_while(|it| it.key == key).peekable();
        if entries.peek().is_none() {
            return Vec::new();
        }
        let legal_moves = position.legal_moves();

        let mut moves = Vec::<BookMove>::new();
        // A weight of zero is how editors strike a move out.
        for entry in entries.filter(|entry| entry.weight > 0) {
            let Some(mv) = entry.code.find(position, &legal_moves) else { continue };
            let weight = f64::from(entry.weight);
            match moves.iter_mut().find(|listed| listed.mv == mv) {
                Some(listed) => listed.weight += weight,
                None => moves.push(BookMove { mv, weight, is_exact: true }),
            }
        }
        moves
    }
}
