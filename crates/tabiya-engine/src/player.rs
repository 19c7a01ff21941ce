//! The engine apart from any protocol: its game, its searcher and the task that it is busy with.

use std::sync::Arc;
use std::time::Instant;

use tabiya_board::{Game, GameResult, Move};
use tabiya_search::{Control, Limits, Outcome, Report, Signals, Stopwatch};

use crate::follower::Follower;
use crate::log::Log;
use crate::options::{Options, Owner, Settings};
use crate::parts::Parts;
use crate::rig::{AnySearch, Equipment};
use crate::{Console, EndCause, Engine, Extension, Purpose, Refusal, Request, Rig, RunError};

/// Work for the search thread.
pub(crate) type Job = Box<dyn FnOnce(&Access<'_>) + Send>;

/// Lets a job act on the player, unless the engine has ended.
pub(crate) type Access<'a> = dyn Fn(Box<dyn FnOnce(&mut Player) + '_>) + 'a;

/// A search, from its start until its answer.
pub(crate) struct Thought {
    pub(crate) request: Request,
    pub(crate) started: Instant,
    pub(crate) latest: Report,
    /// Whether the searcher is back. Pondering and analysis keep their answer until it is asked for.
    returned: bool,
    wanted: bool,
}

/// What the engine is busy with.
pub(crate) struct Task {
    signals: Arc<Signals>,
    /// None for a chore, such as `bench`.
    thought: Option<Thought>,
}

/// A search that is over.
pub(crate) struct Verdict {
    pub(crate) request: Request,
    pub(crate) outcome: Outcome,
    /// The move to play, and the reply to expect.
    pub(crate) chosen: Option<Move>,
    pub(crate) reply: Option<Move>,
}

pub(crate) struct Player {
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
    equipment: Option<Equipment>,
    follower: Follower,
    task: Option<Task>,
    /// When the last task ended; a search that had to wait for it starts its clock there.
    free_since: Instant,
}

impl Player {
    pub(crate) fn new(engine: Engine) -> Result<Self, RunError> {
        let mut player = Self {
            name: engine.name,
            author: engine.author,
            console: Console::new(),
            log: Log::default(),
            options: Options::common(),
            settings: Settings::DEFAULT,
            parts: Parts::new()?,
            extension: engine.extension,
            game: Some(Arc::default()),
            job: None,
            equipment: None,
            follower: Follower::default(),
            task: None,
            free_since: Instant::now(),
        };
        for &find in engine.parts.iter().chain(Parts::ALWAYS_OFFERED) {
            player
                .options
                .declare(Owner::Part(find), find(&mut player.parts).options())
                .map_err(RunError::Setup)?;
        }
        player
            .options
            .declare(Owner::Extension, player.extension.options())
            .map_err(RunError::Setup)?;
        Ok(player)
    }

