use std::ops::ControlFlow::{self, Break, Continue};
use std::{fmt, thread};

use smallvec::smallvec;
use tabiya_board::Game;
use tabiya_board::cpu::Isa;
use tabiya_eval::{Evaluator, Guide, RootAdvice, Score, Unguided};

use crate::alpha_beta::{Assignment, Job, Memory, Progress};
use crate::dispatch::dispatch;
use crate::parameters::Parameters;
use crate::table::Table;
use crate::{Control, Limits, Line, Outcome, Report, Signals, Stopwatch, TableError, memory};

/// A stack on which the deepest search fits, even unoptimised. Helper threads get this much;
/// give it to a thread that calls a search, too.
pub const STACK_SIZE: usize = 16 << 20;

/// The most threads that a search uses.
pub const MAX_THREADS: usize = 1024;

const DEFAULT_TABLE_MEGABYTES: usize = 16;
/// The address space that a helper thread needs, with some to spare for its evaluator.
const THREAD_BYTES: usize = STACK_SIZE + (4 << 20);

/// A way to choose moves, with its evaluator and guide hidden.
pub trait Search: Send {
    /// Searches the game's last position, calling `report` after each depth. The last report
    /// equals the outcome.
    ///
    /// It returns once there is nothing more to do, even if pondering or without limits.
    fn search_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: Control<'_>,
        report: &mut dyn FnMut(&Report),
    ) -> Outcome;

    /// Sets the number of threads, the caller's included. Zero counts as one, and more than
    /// [`MAX_THREADS`] as that. Each takes up to 2 MB besides its stack. If the system refuses
    /// that, there are fewer.
    fn set_threads(&mut self, threads: usize);

    /// Gives the transposition table this size, at least 1 MB. A new size empties it.
    ///
    /// # Errors
    ///
    /// If the memory cannot be had. The table is then unchanged.
    fn set_table_size(&mut self, megabytes: usize) -> Result<(), TableError>;

    /// Forgets all earlier searches.
    fn clear(&mut self);
}

/// An alpha-beta search with its evaluator, its guide, and what it keeps between moves.
///
/// It starts with one thread and a table of 16 MB; [`Search`] changes both.
pub struct Searcher<E, G = Unguided> {
    evaluator: E,
    guide: G,
    /// Allocated by the first search, unless a size was set before.
    table: Table,
    /// One for each thread, the caller's first.
    memories: Vec<Memory>,
    /// The helper threads' clones of the evaluator, kept for their caches.
    helper_evaluators: Vec<E>,
    parameters: Parameters,
    isa: Isa,
}

impl<E: Evaluator> Searcher<E> {
    /// A searcher without a guide, on the best instructions that this processor has.
    pub fn new(evaluator: E) -> Self {
        Self {
            evaluator,
            guide: Unguided,
            table: Table::default(),
            memories: vec![Memory::new()],
            helper_evaluators: Vec::new(),
            parameters: Parameters::DEFAULT,
            isa: Isa::detect(),
        }
    }
}

impl<E: Evaluator, G: Guide> Searcher<E, G> {
    /// The same searcher with another kind of guide.
    pub fn with_guide<H: Guide>(self, guide: H) -> Searcher<E, H> {
        let Self { evaluator, table, memories, helper_evaluators, parameters, isa, .. } = self;
        Searcher { evaluator, guide, table, memories, helper_evaluators, parameters, isa }
    }

    /// Replaces the guide.
    pub fn set_guide(&mut self, guide: G) {
        self.guide = guide;
    }

    /// The guide, as the last search left it.
    pub fn guide(&self) -> &G {
        &self.guide
    }

    /// Replaces the evaluator, and forgets the scores that the old one gave.
    pub fn set_evaluator(&mut self, evaluator: E) {
        self.evaluator = evaluator;
        self.helper_evaluators.clear();
        self.forget();
    }

    /// The evaluator.
    pub fn evaluator(&self) -> &E {
        &self.evaluator
    }

    /// Uses these instructions. The choice changes speed, never a result. Debug builds ignore it.
    pub fn set_isa(&mut self, isa: Isa) {
        self.isa = isa;
    }

    /// Replaces the margins, reductions and bonuses.
    #[cfg(feature = "tune")]
    pub fn set_parameters(&mut self, parameters: Parameters) {
        self.parameters = parameters;
    }

