//! The transposition table (TT), shared by all threads without locks.
//!
//! An entry and its key fragment are separate relaxed atomics, so a race can pair the wrong two.
//! That is no worse than a key collision, and the search checks every move that it reads.

mod hints;
mod view;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicU64};

use tabiya_board::{Key, Move};
use tabiya_eval::Score;

pub(crate) use self::view::TableView;
use crate::value;

/// The transposition table could not be given the size asked for, and is unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot allocate a table of {megabytes} MB")]
#[non_exhaustive]
pub struct TableError {
    /// The size asked for.
    pub megabytes: usize,
}

/// The sides on which a stored score bounds the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds(u8);

impl Bounds {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const LOWER: Self = Self(1);
    pub(crate) const UPPER: Self = Self(2);
    pub(crate) const EXACT: Self = Self(3);

    /// Whether the true value is at least the score.
    #[inline(always)]
    pub(crate) fn has_lower(self) -> bool {
        self.0 & Self::LOWER.0 != 0
    }

    /// Whether `score` is sure to lie on the same side of `threshold` as the true value.
    #[inline(always)]
    pub(crate) fn settles(self, score: i32, threshold: i32) -> bool {
        self.0 & if score >= threshold { Self::LOWER.0 } else { Self::UPPER.0 } != 0
    }
}

/// What is known of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) mv: Option<Move>,
    pub(crate) score: i32,
    /// The evaluator's own score, before any correction.
    pub(crate) raw_eval: i32,
    pub(crate) depth: i32,
    pub(crate) bounds: Bounds,
    /// Whether the position has been on a principal variation.
    pub(crate) was_pv: bool,
}

const AGES: u64 = 32;
const AGE_SHIFT: u32 = 59;

impl Entry {
    pub(crate) const EMPTY: Self = Self {
        mv: None,
        score: value::NONE,
        raw_eval: value::NONE,
        depth: -1,
        bounds: Bounds::NONE,
        was_pv: false,
    };

    /// The better guess at the position's value: this entry's score where it is known to be nearer
    /// the truth than `static_eval`. A proven result is no guess, and must be found by search.
    #[inline(always)]
    pub(crate) fn refine(self, static_eval: i32) -> i32 {
        let is_nearer =
            !value::is_decisive(self.score) && self.bounds.settles(self.score, static_eval);
        if is_nearer { self.score } else { static_eval }
    }

    /// The plies to a mate that this entry proves, negative if the side to move is mated.
    pub(crate) fn proven_mate(self) -> Option<i32> {
        Score::from_raw(self.score)?.mate_plies().filter(|_| self.bounds.settles(self.score, 0))
    }

    /// The depth is stored plus two, so that only an unused slot is zero.
    #[inline(always)]
    fn pack(self, age: u64) -> u64 {
        u64::from(self.mv.map_or(0, Move::to_bits))
            | u64::from(self.score as u16) << 16
            | u64::from(self.raw_eval as u16) << 32
            | u64::from((self.depth + 2) as u8) << 48
            | u64::from(self.bounds.0) << 56
            | u64::from(self.was_pv) << 58
            | age << AGE_SHIFT
    }

    #[inline(always)]
    fn unpack(bits: u64) -> Self {
        Self {
            mv: Move::from_bits(bits as u16),
            score: i32::from((bits >> 16) as i16),
            raw_eval: i32::from((bits >> 32) as i16),
            depth: i32::from((bits >> 48) as u8) - 2,
            bounds: Bounds((bits >> 56) as u8 & 3),
            was_pv: bits >> 58 & 1 != 0,
        }
    }
}

const WAYS: usize = 3;

#[derive(Debug, Default)]
#[repr(C, align(32))]
struct Cluster {
    entries: [AtomicU64; WAYS],
    fragments: [AtomicU16; WAYS],
}

const _: () = assert!(size_of::<Cluster>() == 32);
const CLUSTERS_PER_MEGABYTE: usize = (1 << 20) / size_of::<Cluster>();

#[derive(Debug, Default)]
pub(crate) struct TranspositionTable {
    clusters: Vec<Cluster>,
    age: u64,
}

impl TranspositionTable {
    pub(crate) fn is_allocated(&self) -> bool {
        !self.clusters.is_empty()
    }

    /// Makes the table empty and this large, unless it has that size already.
    pub(crate) fn resize(&mut self, megabytes: usize) -> Result<(), TableError> {
        let length = megabytes.max(1).saturating_mul(CLUSTERS_PER_MEGABYTE);
        if length != self.clusters.len() {
            let mut clusters = Vec::new();
            clusters.try_reserve_exact(length).map_err(|_| TableError { megabytes })?;
            hints::prefer_huge_pages(clusters.spare_capacity_mut());
            // The old table goes before the new one is touched, so the two never take memory together.
            *self = Self { clusters, age: 0 };
            self.clusters.resize_with(length, Cluster::default);
        }
        Ok(())
    }

    /// The smallest table that works, for when no other can be had.
    pub(crate) fn minimal() -> Self {
        Self { clusters: vec![Cluster::default()], age: 0 }
    }

