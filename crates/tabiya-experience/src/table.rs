//! The records in memory.

use std::collections::BTreeSet;
use std::fmt;
use std::hint::black_box;
use std::sync::Arc;

use hashbrown::HashTable;
use tabiya_board::{Key, Move};

use crate::bloom::BloomFilter;
use crate::entry::{Entry, Flags, Record};

/// One [`Record`] for each position and move that is known.
///
/// ```
/// use tabiya_board::Position;
/// use tabiya_eval::Score;
/// use tabiya_experience::{Entry, Record, Table};
///
/// let (start, mut table) = (Position::start(), Table::new());
/// let e4 = start.parse_san("e4")?;
/// for (centipawns, depth) in [(25, 20), (60, 8)] {
///     table.merge(Record { key: start.key(), entry: Entry::new(e4, Score::cp(centipawns), depth) });
/// }
/// assert_eq!(table.moves(&start)[0].score, Score::cp(25));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Table {
    /// Oldest first.
    records: Vec<Record>,
    /// Places in `records`, hashed by key alone so that a position's moves are found together.
    index: HashTable<u32>,
    /// The hashes of the imported games that have been backed up.
    counted_games: BTreeSet<u64>,
    pub(crate) filter: Arc<BloomFilter>,
    pub(crate) has_shashchess: bool,
}

impl Table {
    /// An empty table.
    pub fn new() -> Self {
        Self {
            records: Vec::new(),
            index: HashTable::new(),
            counted_games: BTreeSet::new(),
            filter: Arc::new(BloomFilter::with_capacity(0)),
            has_shashchess: false,
        }
    }

    /// Every record, oldest first.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// Adds `record`. If its move is known already, the deeper search stands, with the value that
    /// rests on more games.
    pub fn merge(&mut self, record: Record) {
        self.put(self.merged(record));
    }

    pub(crate) fn entries(&self, key: Key) -> impl Iterator<Item = &Entry> {
        let candidates = self.index.iter_hash(hash(key)).map(|&at| &self.records[at as usize]);
        candidates.filter(move |record| record.key == key).map(|record| &record.entry)
    }

    pub(crate) fn get(&self, key: Key, mv: Move) -> Option<Entry> {
        self.entries(key).find(|entry| entry.mv == mv).copied()
    }

    /// Whether putting `record` would change nothing.
    pub(crate) fn contains(&self, record: &Record) -> bool {
        if record.is_game_marker() {
            self.counted_games.contains(&record.key.0)
        } else {
            self.get(record.key, record.entry.mv) == Some(record.entry)
        }
    }

    pub(crate) fn game_markers(&self) -> impl ExactSizeIterator<Item = Record> {
        self.counted_games.iter().copied().map(Record::game_marker)
    }

    /// `record` combined with what is known of its move.
    pub(crate) fn merged(&self, Record { key, entry }: Record) -> Record {
        Record { key, entry: self.get(key, entry.mv).map_or(entry, |old| old.merged(entry)) }
    }

    /// Adds `record`, in place of any for the same position and move.
    pub(crate) fn put(&mut self, record: Record) {
        let Record { key, entry } = record;
        if record.is_game_marker() {
            self.counted_games.insert(key.0);
            return;
        }
        self.has_shashchess |= entry.flags.has(Flags::SHASHCHESS);
        let records = &mut self.records;
        let is_same = |known: &Record| known.key == key && known.entry.mv == entry.mv;
        if let Some(&at) = self.index.find(hash(key), |&at| is_same(&records[at as usize])) {
            records[at as usize] = record;
            return;
        }
        let rehash = |&at: &u32| hash(records[at as usize].key);
        self.index.insert_unique(hash(key), records.len() as u32, rehash);
        records.push(record);
        if self.records.len() > self.filter.capacity() {
            self.rebuild_filter(2 * self.records.len());
        } else {
            self.filter.add(key);
        }
    }

    /// Puts each of `records` in turn.
    pub(crate) fn put_all(&mut self, records: &[Record]) {
        for batch in records.chunks(64) {
            // A large table misses the cache for every record. In this short loop the misses overlap.
            for &Record { key, .. } in batch {
                black_box((self.index.find(hash(key), |_| true), self.filter.may_hold(key)));
            }
            for &record in batch {
                self.put(record);
            }
        }
    }

    /// Makes room in an empty table for `count` records, and for some games' worth beyond, unless
    /// there is not enough memory.
    pub(crate) fn try_reserve(&mut self, count: u64) -> Option<()> {
        let room = usize::try_from(count + count / 16).ok()?;
        let rehash = |&at: &u32| hash(self.records[at as usize].key);
        self.index.try_reserve(room, rehash).ok()?;
        self.records.try_reserve_exact(room).ok()?;
        self.rebuild_filter(room);
        Some(())
    }

    fn rebuild_filter(&mut self, capacity: usize) {
        self.filter = Arc::new(BloomFilter::with_capacity(capacity));
        self.records.iter().for_each(|record| self.filter.add(record.key));
    }
}

impl Default for Table {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("records", &self.records.len()).finish_non_exhaustive()
    }
}

/// Real keys are random already, but those of an imported file need not be.
fn hash(Key(key): Key) -> u64 {
    let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}
