//! The names that a search for a player has met.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::name::PlayerName;

const MAX_NAMES: usize = 5;

/// All threads share it, and it ends the same in whatever order they report.
#[derive(Debug)]
pub(super) struct Sightings {
    pub(super) sought: PlayerName,
    is_found: AtomicBool,
    /// The nearest names after their distances or, once the player is found, the names that matched.
    names: Mutex<BTreeSet<(u32, String)>>,
}

impl Sightings {
    pub(super) fn new(sought: PlayerName) -> Self {
        Self { sought, is_found: AtomicBool::new(false), names: Mutex::default() }
    }

    pub(super) fn is_found(&self) -> bool {
        self.is_found.load(Ordering::Relaxed)
    }

    pub(super) fn see(&self, name: &str) {
        let is_match = self.sought.matches(name);
        let distance = match (is_match, self.is_found()) {
            (true, _) => Some(0),
            (false, true) => None,
            (false, false) => self.sought.distance(name),
        };
        let Some(distance) = distance else { return };
        let mut names = self.lock();
        if is_match && !self.is_found.swap(true, Ordering::Relaxed) {
            names.clear();
        }
        if is_match == self.is_found() {
            names.insert((distance, name.to_owned()));
        }
        if names.len() > MAX_NAMES {
            names.pop_last();
        }
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.lock().iter().map(|(_, name)| name.clone()).collect()
    }

    fn lock(&self) -> MutexGuard<'_, BTreeSet<(u32, String)>> {
        self.names.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
