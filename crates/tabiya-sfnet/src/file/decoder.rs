//! Turning a file's parts into numbers.

use std::io::Read;

use sha2::{Digest, Sha256};

use super::layout::{MAX_LEB128_BYTES, Part};
use crate::error::NetworkError;

/// Plain arrays are read in pieces of this many bytes, which every element's size divides.
const CHUNK_BYTES: usize = 1 << 16;

/// An integer type that weights have.
pub(super) trait Weight: TryFrom<i64> {
    /// Fills `weights` from as many bytes as they take.
    fn copy_from_le(weights: &mut [Self], bytes: &[u8]);
}

macro_rules! weights {
    ($($type:ty),+) => {$(
        impl Weight for $type {
            fn copy_from_le(weights: &mut [Self], bytes: &[u8]) {
                for (weight, bytes) in weights.iter_mut().zip(bytes.as_chunks().0) {
                    *weight = Self::from_le_bytes(*bytes);
                }
            }
        }
    )+};
}
weights!(u8, i8, i16, i32);

/// Reads a file once from start to end, and hashes it on the way.
pub(super) struct Decoder<'a> {
    source: &'a mut dyn Read,
    offset: u64,
    hasher: Sha256,
    chunk: Vec<u8>,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(source: &'a mut dyn Read) -> Self {
        Self { source, offset: 0, hasher: Sha256::new(), chunk: vec![0; CHUNK_BYTES] }
    }

    /// Decodes the next part into `weights`, which has room for exactly its elements.
    pub(super) fn read<T: Weight>(
        &mut self,
        part: &Part,
        weights: &mut [T],
    ) -> Result<(), NetworkError> {
        while self.offset < part.bytes.start {
            self.next_chunk(part.bytes.start)?;
        }
        if part.is_compressed {
            return self.read_leb128(part, weights);
        }
        for weights in weights.chunks_mut(CHUNK_BYTES / size_of::<T>()) {
            T::copy_from_le(weights, self.next_chunk(part.bytes.end)?);
        }
        Ok(())
    }

    /// The hash of all that was read.
    pub(super) fn sha256(self) -> [u8; 32] {
        self.hasher.finalize().into()
    }

    /// Each byte gives seven bits, lowest first, and its top bit says that another follows.
    fn read_leb128<T: Weight>(
        &mut self,
        part: &Part,
        weights: &mut [T],
    ) -> Result<(), NetworkError> {
        let damaged = |offset, fault| NetworkError::Damaged { part: part.name, offset, fault };
        let mut weights = weights.iter_mut();
        let (mut value, mut bits) = (0_i64, 0);
        while self.offset < part.bytes.end {
            for (offset, &byte) in (self.offset..).zip(self.next_chunk(part.bytes.end)?) {
                value |= i64::from(byte & 0x7f) << bits;
                bits += 7;
                if byte < 0x80 {
                    let signed = value << (64 - bits) >> (64 - bits);
                    let Some(weight) = weights.next() else {
                        return Err(damaged(offset, "there are too many weights"));
                    };
                    let Ok(number) = T::try_from(signed) else {
                        return Err(damaged(offset, "a weight is out of range"));
                    };
                    *weight = number;
                    (value, bits) = (0, 0);
                } else if bits == 7 * MAX_LEB128_BYTES {
                    return Err(damaged(offset, "a weight is out of range"));
                }
            }
        }
        if weights.len() > 0 || bits > 0 {
            return Err(damaged(self.offset, "the array ends before its last weight does"));
        }
        Ok(())
    }

    /// Reads on, but not beyond the offset `end`.
    fn next_chunk(&mut self, end: u64) -> Result<&[u8], NetworkError> {
        let chunk = &mut self.chunk[..(end - self.offset).min(CHUNK_BYTES as u64) as usize];
        self.source.read_exact(chunk)?;
        self.hasher.update(&*chunk);
        self.offset += chunk.len() as u64;
        Ok(chunk)
    }
}