    /// Builds the searcher and gives options their starting values.
    pub(crate) fn prepare(&mut self, defaults: &[(String, String)]) -> Result<(), Refusal> {
        self.equip()?;
        defaults.iter().try_for_each(|(name, value)| self.set_option(name, value))?;
        self.options.adopt_as_defaults();
        Ok(())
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
            self.follower.follow(game, plies, &mut *self.extension, &mut self.console);
        }
    }

    pub(crate) fn end_game(&mut self, cause: EndCause, result: Option<GameResult>) {
        self.follower.end(cause, result, &mut *self.extension, &mut self.console);
    }

    pub(crate) fn new_game(&mut self) -> Result<(), Refusal> {
        self.end_game(EndCause::NewGame, None);
        self.equipment()?.searcher.clear();
        Ok(())
    }

    /// Starts a search that was asked for at `asked`.
    pub(crate) fn think(
        &mut self,
        game: Arc<Game>,
        mut limits: Limits,
        purpose: Purpose,
        asked: Instant,
    ) -> Result<(), Refusal> {
        let mut equipment = self.equipment.take().ok_or(NO_SEARCHER)?;
        self.follow(&game, usize::from(purpose == Purpose::Ponder));
        limits.lines = self.console.shown_lines;
        limits.overhead = self.settings.overhead;
        let mut request = Request::new(game, limits, purpose);
        #[cfg(feature = "book")]
        self.parts.book.advise(&mut request, &mut self.console);
        self.extension.prepare_search(&mut request, &mut self.console);

        let started = asked.max(self.free_since);
        let Request { game, limits, .. } = request.clone();
        let thought =
            Thought { request, started, latest: Report::default(), returned: false, wanted: true };
        let signals = self.begin(Some(thought));
        signals.set_pondering(purpose == Purpose::Ponder);
        self.job = Some(Box::new(move |access| {
            let control = Control { clock: &Stopwatch::from(started), signals: &signals };
            let report = &mut |report: &Report| access(Box::new(|player| player.show(report)));
            let outcome = equipment.searcher.search_with(&game, &limits, control, report);
            drop(game);
            access(Box::new(|player| player.take_back(equipment, outcome)));
        }));
        Ok(())
    }

    /// Starts long work that is not a search. It prints through its second argument.
    pub(crate) fn start_chore(
        &mut self,
        chore: impl FnOnce(&Signals, &dyn Fn(&str)) -> Result<(), Refusal> + Send + 'static,
    ) {
        let signals = self.begin(None);
        self.job = Some(Box::new(move |access| {
            let result =
                chore(&signals, &|line| access(Box::new(|player| player.console.print(line))));
            access(Box::new(|player| {
                if let Err(reason) = result {
                    player.console.refuse(reason);
                }
                player.release();
            }));
        }));
    }

    fn begin(&mut self, thought: Option<Thought>) -> Arc<Signals> {
        Arc::clone(&self.task.insert(Task { signals: Arc::default(), thought }).signals)
    }

    fn release(&mut self) -> Option<Task> {
        self.free_since = Instant::now();
        self.task.take()
    }

    fn show(&mut self, report: &Report) {
        if let Some(Task { thought: Some(thought), .. }) = &mut self.task {
            thought.latest.clone_from(report);
            if thought.wanted {
                self.console.report(thought.request.game.position(), report);
                self.extension.comment(&thought.request, report, &mut self.console);
            }
        }
    }

    fn take_back(&mut self, equipment: Equipment, outcome: Outcome) {
        self.equipment = Some(equipment);
        if let Some(thought) = self.thought_mut() {
            thought.latest = outcome;
            thought.returned = true;
        }
        #[cfg(feature = "syzygy")]
        self.parts.tables.report_problems(&mut self.console);
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub(crate) fn is_stopping(&self) -> bool {
        self.task.as_ref().is_some_and(|task| task.signals.is_stopped())
    }

    pub(crate) fn thought(&self) -> Option<&Thought> {
        self.task.as_ref()?.thought.as_ref()
    }

    fn thought_mut(&mut self) -> Option<&mut Thought> {
        self.task.as_mut()?.thought.as_mut()
    }

    pub(crate) fn purpose(&self) -> Option<Purpose> {
        Some(self.thought()?.request.purpose)
    }

    /// Whether a search has nothing more to do, and only its answer is held back.
    pub(crate) fn is_holding(&self) -> bool {
        self.thought().is_some_and(|thought| thought.returned)
    }

    /// Asks the task to end soon.
    pub(crate) fn stop(&self) {
        if let Some(task) = &self.task {
            task.signals.stop();
        }
    }

    /// Stops the task, and drops whatever a search still has to say.
    pub(crate) fn abandon(&mut self) {
        self.stop();
        if let Some(thought) = self.thought_mut() {
            thought.wanted = false;
        }
    }

    /// Turns pondering into a search on the engine's own clock.
    pub(crate) fn ponder_hit(&mut self) {
        if let Some(Task { signals, thought: Some(thought) }) = &mut self.task
            && thought.request.purpose == Purpose::Ponder
        {
            signals.set_pondering(false);
            thought.request.purpose = Purpose::Play;
            let game = Arc::clone(&thought.request.game);
            self.follow(&game, 0);
        }
    }

    /// Ends the search if its answer is due.
    pub(crate) fn conclude(&mut self) -> Option<Verdict> {
        if !(self.is_holding() && (self.is_stopping() || self.purpose() == Some(Purpose::Play))) {
            return None;
        }
        let Thought { request, latest: outcome, wanted, .. } = self.release()?.thought?;
        if !wanted {
            return Some(Verdict { request, outcome, chosen: None, reply: None });
        }
        let root = request.game.position();
        let choice = self.extension.choose_move(&request, &outcome, &mut self.console);
        let chosen = choice.filter(|&mv| root.is_legal(mv)).or(outcome.best_move());
        let line = outcome.lines.iter().find(|line| line.moves.first().copied() == chosen);
        if let Some(line) = line.filter(|_| chosen != outcome.best_move()) {
            // Match runners check that the move starts the last line shown.
            self.console.report_line(root, &outcome, 1, line);
        }
        let reply = line.and_then(|line| line.moves.get(1).copied());
        Some(Verdict { request, outcome, chosen, reply })
    }

    /// Tells the extension of a search whose answer has been sent.
    pub(crate) fn reflect(&mut self, Verdict { request, outcome, chosen, .. }: &Verdict) {
        tracing::info!(limits = ?request.limits, outcome.depth, outcome.nodes, ?outcome.elapsed, "search finished");
        self.extension.search_finished(request, outcome, *chosen, &mut self.console);
    }
}

const NO_SEARCHER: &str = "the engine has installed no searcher";
