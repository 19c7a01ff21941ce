//! Bounds-checked reading of a table's bytes.

use std::ops::Range;

use crate::Damage;

/// The `N` bytes at `offset`, if there are that many.
pub(crate) fn array_at<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}

/// Walks through a file from its start. Numbers are little-endian.
pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, offset: 0 }
    }

    /// Steps over `length` bytes without touching them, and says where they are.
    pub(crate) fn skip(&mut self, length: u64) -> Result<Range<usize>, Damage> {
        let start = self.offset;
        if length > (self.bytes.len() - start) as u64 {
            return Err(Damage::Incomplete);
        }
        self.offset += length as usize;
        Ok(start..self.offset)
    }

    pub(crate) fn align(&mut self, multiple: usize) -> Result<(), Damage> {
        self.take(self.offset.next_multiple_of(multiple) - self.offset).map(drop)
    }

    pub(crate) fn take(&mut self, length: usize) -> Result<&'a [u8], Damage> {
        Ok(&self.bytes[self.skip(length as u64)?])
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], Damage> {
        array_at(self.take(N)?, 0).ok_or(Damage::Incomplete)
    }

    pub(crate) fn u8(&mut self) -> Result<u8, Damage> {
        self.array().map(u8::from_le_bytes)
    }

    pub(crate) fn u16(&mut self) -> Result<u16, Damage> {
        self.array().map(u16::from_le_bytes)
    }

    pub(crate) fn u32(&mut self) -> Result<u32, Damage> {
        self.array().map(u32::from_le_bytes)
    }
}
