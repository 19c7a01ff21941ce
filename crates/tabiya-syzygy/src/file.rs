//! A table on disk: opened when first needed, and retired when found damaged.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use memmap2::Mmap;

use crate::table::Table;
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
    table: OnceLock<Option<Table<Bytes>>>,
    retired: AtomicBool,
}

impl TableFile {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self { path, table: OnceLock::new(), retired: AtomicBool::new(false) }
    }

    /// The table, if it is usable. Only the call that finds out that it is not will `report`.
    pub(crate) fn table(
        &self,
        name: TableName,
        report: impl FnOnce(Problem),
    ) -> Option<&Table<Bytes>> {
        let table = self.table.get_or_init(|| self.open(name).map_err(report).ok());
        table.as_ref().filter(|_| !self.retired.load(Ordering::Relaxed))
    }

    /// Stops using the table. Only the first call returns the problem.
    pub(crate) fn retire(&self, cause: Damage) -> Option<Problem> {
        let was_retired = self.retired.swap(true, Ordering::Relaxed);
        (!was_retired).then(|| Problem::Damaged { path: self.path.clone(), cause })
    }

    fn open(&self, name: TableName) -> Result<Table<Bytes>, Problem> {
        let path = || self.path.clone();
        let bytes =
            Bytes::load(&self.path).map_err(|cause| Problem::Unreadable { path: path(), cause })?;
        let table =
            Table::new(bytes, name).map_err(|cause| Problem::Damaged { path: path(), cause })?;
        // Reading ahead helped the checksum, but would only waste the cache on scattered probes.
        #[cfg(unix)]
        if let Bytes::Mapped(map) = table.bytes() {
            map.advise(memmap2::Advice::Random).ok();
        }
        Ok(table)
    }
}
