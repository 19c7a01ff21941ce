//! Steering a search.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use tabiya_board::{Game, Key, Position};
use tabiya_eval::{Guide, RootAdvice, StoredEntry};

use crate::bloom::BloomFilter;
use crate::entry::Entry;
use crate::history::depends_on_history;
use crate::outlook::Outlook;
use crate::profile::Profile;
use crate::table::Table;
use crate::view::{Basis, may_know};

/// The entries that stand in for the stored ones where deeper analysis has changed a value.
pub(crate) type Corrections = Arc<BTreeMap<Key, Entry>>;

/// How the next search is to be steered.
#[derive(Clone, Debug)]
pub(crate) struct Steering {
    pub(crate) profile: Profile,
    /// For the root. Without one, the guide shifts each move by its value.
    pub(crate) outlook: Option<Outlook>,
    pub(crate) corrections: Corrections,
}

/// What a store shares with its guides. A panic cannot leave either part half changed.
#[derive(Debug, Default)]
pub(crate) struct Shared {
    table: RwLock<Table>,
    steering: Mutex<Option<Steering>>,
}

impl Shared {
    pub(crate) fn table(&self) -> RwLockReadGuard<'_, Table> {
        self.table.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn table_mut(&self) -> RwLockWriteGuard<'_, Table> {
        self.table.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn steer(&self, steering: Option<Steering>) {
        *self.steering.lock().unwrap_or_else(PoisonError::into_inner) = steering;
    }
}

/// Gives a search the results of earlier ones, and shifts its root moves by how games went.
///
/// Games never change a score: they only decide between root moves.
///
/// The guide of a `Learner` stays up to date by itself, and acts as the learner's last plan says.
/// One that is made from a [`Table`] needs no file, and steers by the default profile.
///
/// ```
/// use tabiya_board::{Game, Position};
/// use tabiya_eval::{Guide, Score};
/// use tabiya_experience::{Entry, ExperienceGuide, Record, Table};
///
/// let (start, mut table) = (Position::start(), Table::new());
/// let entry = Entry::new(start.parse_san("e4")?, Score::cp(25), 20);
/// table.merge(Record { key: start.key(), entry });
///
/// let mut guide = ExperienceGuide::from(table);
/// guide.advise_root(&Game::default(), &mut []); // as every search does first
/// assert_eq!(guide.recall(&start).map(|known| known.depth), Some(20));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ExperienceGuide {
    shared: Arc<Shared>,
    /// Absent while the guide has nothing to say.
    filter: Option<Arc<BloomFilter>>,
    has_shashchess: bool,
    profile: Profile,
    corrections: Corrections,
}

impl ExperienceGuide {
    pub(crate) fn new(shared: Arc<Shared>) -> Self {
        Self {
            shared,
            filter: None,
            has_shashchess: false,
            profile: Profile::default(),
            corrections: Arc::default(),
        }
    }

    #[cold]
    fn look_up(&self, position: &Position) -> Option<StoredEntry> {
        let table = self.shared.table();
        let view = table.view(self.profile);
        let corrected = self.corrections.get(&position.key()).copied();
        let entry = (corrected.or_else(|| view.best(position, Basis::Searches)))
            .or_else(|| view.best(position, Basis::Games))?;
        let Entry { mv, score, depth, .. } = entry;
        Some(if entry.is_best && entry.is_own() {
            StoredEntry::new(mv, score, depth.into())
        } else {
            StoredEntry::lower_bound(mv, score, depth.into())
        })
    }
}

impl From<Table> for ExperienceGuide {
    fn from(table: Table) -> Self {
        let steering =
            Steering { profile: Profile::default(), outlook: None, corrections: Arc::default() };
        Self::new(Arc::new(Shared { table: table.into(), steering: Some(steering).into() }))
    }
}

impl Guide for ExperienceGuide {
    fn advise_root(&mut self, game: &Game, moves: &mut [RootAdvice]) {
        self.filter = None;
        let steering = self.shared.steering.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let Some(Steering { profile, outlook, corrections }) =
            steering.filter(|_| !depends_on_history(game))
        else {
            return;
        };
        let table = self.shared.table();
        self.filter = Some(Arc::clone(&table.filter));
        (self.has_shashchess, self.profile) = (table.has_shashchess, profile);
        self.corrections = corrections;
        let outlook =
            outlook.unwrap_or_else(|| Outlook::by_values(table.view(profile), game.position()));
        for advice in moves {
            advice.bias += outlook.shift(advice.mv);
        }
    }

    #[inline(always)]
    fn recall(&self, position: &Position) -> Option<StoredEntry> {
        let may_be_known =
            may_know(self.filter.as_deref()?, self.profile, self.has_shashchess, position);
        if may_be_known { self.look_up(position) } else { None }
    }
}
