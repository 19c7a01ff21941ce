//! The option `Persisted learning` with those that go with it, and the command `experience`.

use std::fmt::Display;

use tabiya_board::{Game, Move};
use tabiya_engine::{
    CommandSpec, Console, EndCause, GameEnd, OptionSpec, OptionValue, Purpose, Refusal, Request,
};
use tabiya_eval::Bound;
use tabiya_experience::{
    Action, Backup, Book, ExperienceGuide, Finding, Learner, Occasion, Plan, Settings, Store,
};
use tabiya_search::{Limits, Line, Outcome, Report};

const MODE: &str = "Persisted learning";
const FILE: &str = "Experience File";
const READ_ONLY: &str = "Read only learning";
const MAX_SIZE: &str = "Experience Max MB";
const ALPHA: &str = "Learning Rate";
const GAMMA: &str = "Learning Discount";
const DRAWS: &str = "Learn From Draws";
const BOOK: &str = "Experience Book";
const BOOK_DEPTH: &str = "Experience Book Min Depth";
const BOOK_MOVES: &str = "Experience Book Max Moves";

const OFF: &str = "Off";
const SELF: &str = "Self";
const DEFAULT_FILE: &str = "savant.experience";

pub(crate) struct Learning {
    file: String,
    settings: Settings,
    /// These two are kept while they are switched off.
    backup: Backup,
    book: Book,
    /// Present while learning or the book is on, and the file is usable.
    learner: Option<Learner>,
    /// For the running search.
    plan: Option<Plan>,
}

impl Default for Learning {
    fn default() -> Self {
        let mut settings = Settings::default();
        settings.steers = false;
        let (backup, book) = (Backup::default(), Book::default());
        Self { file: DEFAULT_FILE.into(), settings, backup, book, learner: None, plan: None }
    }
}

impl Learning {
    pub(crate) const COMMAND: CommandSpec =
        CommandSpec::new("experience", "", "list the moves that are stored for the position");

    pub(crate) fn options() -> [OptionSpec; 10] {
        let (backup, book) = (Backup::default(), Book::default());
        let percent =
            |name, rate: f64| OptionSpec::spin(name, (100.0 * rate).round() as i64, 0..=100);
        [
            OptionSpec::combo(MODE, OFF, &[OFF, "Standard", SELF]),
            OptionSpec::text(FILE, DEFAULT_FILE),
            OptionSpec::check(READ_ONLY, false),
            OptionSpec::spin(MAX_SIZE, 0, 0..=(Store::MAX_BYTES >> 22) as i64),
            percent(ALPHA, backup.alpha),
            percent(GAMMA, backup.gamma),
            OptionSpec::check(DRAWS, backup.draws),
            OptionSpec::check(BOOK, false),
            OptionSpec::spin(BOOK_DEPTH, book.min_depth.into(), 1..=255),
            OptionSpec::spin(BOOK_MOVES, book.max_moves.into(), 1..=1000),
        ]
    }

    /// Options come in any order, so none is refused for the sake of another, and none writes.
    pub(crate) fn set_option(&mut self, name: &str, value: &OptionValue, console: &mut Console) {
        let Self { settings, backup, book, .. } = self;
        match name {
            MODE => {
                settings.steers = value.text() != OFF;
                settings.backup = (value.text() == SELF).then_some(*backup);
            }
            FILE => {
                let file = if value.text().is_empty() { DEFAULT_FILE } else { value.text() };
                if self.file != file {
                    (self.file, self.learner) = (file.into(), None);
                }
            }
            READ_ONLY => settings.read_only = value.is_on(),
            MAX_SIZE => settings.max_bytes = Some((value.number() as u64) << 20).filter(|&b| b > 0),
            ALPHA => backup.alpha = value.number() as f64 / 100.0,
            GAMMA => backup.gamma = value.number() as f64 / 100.0,
            DRAWS => backup.draws = value.is_on(),
            BOOK => settings.book = value.is_on().then_some(*book),
            BOOK_DEPTH => book.min_depth = value.number() as u8,
            BOOK_MOVES => book.max_moves = value.number() as u32,
            _ => return,
        }
        settings.backup = settings.backup.and(Some(*backup));
        settings.book = settings.book.and(Some(*book));
        if !settings.steers && settings.book.is_none() {
            self.learner = None;
        } else if let Some(learner) = &mut self.learner {
            learner.settings = *settings;
        } else if matches!(name, MODE | FILE | BOOK) {
            self.open(console);
        }
    }

