//! The table as one search sees it.

use tabiya_board::Key;

use super::{Entry, TranspositionTable};

/// Searches whose scores must not mix share a table by scrambling its keys with different salts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TableView<'a> {
    pub(crate) table: &'a TranspositionTable,
    pub(crate) salt: Key,
}

impl TableView<'_> {
    #[inline(always)]
    pub(crate) fn prefetch(self, key: Key) {
        self.table.prefetch(key ^ self.salt);
    }

    #[inline(always)]
    pub(crate) fn probe(self, key: Key, ply: usize) -> Option<Entry> {
        self.table.probe(key ^ self.salt, ply)
    }

    #[inline(always)]
    pub(crate) fn store(self, key: Key, ply: usize, entry: Entry) {
        self.table.store(key ^ self.salt, ply, entry);
    }
}
