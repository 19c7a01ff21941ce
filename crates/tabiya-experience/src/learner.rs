//! All that an engine does with a store.

use std::sync::Arc;
use std::time::Duration;
use std::{io, mem};

use tabiya_board::{Game, GameResult, Move};

use crate::backup::Backup;
use crate::edit::Edit;
use crate::error::{Error, ErrorKind};
use crate::event::Event;
use crate::game_log::GameLog;
use crate::guide::{ExperienceGuide, Steering};
use crate::history::depends_on_history;
use crate::journal::{Journal, PendingGame};
use crate::plan::{Finding, Occasion, Plan};
use crate::recording::Recording;
use crate::settings::Settings;
use crate::store::Store;
use crate::view::Basis;

/// An engine cannot wait long for a lock. What it could not write goes out with its next result.
const LOCK_TIMEOUT: Duration = Duration::from_secs(1);
/// An analysis that has run this long is worth storing before it ends.
const LONG_ANALYSIS: Duration = Duration::from_secs(1);

/// Makes an engine learn.
///
/// Give the search the [`guide`](Self::guide). Around each search, call [`plan`](Self::plan) and
/// [`record`](Self::record), and then [`move_chosen`](Self::move_chosen) if its move is to be played. Report
/// each [move](Self::move_played) and each [game's end](Self::end_game).
///
/// No call fails, since an engine must play on. [`take_events`](Self::take_events) tells what happened.
///
/// ```
/// use std::time::Duration;
///
/// use tabiya_board::{Game, GameResult};
/// use tabiya_eval::Score;
/// use tabiya_experience::{Backup, Finding, Learner, Occasion, Settings, Store};
///
/// let folder = tempfile::tempdir()?;
/// let mut settings = Settings::default();
/// settings.backup = Some(Backup::default());
/// let mut learner = Learner::new(Store::open(folder.path().join("my.experience"))?, settings);
///
/// let mut game = Game::default();
/// let plan = learner.plan(&game, Occasion::Fixed, &[]);
/// let line = [game.position().parse_san("e4")?]; // what the search found
/// let found = Finding::new(&line, Score::cp(30), 12);
/// learner.record(&game, &plan, &[found], Duration::from_millis(80));
/// learner.move_chosen(&game, &plan, found);
///
/// game.play(line[0])?;
/// learner.move_played(&game);
/// learner.end_game(Some(GameResult::BlackWins));
/// assert!(learner.store().table().moves(game.start())[0].is_in_doubt());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Learner {
    /// They may change between searches.
    pub settings: Settings,
    store: Store,
    game: GameLog,
    has_sought_journals: bool,
    events: Vec<Event>,
    last_failure: Option<String>,
    /// The damaged bytes that have been reported.
    known_damage: u64,
}

impl Learner {
    /// Learns into `store`. This writes nothing yet.
    pub fn new(mut store: Store, settings: Settings) -> Self {
        store.lock_timeout = LOCK_TIMEOUT;
        let damage = store.damage();
        Self {
            settings,
            store,
            game: GameLog::default(),
            has_sought_journals: false,
            events: damage.map(Event::Damaged).into_iter().collect(),
            last_failure: None,
            known_damage: damage.map_or(0, |damage| damage.bytes),
        }
    }

    /// The store.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The guide for the engine's searches.
    pub fn guide(&self) -> ExperienceGuide {
        ExperienceGuide::new(Arc::clone(&self.store.file.shared))
    }

    /// What has happened since this was last asked.
    pub fn take_events(&mut self) -> Vec<Event> {
        mem::take(&mut self.events)
    }

    /// Takes in what other processes have learned, and the first time backs up the games that
    /// killed ones left. [`plan`](Self::plan) does this by itself.
    pub fn catch_up(&mut self) {
        if let Err(kind) = self.store.file.catch_up() {
            self.fail(kind.at(self.store.path()));
        }
        if self.writes() && !self.has_sought_journals {
            self.finish_abandoned_games();
        }
        if let Some(damage) = self.store.file.damage
            && mem::replace(&mut self.known_damage, damage.bytes) < damage.bytes
        {
            self.events.push(Event::Damaged(damage));
        }
    }

    /// Prepares a search of the game's last position, and sets the [guide](Self::guide) for it.
    /// `only` are the moves that it may choose from, or none if it may choose any.
    pub fn plan(&mut self, game: &Game, occasion: Occasion, only: &[Move]) -> Plan {
        self.catch_up();
        let settings = Settings { read_only: !self.writes(), ..self.settings };
        let plan = Plan::new(&self.store.table(), &settings, game, occasion, only);
        let (profile, corrections) = (plan.profile, Arc::clone(&plan.corrections));
        let outlook = Some(plan.outlook.clone());
        let steering = plan.basis.map(|_| Steering { profile, outlook, corrections });
        self.store.file.shared.steer(steering);
        plan
    }

