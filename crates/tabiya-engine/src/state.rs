//! The engine apart from any protocol: its game, its searcher and the task that it is busy with.

use std::sync::Arc;
use std::time::Instant;

use tabiya_board::{Game, GameResult};

use crate::console::Console;
use crate::error::Refusal;
use crate::extension::{EndCause, Extension};
use crate::game_tracker::GameTracker;
use crate::lag::Lag;
use crate::log::Log;
use crate::options::{Options, Owner};
use crate::parts::{PartId, Parts};
use crate::rig::{AnySearch, Equipment, Rig};
use crate::settings::Settings;
use crate::task::Task;

/// Work for the search thread.
pub(crate) type Job = Box<dyn FnOnce(&Access<'_>) + Send>;

/// Lets a job act on the state, unless the engine has ended.
pub(crate) type Access<'a> = dyn Fn(Box<dyn FnOnce(&mut State) + '_>) + 'a;

pub(crate) struct State {
    pub(crate) name: String,
    pub(crate) author: String,
    pub(crate) console: Console,
    pub(crate) log: Log,
    pub(crate) options: Options,
    pub(crate) settings: Settings,
    pub(crate) parts: Parts,
    pub(crate) extension: Box<dyn Extension>,
    /// None after a refused position, so that an older one is never searched in its place.
    pub(crate) game: Option<Arc<Game>>,
    /// Waiting to be handed to the search thread.
    pub(crate) job: Option<Job>,
    /// None while the search thread has it.
    pub(crate) equipment: Option<Equipment>,
    pub(crate) lag: Lag,
    tracker: GameTracker,
    pub(crate) task: Option<Task>,
    /// When the last task ended; a search that had to wait for it starts its clock there.
    pub(crate) free_since: Instant,
}

impl State {
    pub(crate) fn new(
        name: String,
        author: String,
        extension: Box<dyn Extension>,
        parts: &[PartId],
    ) -> Result<Self, Refusal> {
        let mut state = Self {
            name,
            author,
            console: Console::new(),
            log: Log::default(),
            options: Options::common(),
            settings: Settings::DEFAULT,
            parts: Parts::new()?,
            extension,
            game: Some(Arc::default()),
            job: None,
            equipment: None,
            lag: Lag::default(),
            tracker: GameTracker::default(),
            task: None,
            free_since: Instant::now(),
        };
        for &find in parts.iter().chain(Parts::ALWAYS_OFFERED) {
            state.options.declare(Owner::Part(find), find(&mut state.parts).options())?;
        }
        state.options.declare(Owner::Extension, state.extension.options())?;
        Ok(state)
    }

    /// Has the extension choose the searcher anew.
    pub(crate) fn equip(&mut self) -> Result<(), Refusal> {
        self.extension.equip(&mut Rig::new(&self.parts, &mut self.equipment, false));
        let Settings { threads, megabytes, .. } = self.settings;
        let searcher = &mut self.equipment()?.searcher;
        searcher.set_threads(threads);
        Ok(searcher.set_table_size(megabytes)?)
    }

    pub(crate) fn equipment(&mut self) -> Result<&mut Equipment, Refusal> {
        self.equipment.as_mut().ok_or_else(|| NO_SEARCHER.into())
    }

    /// A new searcher on one thread that knows nothing of books, tables or earlier searches.
    pub(crate) fn repeatable_searcher(
        &mut self,
        megabytes: usize,
    ) -> Result<Box<dyn AnySearch>, Refusal> {
        let mut slot = None;
        self.extension.equip(&mut Rig::new(&self.parts, &mut slot, true));
        let mut searcher = slot.ok_or(NO_SEARCHER)?.searcher;
        searcher.set_threads(1);
        searcher.set_table_size(megabytes)?;
        Ok(searcher)
    }

    pub(crate) fn game(&self) -> Result<Arc<Game>, Refusal> {
        self.game.clone().ok_or_else(|| "there is no position, as the last one was refused".into())
    }

    /// Tells the extension of the moves of `game`, but for the last `guesses`.
    pub(crate) fn follow(&mut self, game: &Game, guesses: usize) {
        if let Some(plies) = game.moves().len().checked_sub(guesses) {
            self.tracker.follow(game, plies, &mut *self.extension, &mut self.console);
        }
    }

    pub(crate) fn end_game(&mut self, cause: EndCause, result: Option<GameResult>) {
        self.tracker.end(cause, result, &mut *self.extension, &mut self.console);
    }

    pub(crate) fn new_game(&mut self) -> Result<(), Refusal> {
        self.end_game(EndCause::NewGame, None);
        self.equipment()?.searcher.clear();
        Ok(())
    }
}

pub(crate) const NO_SEARCHER: &str = "the engine has installed no searcher";