    /// Searches the game's last position by the system's clock, without reports.
    ///
    /// # Panics
    ///
    /// Where there is no [`Stopwatch`]. Call [`Search::search_with`] there.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Outcome {
        let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
        self.search_with(game, limits, control, &mut |_| {})
    }

    fn forget(&mut self) {
        self.table.clear();
        self.memories.iter_mut().for_each(Memory::clear);
    }

    /// Readies the table and has the guide advise on the moves, unless there are none.
    pub(crate) fn prepare(
        &mut self,
        game: &Game,
        limits: &Limits,
        report: &mut dyn FnMut(&Report),
    ) -> ControlFlow<Outcome, Vec<RootAdvice>> {
        let mut moves = game.position().legal_moves();
        if moves.is_empty() {
            let score = if game.position().in_check() { Score::mated_in(0) } else { Score::ZERO };
            let lines = smallvec![Line { score, ..Line::default() }];
            let outcome = Outcome { lines, ..Outcome::default() };
            report(&outcome);
            return Break(outcome);
        }
        if moves.iter().any(|mv| limits.root_moves.contains(mv)) {
            moves.retain(|mv| limits.root_moves.contains(mv));
        }
        let mut advice: Vec<_> = moves.iter().copied().map(RootAdvice::new).collect();
        self.guide.advise_root(game, &mut advice);
        if !advice.iter().all(|advice| moves.contains(&advice.mv)) {
            tracing::warn!("ignoring a guide that changed the moves at the root");
            advice = moves.into_iter().map(RootAdvice::new).collect();
        }

        if !self.table.is_allocated()
            && let Err(error) = self.table.resize(DEFAULT_TABLE_MEGABYTES)
        {
            tracing::warn!(%error, "searching without a useful table");
            self.table = Table::minimal();
        }
        self.table.grow_older();
        Continue(advice)
    }

    /// Has every thread `work` until the caller's is done. Where all run the same alpha-beta search,
    /// this is Lazy SMP: helpers help only through the table.
    pub(crate) fn run_threads(
        &mut self,
        game: &Game,
        limits: &Limits,
        advice: &[RootAdvice],
        control: Control<'_>,
        report: &mut dyn FnMut(&Report),
        work: impl Fn(Isa, Assignment<'_, '_, E, G>) -> Outcome + Sync,
    ) -> Outcome {
        let progress = Progress::default();
        let (table, parameters, isa) = (&self.table, self.parameters, self.isa);
        let job = Job { game, limits, advice, control, table, parameters, progress: &progress };
        let (memory, helper_memories) = self.memories.split_at_mut(1);
        self.helper_evaluators.resize_with(helper_memories.len(), || self.evaluator.clone());

        thread::scope(|scope| {
            // Also when a report panics, or the scope would wait for the helpers for ever.
            let _finish = progress.finish_on_drop();
            for (memory, evaluator) in helper_memories.iter_mut().zip(&mut self.helper_evaluators) {
                let (job, guide, work) = (&job, self.guide.clone(), &work);
                let help = move || {
                    work(isa, Assignment { job, memory, evaluator, guide: &guide, report: None })
                };
                let builder = thread::Builder::new().name("search".into()).stack_size(STACK_SIZE);
                if let Err(error) = builder.spawn_scoped(scope, help) {
                    tracing::warn!(%error, "searching with fewer threads than asked for");
                    break;
                }
            }
            work(
                isa,
                Assignment {
                    job: &job,
                    memory: &mut memory[0],
                    evaluator: &mut self.evaluator,
                    guide: &self.guide,
                    report: Some(report),
                },
            )
        })
    }
}

impl<E: Evaluator, G: Guide> Search for Searcher<E, G> {
    fn search_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: Control<'_>,
        report: &mut dyn FnMut(&Report),
    ) -> Outcome {
        match self.prepare(game, limits, report) {
            Break(outcome) => outcome,
            Continue(advice) => {
                self.run_threads(game, limits, &advice, control, report, |isa, part| {
                    dispatch(isa, part)
                })
            }
        }
    }

    fn set_threads(&mut self, threads: usize) {
        let wanted = threads.clamp(1, MAX_THREADS);
        let kept = wanted.min(self.memories.len());
        let threads = kept + memory::room_for(wanted - kept, THREAD_BYTES);
        if threads < wanted {
            tracing::warn!(threads, "there is no memory for more threads");
        }
        self.memories.resize_with(threads, Memory::new);
    }

    fn set_table_size(&mut self, megabytes: usize) -> Result<(), TableError> {
        self.table.resize(megabytes)
    }

    fn clear(&mut self) {
        self.forget();
    }
}

impl<E, G> fmt::Debug for Searcher<E, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Searcher")
            .field("threads", &self.memories.len())
            .field("isa", &self.isa)
            .finish_non_exhaustive()
    }
}
