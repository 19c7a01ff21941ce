//! Finding the tables in folders, and keeping the list of what went wrong.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, io, mem};

use crate::error::Problems;
use crate::file::{Bytes, TableFile};
use crate::material::{Kind, Material};
use crate::table::{SyzygyTable, is_complete_length};
use crate::verifier::Verifier;
use crate::{Damage, ProbeError, Problem, TableName};

/// The tables in some folders. Share it between threads in an `Arc`.
///
/// A file is opened and checked by the first probe that needs it. One of over 16 MiB answers at once,
/// while a background thread verifies its checksum; if that fails, the file is not used again.
///
/// While this value lives, files may be deleted or replaced by renaming, but one of over 1 MiB is
/// mapped into memory and must not be rewritten or shortened in place.
///
/// ```
/// use tabiya_syzygy::Tablebases;
///
/// let tables = Tablebases::open("no such folder");
/// assert!(tables.take_problems()[0].to_string().starts_with("cannot read no such folder"));
///
/// let answer = tables.result(&"8/8/8/4k3/8/8/8/KR6 w - - 0 1".parse()?);
/// assert_eq!(answer.unwrap_err().to_string(), "KRvK.rtbw is missing");
/// # Ok::<(), tabiya_board::FenError>(())
/// ```
#[derive(Debug, Default)]
pub struct Tablebases {
    /// Every copy of each table, in the order of the folders.
    files: HashMap<TableName, Vec<Arc<TableFile>>>,
    max_men: usize,
    problems: Problems,
    verifier: Verifier,
}

impl Tablebases {
    /// Finds the tables in a list of folders as `SyzygyPath` gives it: separated by `;` on Windows
    /// and by `:` elsewhere. Empty entries are skipped.
    pub fn open(folders: impl AsRef<OsStr>) -> Self {
        let folders = env::split_paths(&folders).map(without_stray_punctuation);
        Self::from_folders(folders.filter(|folder| !folder.as_os_str().is_empty()))
    }

    /// Finds the tables in `folders`. Of several copies of a table, the first sound one is used.
    pub fn from_folders(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut tables = Self::default();
        for folder in folders {
            let folder = folder.as_ref();
            if let Err(cause) = tables.add_folder(folder) {
                tables.report(Problem::Unreadable { path: folder.into(), cause });
            }
        }
        tables.drop_unpaired();
        tables.max_men = tables.files.keys().map(|name| name.material.men()).max().unwrap_or(0);
        tables
    }

    /// The most men in any table found, or 0 if there is none.
    pub fn max_men(&self) -> usize {
        self.max_men
    }

    /// The number of endings for which a WDL table was found.
    pub fn wdl_count(&self) -> usize {
        self.count(Kind::Wdl)
    }

    /// The number of endings for which a DTZ table was found too.
    pub fn dtz_count(&self) -> usize {
        self.count(Kind::Dtz)
    }

    /// The problems met since the last call, each given once. Ask after opening, and again after
    /// each search, since a file's contents are checked when it is first probed.
    pub fn take_problems(&self) -> Vec<Problem> {
        mem::take(&mut self.problems.lock())
    }

    /// The number of files that proved damaged after they had been opened. When it grows, earlier
    /// answers may have been wrong. A search with a [`TableGuide`](crate::TableGuide) then clears its
    /// transposition table.
    pub fn retired_count(&self) -> usize {
        self.files.values().flatten().filter(|file| file.is_retired()).count()
    }

    /// Reads from the first copy of a table that is not known to be damaged.
    pub(crate) fn read<T>(
        &self,
        name: TableName,
        read: impl Fn(&SyzygyTable<Bytes>) -> Result<T, Damage>,
    ) -> Result<T, ProbeError> {
        for file in self.files.get(&name).ok_or(ProbeError::Missing(name))? {
            match self.table(file, name).map(&read) {
                Some(Ok(value)) => return Ok(value),
                Some(Err(cause)) => self.problems.lock().extend(file.retire(cause)),
                None => {}
            }
        }
        Err(ProbeError::Unusable(name))
    }

    /// Stops using a table that gave an impossible answer.
    pub(crate) fn reject(&self, name: TableName) -> ProbeError {
        let mut copies = self.files.get(&name).into_iter().flatten();
        let in_use = copies.find(|file| self.table(file, name).is_some());
        self.problems.lock().extend(in_use.and_then(|file| file.retire(Damage::Data)));
        ProbeError::Unusable(name)
    }

    fn table<'a>(
        &self,
        file: &'a Arc<TableFile>,
        name: TableName,
    ) -> Option<&'a SyzygyTable<Bytes>> {
        file.table(name, |problem| self.report(problem))?;
        if file.take_unverified() {
            self.verifier.verify(file, &self.problems);
        }
        file.in_use()
    }

    fn count(&self, kind: Kind) -> usize {
        self.files.keys().filter(|name| name.kind == kind).count()
    }

    fn report(&self, problem: Problem) {
        self.problems.lock().push(problem);
    }

    fn add_folder(&mut self, folder: &Path) -> io::Result<()> {
        let mut found = Vec::new();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            found.extend(kind_of(&path).map(|kind| (path, kind)));
        }
        if found.is_empty() {
            self.report(Problem::NoTables { path: folder.into() });
        }
        found.sort();
        for (path, kind) in found {
            match inspect(&path, kind) {
                Ok(name) => {
                    self.files.entry(name).or_default().push(Arc::new(TableFile::new(path)));
                }
                Err(problem) => self.report(problem),
            }
        }
        Ok(())
    }

    fn drop_unpaired(&mut self) {
        let lacks_wdl =
            |name: &TableName| !self.files.contains_key(&TableName { kind: Kind::Wdl, ..*name });
        let mut unpaired: Vec<_> = self.files.keys().copied().filter(lacks_wdl).collect();
        unpaired.sort();
        for name in unpaired {
            for file in self.files.remove(&name).unwrap_or_default() {
                self.report(Problem::Unpaired { path: file.path.clone() });
            }
        }
    }
}

/// People type spaces around a separator and paste paths with quotes.
fn without_stray_punctuation(folder: PathBuf) -> PathBuf {
    match folder.to_str() {
        Some(text) if !folder.is_dir() => text.trim().trim_matches('"').into(),
        _ => folder,
    }
}

/// Hidden files do not count: macOS leaves a `._` twin beside each file on some disks.
fn kind_of(path: &Path) -> Option<Kind> {
    let hidden = path.file_name()?.as_encoded_bytes().starts_with(b".");
    let extension = path.extension().filter(|_| !hidden)?;
    Kind::ALL.into_iter().find(|kind| extension.eq_ignore_ascii_case(kind.extension()))
}

/// Checks what can be told without opening a file.
fn inspect(path: &Path, kind: Kind) -> Result<TableName, Problem> {
    let material = path.file_stem().and_then(OsStr::to_str).and_then(Material::parse);
    let material = material.ok_or_else(|| Problem::Misnamed { path: path.into() })?;
    let metadata =
        fs::metadata(path).map_err(|cause| Problem::Unreadable { path: path.into(), cause })?;
    if !metadata.is_file() {
        Err(Problem::Damaged { path: path.into(), cause: Damage::Foreign })
    } else if !is_complete_length(metadata.len()) {
        Err(Problem::Damaged { path: path.into(), cause: Damage::Incomplete })
    } else {
        Ok(TableName::new(material, kind))
    }
}
