//! Steering a search.

use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use tabiya_board::{Game, Position};
use tabiya_eval::{Guide, Recollection, RootAdvice, Score};

use crate::Table;
use crate::choice::{View, depends_on_history};
use crate::filter::Filter;
use crate::table::foreign_keys;

/// What a store shares with its guides. A panic cannot leave either part half changed.
#[derive(Debug)]
pub(crate) struct Shared {
    table: RwLock<Table>,
    /// How the next search is guided, if at all.
    view: Mutex<Option<View>>,
}

impl Shared {
    pub(crate) fn new() -> Self {
        Self { table: RwLock::new(Table::new()), view: Mutex::new(None) }
    }

    pub(crate) fn table(&self) -> RwLockReadGuard<'_, Table> {
        self.table.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn table_mut(&self) -> RwLockWriteGuard<'_, Table> {
        self.table.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn set_view(&self, view: Option<View>) {
        *self.view.lock().unwrap_or_else(PoisonError::into_inner) = view;
    }
}

/// Gives a search the results of earlier ones, and shifts its root moves by how games went.
///
/// It comes from [`Learner::guide`](crate::Learner::guide), stays up to date by itself, and acts as
/// the learner's last [plan](crate::Learner::plan) says.
#[derive(Clone, Debug)]
pub struct ExperienceGuide {
    shared: Arc<Shared>,
    /// Absent while the guide has nothing to say.
    filter: Option<Arc<Filter>>,
    has_imports: bool,
    view: View,
}

impl ExperienceGuide {
    pub(crate) fn new(shared: Arc<Shared>) -> Self {
        Self { shared, filter: None, has_imports: false, view: View::Searches }
    }

    #[cold]
    fn look_up(&self, position: &Position) -> Option<Recollection> {
        let entry = self.shared.table().best(position, self.view)?;
        let score = match (self.view, entry.bias()) {
            (View::Searches, _) | (_, 0) => entry.score,
            (View::Games, bias) => Score::cp(entry.score.raw() + bias),
        };
        Some(Recollection::new(entry.mv, score, entry.depth.into()))
    }
}

impl Guide for ExperienceGuide {
    fn advise_root(&mut self, game: &Game, moves: &mut [RootAdvice]) {
        self.filter = None;
        let view = *self.shared.view.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(view) = view.filter(|_| !depends_on_history(game)) else { return };
        let table = self.shared.table();
        self.filter = Some(Arc::clone(&table.filter));
        (self.has_imports, self.view) = (table.has_imports, view);
        if view == View::Games {
            for entry in table.entries(game.position()) {
                if let Some(advice) = moves.iter_mut().find(|advice| advice.mv == entry.mv) {
                    advice.bias += entry.bias();
                }
            }
        }
    }

    #[inline(always)]
    fn recall(&self, position: &Position) -> Option<Recollection> {
        let filter = self.filter.as_deref()?;
        let may_be_known = filter.may_hold(position.key())
            || (self.has_imports
                && foreign_keys(position).into_iter().flatten().any(|key| filter.may_hold(key)));
        if may_be_known { self.look_up(position) } else { None }
    }
}