    /// Stores the lines of a search that took `elapsed`, best first.
    ///
    /// Nothing is stored where a repetition or the fifty-move rule is near, as the score would
    /// mislead other games.
    pub fn record(&mut self, game: &Game, plan: &Plan, lines: &[Finding<'_>], elapsed: Duration) {
        let (position, with_lines) = (game.position(), plan.occasion.keeps_lines());
        self.store_search(game, &Recording { position, plan, elapsed, with_lines }, lines);
        // Compacting a large file would lose the game on time, and its end will do as well.
        let is_urgent = self.settings.max_bytes.is_some_and(|cap| self.store.bytes() / 2 > cap);
        if self.writes() && (!matches!(plan.occasion, Occasion::Clock { .. }) || is_urgent) {
            self.compact_if_due(false);
        }
    }

    /// Stores the moves that a long analysis has found so far, in case it is killed. Call it after
    /// each depth. It does nothing for other searches.
    pub fn record_progress(
        &mut self,
        game: &Game,
        plan: &Plan,
        lines: &[Finding<'_>],
        elapsed: Duration,
    ) {
        if plan.occasion.keeps_lines() && elapsed >= LONG_ANALYSIS {
            // The positions along the lines would cut the running search short.
            let recording =
                Recording { position: game.position(), plan, elapsed, with_lines: false };
            self.store_search(game, &recording, lines);
        }
    }

    /// Notes that the engine will play `choice` in the game's last position, after a search that
    /// has been [recorded](Self::record). Leave it out for analysis, and for pondering that missed.
    pub fn move_chosen(&mut self, game: &Game, plan: &Plan, choice: Finding<'_>) {
        self.game.may_be_analysis |= plan.occasion == Occasion::ToDepth;
        if self.writes()
            && plan.basis == Some(Basis::Games)
            && let Some((backup, &mv)) = self.settings.backup.zip(choice.line.first())
            && let Err(kind) =
                self.game.add(&self.store.folder, (backup, plan.profile), game, mv, choice.score)
        {
            self.fail(kind.at(self.store.folder.path()));
        }
    }

    /// Notes the last move of `game`, whichever side made it.
    pub fn move_played(&mut self, game: &Game) {
        self.game.move_played(game);
    }

    /// Backs up the game, and does the work that had to wait for its end. Without a `result`, the
    /// last score tells whether it was decisive.
    pub fn end_game(&mut self, result: Option<GameResult>) {
        self.end_game_on_clock(result);
        if let Err(error) = self.store.refresh() {
            self.fail(error);
        }
        if self.writes() {
            if self.store.has_unsaved() {
                self.edit(|_| ());
            }
            self.finish_abandoned_games();
            self.compact_if_due(true);
        }
    }

    /// Like [`end_game`](Self::end_game), for when the next game's clock is already running. It
    /// leaves for later the reloading and compacting, which take seconds for a large file.
    pub fn end_game_on_clock(&mut self, result: Option<GameResult>) {
        let result = self.game.earned(result);
        let GameLog { steps, journal, may_be_analysis, .. } = mem::take(&mut self.game);
        let Some(backup) = self.settings.backup.filter(|_| self.writes()) else {
            return Journal::remove(journal);
        };
        let is_game = steps.len() > 1;
        match self.back_up(
            journal,
            PendingGame { backup, steps, outcome: None },
            result,
            is_game && !may_be_analysis,
        ) {
            Some(0) if is_game => self.events.push(Event::Undecided),
            Some(0) | None => {}
            Some(moves) => self.events.push(Event::BackedUp { moves, was_interrupted: false }),
        }
    }

    fn store_search(&mut self, game: &Game, recording: &Recording<'_>, lines: &[Finding<'_>]) {
        if self.writes()
            && !lines.is_empty()
            && !depends_on_history(game)
            && let Some(entry) = self.edit(|edit| recording.store(edit, lines)).flatten()
        {
            self.events.push(Event::Stored { position: Box::new(*game.position()), entry });
        }
    }

    fn finish_abandoned_games(&mut self) {
        self.has_sought_journals = true;
        for (journal, game) in Journal::abandoned(&self.store.folder) {
            match self.back_up(Some(journal), game, None, false) {
                Some(0) => {}
                Some(moves) => self.events.push(Event::BackedUp { moves, was_interrupted: true }),
                None => return,
            }
        }
    }

    /// Returns the number of moves that learned, unless they could not be written. Their journal
    /// is then left for a later try.
    fn back_up(
        &mut self,
        mut journal: Option<Journal>,
        PendingGame { backup, steps, outcome }: PendingGame,
        result: Option<GameResult>,
        counts_anyway: bool,
    ) -> Option<usize> {
        let is_learned = backup.applies(&steps, result);
        let moves = match outcome {
            Some(records) => {
                self.edit(|edit| records.iter().filter(|&&r| edit.merge(r)).count())?
            }
            None if is_learned || counts_anyway => {
                let learned = self.edit(|edit| {
                    let records = if is_learned {
                        backup.run(edit.table(), &steps, result)
                    } else {
                        Backup::count(edit.table(), &steps, result)
                    };
                    // Without the outcome in it, the journal would have the game backed up twice.
                    journal.as_mut().map_or(Ok(()), |journal| journal.conclude(&records))?;
                    let changed = records.into_iter().filter(|&record| edit.put(record)).count();
                    io::Result::Ok(if is_learned { changed } else { 0 })
                })?;
                learned
                    .map_err(|error| self.fail(ErrorKind::from(error).at(self.store.folder.path())))
                    .ok()?
            }
            None => 0,
        };
        Journal::remove(journal);
        Some(moves)
    }

    fn writes(&self) -> bool {
        self.settings.steers && !self.settings.read_only && self.store.check_writable().is_ok()
    }

    fn edit<T>(&mut self, change: impl FnOnce(&mut Edit<'_>) -> T) -> Option<T> {
        let value = self.store.edit(change).map_err(|error| self.fail(error)).ok()?;
        self.last_failure = None;
        Some(value)
    }

    fn compact_if_due(&mut self, is_idle: bool) {
        let max_bytes = self.settings.max_bytes.unwrap_or(u64::MAX);
        match self.store.compact_if_due(max_bytes, is_idle) {
            Ok(dropped) => self.events.extend(dropped.map(|dropped| Event::Compacted { dropped })),
            Err(error) => self.fail(error),
        }
    }

    fn fail(&mut self, error: Error) {
        let cause = error.kind.to_string();
        if self.last_failure.replace(cause.clone()) != Some(cause) {
            self.events.push(Event::Failed(error));
        }
    }
}
