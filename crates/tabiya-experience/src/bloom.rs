//! Ruling out a key with one load and no lock.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use tabiya_board::Key;

/// With three bits set for each, fewer than one absent key in a hundred passes.
const KEYS_PER_WORD: usize = 4;

/// A Bloom filter that keeps all the bits of a key in one word.
#[derive(Debug)]
pub(crate) struct BloomFilter(Box<[AtomicU64]>);

impl BloomFilter {
    pub(crate) fn with_capacity(keys: usize) -> Self {
        Self((0..=keys / KEYS_PER_WORD).map(|_| AtomicU64::new(0)).collect())
    }

    pub(crate) fn capacity(&self) -> usize {
        self.0.len() * KEYS_PER_WORD
    }

    /// Only one thread may add at a time.
    pub(crate) fn add(&self, key: Key) {
        let (word, bits) = self.place(key);
        word.store(word.load(Relaxed) | bits, Relaxed);
    }

    #[inline(always)]
    pub(crate) fn may_hold(&self, key: Key) -> bool {
        let (word, bits) = self.place(key);
        word.load(Relaxed) & bits == bits
    }

    #[inline(always)]
    fn place(&self, Key(key): Key) -> (&AtomicU64, u64) {
        let index = (u128::from(key) * self.0.len() as u128) >> 64;
        (
            &self.0[index as usize],
            1 << (key % 64) | 1 << ((key >> 6) % 64) | 1 << ((key >> 12) % 64),
        )
    }
}
