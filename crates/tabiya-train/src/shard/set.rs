//! The shards that a list of files and folders names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::error::{FormatError, ShardError};
use super::file::Shard;
use super::header::Header;
use super::record::Record;

/// The extension by which a folder's shards are found.
pub const EXTENSION: &str = "shard";

/// Shard files and their headers, in a fixed order. Their games stay on disk until asked for.
///
/// ```
/// use tabiya_board::Position;
/// use tabiya_train::shard::{Job, Record, Shard, ShardSet};
///
/// let folder = tempfile::tempdir()?;
/// let shard = Shard::new(Job::new("example"), 0, &[Record::new(Position::start())])?;
/// shard.save(folder.path().join("first.shard"))?;
/// shard.save(folder.path().join("copy.shard"))?;
/// assert_eq!(ShardSet::open(&[folder.path()])?.records().count(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ShardSet {
    shards: Vec<(PathBuf, Header)>,
}

impl ShardSet {
    /// Opens every shard that [`ShardSet::find`] lists. Copies of a shard count once.
    ///
    /// # Errors
    ///
    /// As [`ShardSet::find`] and [`Header::load`].
    pub fn open(paths: &[impl AsRef<Path>]) -> Result<Self, ShardError> {
        let mut seen = HashSet::new();
        let mut shards = Vec::new();
        for path in Self::find(paths)? {
            let header = Header::load(&path)?;
            if seen.insert((header.number, header.fingerprint())) {
                shards.push((path, header));
            }
        }
        Ok(Self { shards })
    }

    /// Lists each file given, and the `.shard` files in and below each folder, by name. Links are
    /// followed.
    ///
    /// # Errors
    ///
    /// If a folder cannot be listed or holds no shards.
    pub fn find(paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>, ShardError> {
        let mut found = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            if !path.is_dir() {
                found.push(path.to_owned());
                continue;
            }
            let before = found.len();
            find_below(path, &mut HashSet::new(), &mut found)?;
            if found.len() == before {
                return Err(FormatError::NoShards.at(path));
            }
        }
        Ok(found)
    }

    /// Shards whose headers the caller has read.
    pub(crate) fn from_headers(shards: Vec<(PathBuf, Header)>) -> Self {
        Self { shards }
    }

    /// Each shard's file.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.shards.iter().map(|(path, _)| path.as_path())
    }

    /// Each shard's header.
    pub fn headers(&self) -> impl ExactSizeIterator<Item = &Header> {
        self.shards.iter().map(|(_, header)| header)
    }

    /// How many positions have a score, by the headers.
    pub fn positions(&self) -> u64 {
        self.headers().map(|header| u64::from(header.positions)).sum()
    }

    /// Keeps only the shards whose header passes `keep`.
    pub fn retain(&mut self, mut keep: impl FnMut(&Header) -> bool) {
        self.shards.retain(|(_, header)| keep(header));
    }

    /// Every record in order, with one shard in memory at a time. A shard that cannot be read
    /// gives an error, and the next shard follows.
    pub fn records(&self) -> impl Iterator<Item = Result<Record, ShardError>> {
        self.shards.iter().flat_map(|(path, _)| {
            let (shard, error) =
                Shard::load(path).map_or_else(|e| (None, Some(e)), |s| (Some(s), None));
            let records = shard.into_iter().flat_map(Shard::into_records);
            records.map(|record| record.map_err(|cause| cause.at(path))).chain(error.map(Err))
        })
    }
}

/// `visited` keeps links from leading in a circle.
fn find_below(
    folder: &Path,
    visited: &mut HashSet<PathBuf>,
    found: &mut Vec<PathBuf>,
) -> Result<(), ShardError> {
    let unreadable = |cause: io::Error| FormatError::from(cause).at(folder);
    if !visited.insert(folder.canonicalize().map_err(unreadable)?) {
        return Ok(());
    }
    let entries = fs::read_dir(folder).map_err(unreadable)?.map(|entry| Ok(entry?.path()));
    let mut paths: Vec<_> = entries.collect::<io::Result<_>>().map_err(unreadable)?;
    // The order decides under which name a folder with two is listed.
    paths.sort();
    for path in paths {
        if path.is_dir() {
            find_below(&path, visited, found)?;
        } else if path.extension().is_some_and(|extension| extension == EXTENSION) {
            found.push(path);
        }
    }
    Ok(())
}
