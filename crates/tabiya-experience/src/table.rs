//! The records in memory.

use std::cmp::Reverse;
use std::fmt;
use std::hint::black_box;
use std::sync::Arc;

use hashbrown::HashTable;
use smallvec::SmallVec;
use tabiya_board::{Key, Move, Position};

use crate::filter::Filter;
use crate::{Entry, ErrorKind, Record};

/// The entries of one position.
pub(crate) type Entries = SmallVec<[Entry; 4]>;

/// One [`Record`] for each position and move that is known. A [`Store`](crate::Store) fills it.
pub struct Table {
    /// Oldest first.
    records: Vec<Record>,
    /// Places in `records`, hashed by key alone so that a position's moves are found together.
    index: HashTable<u32>,
    pub(crate) filter: Arc<Filter>,
    pub(crate) has_imports: bool,
}

/// What a [`Table`] holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Pairs of a position and a move.
    pub records: usize,
    /// Different keys.
    pub positions: usize,
    /// Records that games were backed up through.
    pub learned: usize,
    /// Records that came from ShashChess or BrainLearn.
    pub imported: usize,
    /// The number of records of each depth, from 0 to the greatest.
    pub depths: Vec<usize>,
}

impl Table {
    pub(crate) fn new() -> Self {
        let filter = Arc::new(Filter::with_capacity(0));
        Self { records: Vec::new(), index: HashTable::new(), filter, has_imports: false }
    }

    /// Every record, oldest first.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The legal moves that are known for `position`, the most trusted first.
    pub fn moves(&self, position: &Position) -> Vec<Entry> {
        let mut entries = self.entries(position);
        entries.sort_by_key(|entry| Reverse((entry.trust(), entry.mv)));
        entries.into_vec()
    }

    /// Counts the records.
    pub fn statistics(&self) -> Statistics {
        let mut statistics = Statistics { records: self.records.len(), ..Statistics::default() };
        for Record { key, entry } in &self.records {
            statistics.positions += usize::from(self.under(*key).next() == Some(entry));
            statistics.learned += usize::from(entry.games > 0);
            statistics.imported += usize::from(entry.is_imported);
            let depth = usize::from(entry.depth);
            if statistics.depths.len() <= depth {
                statistics.depths.resize(depth + 1, 0);
            }
            statistics.depths[depth] += 1;
        }
        statistics
    }

    /// The legal moves under any key that `position` may have.
    pub(crate) fn entries(&self, position: &Position) -> Entries {
        let mut entries: Entries = self.under(position.key()).copied().collect();
        let dialects = foreign_keys(position).into_iter().flatten().filter(|_| self.has_imports);
        for foreign in dialects.flat_map(|key| self.under(key)) {
            match entries.iter_mut().find(|entry| entry.mv == foreign.mv) {
                Some(own) => *own = foreign.merged(*own),
                None => entries.push(*foreign),
            }
        }
        entries.retain(|entry| position.is_legal(entry.mv));
        entries
    }

    pub(crate) fn entry(&self, position: &Position, mv: Move) -> Option<Entry> {
        self.entries(position).into_iter().find(|entry| entry.mv == mv)
    }

    pub(crate) fn get(&self, key: Key, mv: Move) -> Option<Entry> {
        self.under(key).find(|entry| entry.mv == mv).copied()
    }

    fn under(&self, key: Key) -> impl Iterator<Item = &Entry> {
        let candidates = self.index.iter_hash(hash(key)).map(|&at| &self.records[at as usize]);
        candidates.filter(move |record| record.key == key).map(|record| &record.entry)
    }

    /// Adds `record`, in place of any for the same position and move.
    pub(crate) fn put(&mut self, record: Record) {
        let Record { key, entry } = record;
        self.has_imports |= entry.is_imported;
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

    /// Makes room in an empty table for `count` records, and for some games' worth beyond.
    pub(crate) fn reserve(&mut self, count: u64) -> Result<(), ErrorKind> {
        let room = usize::try_from(count + count / 16).map_err(|_| ErrorKind::Memory(count))?;
        let rehash = |&at: &u32| hash(self.records[at as usize].key);
        self.index.try_reserve(room, rehash).map_err(|_| ErrorKind::Memory(count))?;
        self.records.try_reserve_exact(room).map_err(|_| ErrorKind::Memory(count))?;
        self.rebuild_filter(room);
        Ok(())
    }

    fn rebuild_filter(&mut self, capacity: usize) {
        self.filter = Arc::new(Filter::with_capacity(capacity));
        self.records.iter().for_each(|record| self.filter.add(record.key));
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("records", &self.records.len()).finish_non_exhaustive()
    }
}

/// The keys that the oldest and the newest ShashChess give `position`, where they differ from ours.
#[inline(always)]
pub(crate) fn foreign_keys(position: &Position) -> [Option<Key>; 2] {
    let legacy = Key::legacy_castling_term(position.castling_mask());
    let modern = Key::fifty_move_term(position.halfmove_clock());
    [legacy, modern].map(|term| (term != Key(0)).then(|| position.key() ^ term))
}

/// Real keys are random already, but those of an imported file need not be.
fn hash(Key(key): Key) -> u64 {
    let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}