    fn open(&mut self, console: &mut Console) {
        match Store::open(&self.file) {
            Ok(store) => {
                say(console, summary(&store));
                self.learner = Some(Learner::new(store, self.settings));
                self.act(console, |_| {});
            }
            Err(error) => console.say(format_args!("error: {error}; playing without experience")),
        }
    }

    pub(crate) fn is_writing(&self) -> bool {
        self.learner.is_some() && self.settings.steers && !self.settings.read_only
    }

    pub(crate) fn guide(&self) -> Option<ExperienceGuide> {
        self.learner.as_ref().map(Learner::guide)
    }

    /// Lets the learner, if there is one, do something, and passes on what it has to tell.
    fn act<T>(
        &mut self,
        console: &mut Console,
        action: impl FnOnce(&mut Learner) -> T,
    ) -> Option<T> {
        let learner = self.learner.as_mut()?;
        let value = action(learner);
        learner.take_news().into_iter().for_each(|news| say(console, news));
        Some(value)
    }

    pub(crate) fn list(
        &mut self,
        game: Option<&Game>,
        console: &mut Console,
    ) -> Result<(), Refusal> {
        let position = game.ok_or("there is no position, as the last one was refused")?.position();
        self.act(console, Learner::catch_up);
        let store = match &self.learner {
            Some(learner) => learner.store(),
            None => &Store::open_read_only(&self.file)?,
        };
        console.print(summary(store));
        console.print(store.table().listing(position, console.castling_mode()));
        Ok(())
    }

    pub(crate) fn prepare_search(&mut self, request: &mut Request, console: &mut Console) {
        if request.is_decided() {
            return;
        }
        let (occasion, only) = (occasion(request), &request.limits.root_moves);
        self.plan = self.act(console, |learner| learner.plan(request.game(), occasion, only));
        let Some((learner, plan)) = self.learner.as_ref().zip(self.plan.as_ref()) else { return };

        let (position, mode) = (*request.game().position(), console.castling_mode());
        for entry in
            learner.store().table().moves(&position).iter().filter(|_| self.settings.steers)
        {
            let (mv, score, depth) = (position.uci(entry.mv, mode), entry.score, entry.depth);
            let (value, games) = (entry.value, entry.games);
            say(
                console,
                format_args!("knows {mv} {score} at depth {depth}, {value} after {games} games"),
            );
        }
        match plan.action() {
            Action::Play(mv) => {
                request.decide(mv);
                say(console, "playing from memory");
            }
            Action::Deepen(time) if request.purpose() == Purpose::Play => {
                request.limits.clock = None;
                request.limits.move_time = Some(time + request.limits.overhead);
                say(console, "searching a frequent position deeper");
            }
            _ if occasion == Occasion::Analysis => {
                plan.memory().inspect(|&memory| show(request, memory, &Report::default(), console));
            }
            _ => {}
        }
    }