    pub(crate) fn clear(&mut self) {
        self.clusters.fill_with(Cluster::default);
        self.age = 0;
    }

    /// Marks all entries as left over from an earlier search.
    pub(crate) fn new_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    /// The share of entries that this search wrote, per mille, from a sample.
    pub(crate) fn hashfull(&self) -> u32 {
        const SAMPLE: usize = 250;
        let entries = self.clusters.iter().flat_map(|cluster| &cluster.entries).take(SAMPLE);
        let fresh = entries
            .map(|entry| entry.load(Relaxed))
            .filter(|&bits| bits != 0 && bits >> AGE_SHIFT == self.age);
        (fresh.count() * 1000 / SAMPLE) as u32
    }

    /// The key's high bits choose the cluster, and its low bits are the fragment.
    #[inline(always)]
    fn cluster(&self, key: Key) -> &Cluster {
        &self.clusters[((u128::from(key.0) * self.clusters.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: Key) {
        hints::prefetch(self.cluster(key));
    }

    /// The entry for `key`, with its score as seen from the root, `ply` plies above.
    #[inline(always)]
    pub(crate) fn probe(&self, key: Key, ply: usize) -> Option<Entry> {
        let cluster = self.cluster(key);
        let way = cluster.way_of(key)?;
        let bits = cluster.entries[way].load(Relaxed);
        let entry = Entry::unpack(bits);
        (bits != 0).then_some(Entry { score: value::relative_to_root(entry.score, ply), ..entry })
    }

    #[inline(always)]
    pub(crate) fn store(&self, key: Key, ply: usize, mut entry: Entry) {
        let cluster = self.cluster(key);
        let way = if let Some(way) = cluster.way_of(key) {
            let bits = cluster.entries[way].load(Relaxed);
            let old = Entry::unpack(bits);
            let much_shallower = entry.depth + 4 + 2 * i32::from(entry.was_pv) <= old.depth;
            if much_shallower && entry.bounds != Bounds::EXACT && bits >> AGE_SHIFT == self.age {
                return;
            }
            entry.mv = entry.mv.or(old.mv);
            way
        } else {
            self.least_useful_way(cluster)
        };
        entry.score = value::relative_to_node(entry.score, ply);
        cluster.entries[way].store(entry.pack(self.age), Relaxed);
        cluster.fragments[way].store(key.0 as u16, Relaxed);
    }

    #[inline(always)]
    fn least_useful_way(&self, cluster: &Cluster) -> usize {
        let mut least = i32::MAX;
        for (way, entry) in cluster.entries.iter().enumerate() {
            let bits = entry.load(Relaxed);
            let staleness = (self.age.wrapping_sub(bits >> AGE_SHIFT) % AGES) as i32;
            let worth = if bits == 0 { -1000 } else { Entry::unpack(bits).depth - 4 * staleness };
            // Carrying the way in the low bits finds the minimum without a branch.
            least = least.min(worth * 4 + way as i32);
        }
        (least & 3) as usize
    }
}

impl Cluster {
    #[inline(always)]
    fn way_of(&self, key: Key) -> Option<usize> {
        let matches = |way: usize| u32::from(self.fragments[way].load(Relaxed) == key.0 as u16);
        let ways = matches(0) | matches(1) << 1 | matches(2) << 2;
        (ways != 0).then_some(ways.trailing_zeros() as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(depth: i32, score: i32) -> Entry {
        Entry { score, raw_eval: -7, depth, bounds: Bounds::LOWER, ..Entry::EMPTY }
    }

    #[test]
    fn a_mate_is_counted_from_where_it_is_read() {
        let table = TranspositionTable::minimal();
        table.store(Key(5), 3, entry(4, value::mate_in(8)));
        assert_eq!(table.probe(Key(5), 1), Some(entry(4, value::mate_in(6))));
        assert_eq!(table.probe(Key(6), 1), None);
        assert_eq!(table.probe(Key(0), 1), None);
    }

    #[test]
    fn the_shallowest_entry_gives_way_unless_another_is_stale() {
        let mut table = TranspositionTable::minimal();
        table.store(Key(1), 0, entry(5, 0));
        table.new_search();
        for (key, depth) in [(2, 0), (3, 3), (4, 2), (5, 2)] {
            table.store(Key(key), 0, entry(depth, 0));
        }
        let kept = [1, 2, 3, 4, 5].map(|key| table.probe(Key(key), 0).is_some());
        assert_eq!(kept, [false, false, true, true, true]);
    }

    #[test]
    fn an_unchanged_or_impossible_size_keeps_the_contents() {
        let mut table = TranspositionTable::default();
        table.resize(1).unwrap();
        table.store(Key(9), 0, entry(1, 2));
        table.resize(1).unwrap();
        assert_eq!(table.resize(usize::MAX), Err(TableError { megabytes: usize::MAX }));
        assert_eq!(table.probe(Key(9), 0), Some(entry(1, 2)));
    }
}
