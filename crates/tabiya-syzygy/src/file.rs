//! A table on disk: opened when first needed, and retired when found damaged.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use memmap2::Mmap;

use crate::table::{SyzygyTable, is_verified_later};
use crate::{Damage, Problem, TableName};

/// Files up to this length are copied, so that nothing done to them later matters. Longer ones are
/// mapped, so that the system loads only what is probed and shares it between processes.
pub(crate) const MAX_COPIED: u64 = 1 << 20;

#[derive(Debug)]
pub(crate) enum Bytes {
    Copied(Vec<u8>),
    Mapped(Mmap),
}

impl Bytes {
    fn load(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        if file.metadata()?.len() <= MAX_COPIED {
            let mut bytes = Vec::new();
            file.take(MAX_COPIED).read_to_end(&mut bytes)?;
            return Ok(Self::Copied(bytes));
        }
        // SAFETY: the mapping is read-only, and every read of it is bounds-checked whatever it
        // holds. What remains is the condition of any mapping, that no other program rewrites or
        // shortens the file meanwhile. Tables are written once, and `Tablebases` documents it.
        #[expect(unsafe_code, reason = "sets of tables are larger than memory")]
        let map = unsafe { Mmap::map(&file) }?;
        Ok(Self::Mapped(map))
    }

    /// Reads a range from start to end, once. Hints that fail only cost time.
    pub(crate) fn scan(&self, range: Range<usize>, read: impl FnOnce(&[u8])) {
        #[cfg(unix)]
        if let Self::Mapped(map) = self {
            use memmap2::{Advice, UncheckedAdvice};
            let (start, length) = (range.start, range.len());
            map.advise_range(Advice::Sequential, start, length).ok();
            read(&map[range]);
            map.advise_range(Advice::Random, start, length).ok();
            // SAFETY: the mapping is a shared, read-only view of a file, so pages that are dropped
            // come back with the same contents when next read.
            #[expect(unsafe_code, reason = "or the whole file would count as the engine's memory")]
            unsafe { map.unchecked_advise_range(UncheckedAdvice::DontNeed, start, length) }.ok();
            return;
        }
        read(&self.as_ref()[range]);
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Copied(bytes) => bytes,
            Self::Mapped(map) => map,
        }
    }
}

#[derive(Debug)]
pub(crate) struct TableFile {
    pub(crate) path: PathBuf,
    table: OnceLock<Option<SyzygyTable<Bytes>>>,
    unverified: AtomicBool,
    retired: AtomicBool,
}

impl TableFile {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self {
            path,
            table: OnceLock::new(),
            unverified: AtomicBool::new(false),
            retired: AtomicBool::new(false),
        }
    }

    /// The table, if it is usable. Only the call that finds out that it is not will `report`.
    pub(crate) fn table(
        &self,
        name: TableName,
        report: impl FnOnce(Problem),
    ) -> Option<&SyzygyTable<Bytes>> {
        self.table.get_or_init(|| self.open(name).map_err(report).ok());
        self.in_use()
    }

    /// The table, if it has been opened and not retired.
    pub(crate) fn in_use(&self) -> Option<&SyzygyTable<Bytes>> {
        self.table.get()?.as_ref().filter(|_| !self.is_retired())
    }

    /// Whether the table was in use, and then proved damaged.
    pub(crate) fn is_retired(&self) -> bool {
        self.retired.load(Ordering::Relaxed)
    }

    /// True once for a table in use whose checksum has not been checked: the caller must see to it.
    pub(crate) fn take_unverified(&self) -> bool {
        // Every probe asks, and a read leaves the cache line shared.
        self.in_use().is_some()
            && self.unverified.load(Ordering::Relaxed)
            && self.unverified.swap(false, Ordering::Relaxed)
    }

    /// Stops using the table. Only the first call returns the problem.
    pub(crate) fn retire(&self, cause: Damage) -> Option<Problem> {
        let was_retired = self.retired.swap(true, Ordering::Relaxed);
        (!was_retired).then(|| Problem::Damaged { path: self.path.clone(), cause })
    }

    fn open(&self, name: TableName) -> Result<SyzygyTable<Bytes>, Problem> {
        let path = || self.path.clone();
        let bytes =
            Bytes::load(&self.path).map_err(|cause| Problem::Unreadable { path: path(), cause })?;
        let table = SyzygyTable::new(bytes, name)
            .map_err(|cause| Problem::Damaged { path: path(), cause })?;
        self.unverified.store(is_verified_later(table.bytes().as_ref()), Ordering::Relaxed);
        // Reading ahead helped the checksum, but would only waste the cache on scattered probes.
        #[cfg(unix)]
        if let Bytes::Mapped(map) = table.bytes() {
            map.advise(memmap2::Advice::Random).ok();
        }
        Ok(table)
    }
}