    /// The stored line, if it stands in place of the search's. Several lines do not compare with it.
    fn overrule(&self, report: &Report) -> Option<Finding<'_>> {
        let plan = self.plan.as_ref().filter(|_| report.lines.len() == 1)?;
        plan.overrule(report.score(), report.depth)
    }

    /// An analyst sees only the last line, which should be the deepest.
    pub(crate) fn comment(&mut self, request: &Request, report: &Report, console: &mut Console) {
        if let Some(memory) =
            self.overrule(report).filter(|_| request.purpose() == Purpose::Analyse)
        {
            show(request, memory, report, console);
        }
        if let Some((learner, plan)) = self.learner.as_mut().zip(self.plan.as_ref()) {
            learner.record_progress(request.game(), plan, &findings(report), report.elapsed);
        }
        self.act(console, |_| {});
    }

    pub(crate) fn choose_move(
        &self,
        request: &Request,
        outcome: &Outcome,
        console: &mut Console,
    ) -> Option<Move> {
        let memory = self.overrule(outcome)?;
        show(request, memory, outcome, console);
        memory.line.first().copied()
    }

    pub(crate) fn search_finished(
        &mut self,
        request: &Request,
        outcome: &Outcome,
        chosen: Option<Move>,
        console: &mut Console,
    ) {
        let Some(plan) = self.plan.take() else { return };
        let found = findings(outcome);
        let memory = plan.overrule(outcome.score(), outcome.depth);
        let played = chosen.filter(|_| request.purpose() == Purpose::Play);
        let choice =
            memory.iter().chain(&found).find(|finding| finding.line.first() == played.as_ref());
        self.act(console, |learner| {
            learner.record(request.game(), &plan, &found, outcome.elapsed);
            if let Some(&choice) = choice {
                learner.answer(request.game(), &plan, choice);
            }
        });
    }

    pub(crate) fn move_played(&mut self, game: &Game, console: &mut Console) {
        self.act(console, |learner| learner.move_played(game));
    }

    pub(crate) fn game_ended(&mut self, end: &GameEnd, console: &mut Console) {
        self.act(console, |learner| match end.cause {
            // That is noticed only when the first search of the next game is asked for.
            EndCause::OtherGame => learner.end_game_in_haste(end.result),
            _ => learner.end_game(end.result),
        });
    }
}

impl Drop for Learning {
    /// Even a process that never searched backs up the games that killed ones left.
    fn drop(&mut self) {
        self.learner.iter_mut().for_each(Learner::catch_up);
    }
}

/// A line whose score is only a bound has not finished its last depth.
fn findings(report: &Report) -> Vec<Finding<'_>> {
    let depth = |line: &Line| report.depth.saturating_sub((line.bound != Bound::Exact).into());
    report.lines.iter().map(|line| Finding::new(&line.moves, line.score, depth(line))).collect()
}

fn occasion(request: &Request) -> Occasion {
    let Limits { depth, nodes, soft_nodes, mate, move_time, clock, overhead, lines, .. } =
        request.limits;
    let is_fixed = nodes.or(soft_nodes).is_some() || move_time.is_some();
    match clock {
        _ if mate.is_some() => Occasion::Mate,
        _ if request.purpose() == Purpose::Analyse => Occasion::Analysis,
        None if lines > 1 => Occasion::Analysis,
        _ if depth.is_some() => Occasion::ToDepth,
        _ if is_fixed => Occasion::Fixed,
        Some(clock) => Occasion::Clock {
            remaining: clock.remaining.saturating_sub(overhead),
            increment: clock.increment,
            moves_to_go: clock.moves_to_go,
        },
        None => Occasion::Analysis,
    }
}

/// Shows a stored line as the search's own are shown, with the counters of `progress`.
fn show(request: &Request, memory: Finding<'_>, progress: &Report, console: &mut Console) {
    // Clients expect the line of an exact mate to reach it.
    let bound = match memory.score.mate_plies() {
        Some(plies) if plies.unsigned_abs() as usize == memory.line.len() => Bound::Exact,
        Some(1..) => Bound::Lower,
        Some(_) => Bound::Upper,
        None => Bound::Exact,
    };
    let mut report = progress.clone();
    (report.depth, report.selective_depth) =
        (memory.depth, memory.depth.max(progress.selective_depth));
    report.lines = [Line::new(memory.score, bound, memory.line)].into();
    console.report(request.game().position(), &report);
}

fn summary(store: &Store) -> String {
    format!("{} records in {}", store.table().records().len(), store.path().display())
}

fn say(console: &mut Console, message: impl Display) {
    console.say(format_args!("Experience: {message}"));
}
