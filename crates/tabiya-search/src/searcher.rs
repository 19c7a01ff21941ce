//! The alpha-beta search as its users hold it.

use std::fmt;
use std::ops::ControlFlow::{self, Break, Continue};

use tabiya_board::Game;
use tabiya_board::cpu::Isa;
use tabiya_eval::{Evaluator, Guide, RootAdvice, Unguided};

use crate::alpha_beta::{Job, dispatch, iterative_deepening};
use crate::parameters::Parameters;
use crate::pool::{Algorithm, Helper, Pool};
use crate::{Control, Limits, Observer, Outcome, Report, Search, Signals, Stopwatch, TableError};

/// An alpha-beta search with its evaluator, its guide, and what it keeps between moves.
///
/// It starts with one thread and a transposition table of 16 MB; [`Search`] changes both.
///
/// ```
/// use tabiya_board::Game;
/// use tabiya_hce::Hce;
/// use tabiya_search::{Limits, Searcher};
///
/// // One searcher plays a whole game, so that each move gains from the searches before it.
/// let (mut searcher, mut game) = (Searcher::new(Hce::default()), Game::default());
/// while game.moves().len() < 6
///     && let Some(mv) = searcher.search(&game, &Limits::nodes(2000)).best_move()
/// {
///     game.play(mv)?;
/// }
/// assert_eq!(game.position().fullmove_number(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Searcher<E, G = Unguided> {
    evaluator: E,
    guide: G,
    /// The helper threads' clones of the evaluator, kept for their caches.
    helper_evaluators: Vec<E>,
    pool: Pool,
}

impl<E: Evaluator> Searcher<E> {
    /// A searcher without a guide, on the best instructions that this processor has.
    pub fn new(evaluator: E) -> Self {
        Self { evaluator, guide: Unguided, helper_evaluators: Vec::new(), pool: Pool::new() }
    }
}

impl<E: Evaluator, G: Guide> Searcher<E, G> {
    /// The same searcher with another kind of guide.
    pub fn with_guide<H: Guide>(self, guide: H) -> Searcher<E, H> {
        let Self { evaluator, helper_evaluators, pool, .. } = self;
        Searcher { evaluator, guide, helper_evaluators, pool }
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
        self.pool.clear();
    }

    /// The evaluator.
    pub fn evaluator(&self) -> &E {
        &self.evaluator
    }

    /// Uses these instructions. The choice changes speed, never a result.
    pub fn set_isa(&mut self, isa: Isa) {
        self.pool.isa = isa;
    }

    /// Has this many of the threads search without forward pruning and reductions. They get far less deep,
    /// but overlook nothing on the way. The thread that chooses the move is the last to be taken.
    pub fn set_full_depth_threads(&mut self, threads: usize) {
        self.pool.full_depth_threads = threads;
    }

    /// Replaces the margins, reductions and bonuses.
    #[cfg(feature = "tune")]
    pub fn set_parameters(&mut self, parameters: Parameters) {
        self.pool.parameters = parameters;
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

    pub(crate) fn parameters(&self) -> Parameters {
        self.pool.parameters
    }

    /// Readies the TT and has the guide advise on the moves, unless there are none.
    pub(crate) fn prepare(
        &mut self,
        game: &Game,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> ControlFlow<Outcome, Vec<RootAdvice>> {
        self.pool.follow_guide(self.guide.revision());
        self.pool
            .prepare(game, limits, observer, &mut |advice| self.guide.advise_root(game, advice))
    }

    /// Gives each thread its evaluator and guide, and has it run `algorithm`.
    pub(crate) fn run_threads(
        &mut self,
        job: Job<'_>,
        observer: &mut dyn Observer,
        algorithm: Algorithm<'_>,
    ) -> Outcome {
        let Self { evaluator, guide, helper_evaluators, pool } = self;
        helper_evaluators.resize_with(pool.threads() - 1, || evaluator.clone());
        let mut helpers: Vec<Helper<'_>> = Vec::new();
        for evaluator in helper_evaluators {
            let guide = guide.clone();
            helpers.push(Box::new(move |isa, worker, driver| {
                dispatch(isa, worker, evaluator, &guide, driver)
            }));
        }
        pool.run(
            job,
            observer,
            algorithm,
            &mut |isa, worker, driver| dispatch(isa, worker, evaluator, guide, driver),
            helpers,
        )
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
        self.search_observed(game, limits, control, &mut |latest: &Report| report(latest))
    }

    fn search_observed(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: Control<'_>,
        observer: &mut dyn Observer,
    ) -> Outcome {
        let advice = match self.prepare(game, limits, observer) {
            Break(outcome) => return outcome,
            Continue(advice) => advice,
        };
        let job = Job { game, limits, advice: &advice, control };
        self.run_threads(job, observer, &|search, observer| {
            iterative_deepening(search, &mut (), observer)
        })
    }

    fn set_threads(&mut self, threads: usize) {
        self.pool.set_threads(threads);
    }

    fn set_table_size(&mut self, megabytes: usize) -> Result<(), TableError> {
        self.pool.tt.resize(megabytes)
    }

    fn clear(&mut self) {
        self.pool.clear();
    }
}

impl<E, G> fmt::Debug for Searcher<E, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Searcher")
            .field("threads", &self.pool.threads())
            .field("isa", &self.pool.isa)
            .finish_non_exhaustive()
    }
}
