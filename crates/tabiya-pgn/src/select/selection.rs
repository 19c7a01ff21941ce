//! A filter at work on the games of any number of files.

use std::collections::BTreeSet;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicBool, Ordering};

use tabiya_board::{Color, Move};
use thiserror::Error;

use super::name::sorted_words;
use super::sightings::Sightings;
use super::{Filter, PlayerName};
use crate::{GameRecord, ReadError, Reader, Tags};

/// Applies a [`Filter`], and remembers across files which games and names it has met.
///
/// ```
/// use tabiya_pgn::{Filter, Reader, Selection};
///
/// let mut filter = Filter::default();
/// filter.set("player", "Menchick")?;
/// let mut selection = Selection::new(filter);
///
/// let mut reader = Reader::new("[White \"Menchik, Vera\"] 1. d4 *".as_bytes());
/// assert!(selection.next_game(&mut reader).is_none());
/// assert_eq!(
///     selection.check().unwrap_err().to_string(),
///     r#"no game has the player "Menchick"; the nearest names are "Menchik, Vera""#,
/// );
/// # Ok::<(), tabiya_pgn::FilterError>(())
/// ```
#[derive(Debug)]
pub struct Selection {
    pub(super) sieve: Sieve,
    pub(super) tally: Tally,
}

/// The part of a selection that judges each game alone, and so on any thread.
#[derive(Debug)]
pub(super) struct Sieve {
    filter: Filter,
    players: Vec<Sightings>,
    has_refused: AtomicBool,
}

/// The part that has to see the games in order.
#[derive(Debug, Default)]
pub(super) struct Tally {
    /// A tree grows evenly, where a hash table would hold its old and its new array at once.
    fingerprints: BTreeSet<u64>,
    selected: u64,
    repeats: u64,
}

/// Why a [`Selection`] holds no game.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoMatch {
    /// No game has one of the players, with either colour.
    #[error("no game has the player \"{name}\"{}", Nearest(nearest))]
    Player {
        /// The name that was asked for.
        name: String,
        /// Up to five names in the games, nearest first.
        nearest: Vec<String>,
    },
    /// No game meets all the conditions.
    #[error("no game matches the filter")]
    Conditions,
}

struct Nearest<'a>(&'a [String]);

impl fmt::Display for Nearest<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [] => Ok(()),
            names => write!(f, "; the nearest names are \"{}\"", names.join("\", \"")),
        }
    }
}

impl Selection {
    /// A selection that has met no game yet.
    pub fn new(filter: Filter) -> Self {
        let names = [&filter.player, &filter.white, &filter.black].into_iter().flatten();
        let players = names.cloned().map(Sightings::new).collect();
        let sieve = Sieve { filter, players, has_refused: AtomicBool::new(false) };
        Self { sieve, tally: Tally::default() }
    }

    /// The conditions.
    pub fn filter(&self) -> &Filter {
        &self.sieve.filter
    }

    /// Whether a game that is already in memory is selected. If so, it counts as met.
    pub fn admit(&mut self, game: &GameRecord) -> bool {
        self.sieve.allows_tags(&game.tags) && self.admit_moves(game)
    }

    /// The next game of `reader` that is selected, or is bad.
    ///
    /// A game that its tags rule out is passed over without playing its moves, so a bad move in it
    /// goes unseen. [`map_games`](Self::map_games) does the same on several threads.
    pub fn next_game(&mut self, reader: &mut Reader<'_>) -> Option<Result<GameRecord, ReadError>> {
        loop {
            match reader.next_if(&|tags| self.sieve.allows_tags(tags))? {
                Ok(Some(game)) if self.admit_moves(&game) => return Some(Ok(game)),
                Ok(_) => {}
                Err(error) => return Some(Err(error)),
            }
        }
    }

    /// The number of games selected so far.
    pub fn selected(&self) -> u64 {
        self.tally.selected
    }

    /// The number of games that matched, but were dropped as repeats.
    pub fn repeats(&self) -> u64 {
        self.tally.repeats
    }

    /// Each name of the filter that may have matched several people, as a surname can, with up to
    /// five of their names.
    pub fn namesakes(&self) -> impl Iterator<Item = (&PlayerName, Vec<String>)> {
        self.sieve.players.iter().filter(|player| player.is_found()).filter_map(|player| {
            let names = player.names();
            let first = PlayerName::new(names.first()?);
            names.iter().any(|name| !first.is_whole(name)).then_some((&player.sought, names))
        })
    }

    /// Tells why nothing was selected.
    ///
    /// # Errors
    ///
    /// If the filter ruled out every game that could be read.
    pub fn check(&self) -> Result<(), NoMatch> {
        if self.tally.selected > 0 || !self.sieve.has_refused.load(Ordering::Relaxed) {
            return Ok(());
        }
        let missing = self.sieve.players.iter().find(|player| !player.is_found());
        Err(missing.map_or(NoMatch::Conditions, |player| NoMatch::Player {
            name: player.sought.to_string(),
            nearest: player.names(),
        }))
    }

    fn admit_moves(&mut self, game: &GameRecord) -> bool {
        self.sieve.allows_moves(game) && self.tally.add(self.sieve.fingerprint(game))
    }
}

impl Sieve {
    pub(super) fn allows_tags(&self, tags: &Tags) -> bool {
        for player in &self.players {
            Color::ALL
                .into_iter()
                .filter_map(|side| tags.player(side))
                .for_each(|name| player.see(name));
        }
        self.verdict(self.filter.allows_tags(tags))
    }

    pub(super) fn allows_moves(&self, game: &GameRecord) -> bool {
        self.verdict(self.filter.allows_moves(game))
    }

    fn verdict(&self, is_allowed: bool) -> bool {
        // Writing each time would make the cores fight over the cache line.
        if !is_allowed && !self.has_refused.load(Ordering::Relaxed) {
            self.has_refused.store(true, Ordering::Relaxed);
        }
        is_allowed
    }

    /// A hash of what makes two games the same, if repeats are to be dropped.
    pub(super) fn fingerprint(&self, game: &GameRecord) -> Option<u64> {
        self.filter.unique.then(|| {
            let mut hasher = DefaultHasher::new();
            let players = Color::ALL.map(|side| {
                sorted_words(game.tags.player(side).filter(|&name| name != "?").unwrap_or_default())
            });
            let moves: Vec<_> =
                game.line.plies().iter().map(|ply| ply.mv().map_or(0, Move::to_bits)).collect();
            (players, game.line.start().key(), moves).hash(&mut hasher);
            hasher.finish()
        })
    }
}

impl Tally {
    /// Counts a game that matches, and returns whether it is new.
    pub(super) fn add(&mut self, fingerprint: Option<u64>) -> bool {
        let is_new = fingerprint.is_none_or(|fingerprint| self.fingerprints.insert(fingerprint));
        *(if is_new { &mut self.selected } else { &mut self.repeats }) += 1;
        is_new
    }
}
