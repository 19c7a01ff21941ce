//! The life of a search: starting it, showing its progress, stopping it and choosing its move.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tabiya_board::Game;
use tabiya_search::{Control, CurrentMove, Limits, Observer, Outcome, Report, Signals, Stopwatch};

use crate::error::Refusal;
use crate::request::{Purpose, Request};
use crate::rig::Equipment;
use crate::state::{Access, NO_SEARCHER, State};
use crate::task::{ActiveSearch, Answer, Task};

/// Before this, root moves change too fast to be read.
const CURRENT_MOVE_DELAY: Duration = Duration::from_secs(2);

/// Passes the search thread's progress on to the client.
struct Relay<'a, 'b> {
    access: &'a Access<'b>,
    started: Instant,
}

impl Observer for Relay<'_, '_> {
    fn report(&mut self, report: &Report) {
        (self.access)(Box::new(|state| state.show(report)));
    }

    fn current_move(&mut self, current: CurrentMove) {
        if self.started.elapsed() >= CURRENT_MOVE_DELAY {
            (self.access)(Box::new(|state| state.show_current_move(current)));
        }
    }
}

impl State {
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
        self.lag.observe(&game, limits.clock);
        let lag = limits.clock.map(|_| self.lag.estimate()).unwrap_or_default();
        limits.overhead = self.settings.overhead.max(lag);
        let mut request = Request::new(game, limits, purpose, self.settings.analyse_mode);
        #[cfg(feature = "book")]
        self.parts.book.advise(&mut request, &mut self.console);
        self.extension.prepare_search(&mut request, &mut self.console);

        let started = asked.max(self.free_since);
        let (game, limits) = (Arc::clone(&request.game), request.limits.clone());
        let mut stand_in = request.searcher.take();
        self.lag.start_clock(asked);
        let search = ActiveSearch {
            request,
            started,
            latest: Report::default(),
            returned: false,
            wanted: true,
        };
        let signals = self.begin(Some(search));
        signals.set_pondering(purpose == Purpose::Ponder);
        self.job = Some(Box::new(move |access| {
            let control = Control { clock: &Stopwatch::from(started), signals: &signals };
            let searcher = stand_in.as_deref_mut().unwrap_or(&mut *equipment.searcher);
            let outcome =
                searcher.search_observed(&game, &limits, control, &mut Relay { access, started });
            drop(game);
            access(Box::new(|state| state.take_back(equipment, outcome)));
        }));
        Ok(())
    }

    /// Starts long work that is not a search. It prints through its second argument.
    pub(crate) fn start_tool(
        &mut self,
        tool: impl FnOnce(&Signals, &dyn Fn(&str)) -> Result<(), Refusal> + Send + 'static,
    ) {
        let signals = self.begin(None);
        self.job = Some(Box::new(move |access| {
            let result =
                tool(&signals, &|line| access(Box::new(|state| state.console.print(line))));
            access(Box::new(|state| {
                if let Err(reason) = result {
                    state.console.refuse(reason);
                }
                state.release();
            }));
        }));
    }

    fn begin(&mut self, search: Option<ActiveSearch>) -> Arc<Signals> {
        Arc::clone(&self.task.insert(Task { signals: Arc::default(), search }).signals)
    }

    fn release(&mut self) -> Option<Task> {
        self.free_since = Instant::now();
        self.task.take()
    }

    fn show(&mut self, report: &Report) {
        if let Some(Task { search: Some(search), signals }) = &mut self.task {
            search.latest.clone_from(report);
            if search.wanted {
                self.console.report(search.request.game.position(), report);
                self.extension.comment(&search.request, report, &mut self.console);
            }
            if search.request.is_concluded() {
                signals.stop();
            }
        }
    }

    fn show_current_move(&mut self, current: CurrentMove) {
        if let Some(Task { search: Some(search), .. }) = &self.task
            && search.wanted
        {
            self.console.current_move(search.request.game.position(), current);
        }
    }

    fn take_back(&mut self, equipment: Equipment, outcome: Outcome) {
        self.equipment = Some(equipment);
        if let Some(search) = self.search_mut() {
            search.latest = outcome;
            search.returned = true;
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

    pub(crate) fn search(&self) -> Option<&ActiveSearch> {
        self.task.as_ref()?.search.as_ref()
    }

    fn search_mut(&mut self) -> Option<&mut ActiveSearch> {
        self.task.as_mut()?.search.as_mut()
    }

    pub(crate) fn purpose(&self) -> Option<Purpose> {
        Some(self.search()?.request.purpose)
    }

    /// Whether a search has nothing more to do, and only its answer is held back.
    pub(crate) fn is_holding(&self) -> bool {
        self.search().is_some_and(|search| search.returned)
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
        if let Some(search) = self.search_mut() {
            search.wanted = false;
        }
    }

    /// Turns pondering into a search on the engine's own clock.
    pub(crate) fn ponder_hit(&mut self) {
        if let Some(Task { signals, search: Some(search) }) = &mut self.task
            && search.request.purpose == Purpose::Ponder
        {
            signals.set_pondering(false);
            self.lag.start_clock(Instant::now());
            search.request.purpose = Purpose::Play;
            let game = Arc::clone(&search.request.game);
            self.follow(&game, 0);
        }
    }

    /// Ends the search if its answer is due.
    pub(crate) fn conclude(&mut self) -> Option<Answer> {
        if !(self.is_holding() && (self.is_stopping() || self.purpose() == Some(Purpose::Play))) {
            return None;
        }
        let ActiveSearch { request, latest: outcome, wanted, .. } = self.release()?.search?;
        if !wanted {
            return Some(Answer { request, outcome, chosen: None, reply: None });
        }
        let root = request.game.position();
        let choice = self.extension.choose_move(&request, &outcome, &mut self.console);
        let chosen = choice.filter(|&mv| root.is_legal(mv)).or(outcome.best_move());
        let line = outcome.lines.iter().find(|line| line.moves.first().copied() == chosen);
        if let Some(line) = line.filter(|_| chosen != outcome.best_move()) {
            // Match runners check that the move starts the last line shown.
            self.console.report_line(root, &outcome, 1, line);
        }
        if request.purpose == Purpose::Play {
            self.lag.stop_clock(&request.game, Instant::now());
        }
        let reply = line.and_then(|line| line.moves.get(1).copied());
        Some(Answer { request, outcome, chosen, reply })
    }

    /// Tells the extension of a search whose answer has been sent.
    pub(crate) fn report_finished(&mut self, Answer { request, outcome, chosen, .. }: &Answer) {
        tracing::info!(limits = ?request.limits, outcome.depth, outcome.nodes, ?outcome.elapsed, "search finished");
        self.extension.search_finished(request, outcome, *chosen, &mut self.console);
    }
}
