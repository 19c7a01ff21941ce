//! The shards in a loop's folder: which are new, which make the window, and which may go.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::error::LoopError;
use super::folder::{Folder, INCOMING, SELF_PLAY};
use super::state::State;
use crate::shard::{FormatError, Header, Shard, ShardError, ShardSet};

#[derive(Debug, Default)]
pub(super) struct Games {
    /// The shards whose checksums have been verified.
    sound: BTreeMap<PathBuf, Header>,
    /// The files that have been reported as unusable.
    reported: HashSet<PathBuf>,
}

impl Games {
    /// Looks for shards again. A bad one may still be on its way from another machine, so it is
    /// reported once and tried every time.
    pub(super) fn scan(
        &mut self,
        folder: &Folder,
        skipped: &dyn Fn(&ShardError),
    ) -> Result<(), ShardError> {
        let paths = match ShardSet::find(&[&folder.path]) {
            Err(ShardError { cause: FormatError::NoShards, .. }) => Vec::new(),
            paths => paths?,
        };
        let mut known = std::mem::take(&mut self.sound);
        for path in paths {
            let load = || Shard::load(&path).map(|shard| shard.header().clone());
            match known.remove(&path).map_or_else(load, Ok) {
                Ok(header) => drop(self.sound.insert(path, header)),
                Err(error) if self.reported.insert(path) => skipped(&error),
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// The fingerprints of the shards that no generation has taken, and their positions in all.
    pub(super) fn fresh(&self, state: &State) -> (Vec<u64>, u64) {
        let mut seen: HashSet<u64> = state.shards().collect();
        let fresh: Vec<_> =
            self.sound.values().filter(|one| seen.insert(one.fingerprint())).collect();
        let positions = fresh.iter().map(|header| u64::from(header.positions)).sum();
        (fresh.into_iter().map(Header::fingerprint).collect(), positions)
    }

    /// The shards directly in `folder`.
    pub(super) fn within(&self, folder: &Path) -> impl Iterator<Item = &Header> {
        self.sound
            .iter()
            .filter(move |(path, _)| path.parent() == Some(folder))
            .map(|(_, header)| header)
    }

    /// Deletes the unusable shards directly in `folder`, which self-play would refuse to go on beside.
    pub(super) fn discard_damaged(&mut self, folder: &Path) -> Result<(), LoopError> {
        let is_damaged =
            |path: &PathBuf| path.parent() == Some(folder) && !self.sound.contains_key(path);
        for path in self.reported.extract_if(is_damaged).filter(|path| path.exists()) {
            fs::remove_file(&path).map_err(LoopError::io(&path))?;
        }
        Ok(())
    }

    /// The latest shards that hold at most `positions`, and at least one.
    pub(super) fn window(&self, state: &State, positions: u64) -> ShardSet {
        let by_fingerprint: HashMap<_, _> = self
            .sound
            .iter()
            .map(|(path, header)| (header.fingerprint(), (path, header)))
            .collect();
        let (mut shards, mut total) = (Vec::new(), 0);
        for &(path, header) in state.shards().rev().filter_map(|shard| by_fingerprint.get(&shard)) {
            total += u64::from(header.positions);
            if total > positions && !shards.is_empty() {
                break;
            }
            shards.push((path.clone(), header.clone()));
        }
        ShardSet::from_headers(shards)
    }

    /// Deletes the oldest shards until the folder and `reserve` more bytes fit in `cap` bytes. Only
    /// those may go that have been trained on, and that the loop made or was handed.
    pub(super) fn make_room(
        &mut self,
        folder: &Folder,
        state: &State,
        reserve: u64,
        cap: u64,
        may_overflow: bool,
    ) -> Result<(), LoopError> {
        let mut needed = folder.bytes() + reserve;
        if needed <= cap {
            return Ok(());
        }
        let root = folder.path.canonicalize().map_err(LoopError::io(&folder.path))?;
        let ours = [SELF_PLAY, INCOMING].map(|name| root.join(name));
        let ages: HashMap<u64, usize> = state.shards().zip(0..).collect();
        let expendable = |(path, header): (&PathBuf, &Header)| {
            // A link may lead out of the folder, to someone's only copy.
            let real = path.canonicalize().ok().filter(|_| !path.is_symlink())?;
            let age = *ages.get(&header.fingerprint())?;
            let bytes = fs::metadata(path).ok()?.len();
            ours.iter().any(|ours| real.starts_with(ours)).then(|| (age, bytes, path.clone()))
        };
        let mut oldest: Vec<_> = self.sound.iter().filter_map(expendable).collect();
        oldest.sort();
        let least = needed.saturating_sub(oldest.iter().map(|&(_, bytes, _)| bytes).sum());
        if least > cap && !may_overflow {
            return Err(LoopError::DiskCap(least.div_ceil(1 << 20)));
        }
        for (_, bytes, path) in oldest {
            if needed <= cap {
                break;
            }
            fs::remove_file(&path).map_err(LoopError::io(&path))?;
            self.sound.remove(&path);
            needed = needed.saturating_sub(bytes);
        }
        Ok(())
    }
}
