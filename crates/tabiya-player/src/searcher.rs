//! The one compiled search.

use tabiya_board::Game;
use tabiya_board::cpu::Isa;
use tabiya_search::{
    Control, Limits, MonteCarlo, Observer, Outcome, Report, Search, Searcher, Signals, Stopwatch,
    TableError, TreeHelpers, TreeMode,
};

use crate::corrected::Corrected;
use crate::evaluator::AnyEvaluator;
use crate::guides::Guides;

/// Alpha-beta or Monte-Carlo search with any of Tabiya's evaluators and guides.
///
/// [`PlayerConfig::searcher`](crate::PlayerConfig::searcher) makes one. It starts with one thread and a
/// transposition table of 16 MB; [`Search`] changes both.
///
/// ```
/// use tabiya_board::{Game, Position};
/// use tabiya_player::PlayerConfig;
/// use tabiya_search::Limits;
///
/// let position: Position = "6k1/5ppp/8/8/8/8/8/1R4K1 w - - 0 1".parse()?;
/// let outcome = PlayerConfig::default().searcher().search(&Game::from(position), &Limits::depth(3));
/// assert_eq!(outcome.score().to_string(), "#1");
/// # Ok::<(), tabiya_board::FenError>(())
/// ```
#[derive(Debug)]
pub struct AnySearcher {
    /// The tree wraps the alpha-beta search at its leaves, which also serves alone.
    tree: Box<MonteCarlo<Corrected, Guides>>,
    uses_tree: bool,
    threads: usize,
}

// A function that could be inlined would be compiled again, with the whole search, in each crate that calls it.
impl AnySearcher {
    #[inline(never)]
    pub(crate) fn new(evaluator: AnyEvaluator, guides: Guides) -> Self {
        let evaluator = Corrected::new(evaluator, &guides);
        let tree = Box::new(MonteCarlo::new(Searcher::new(evaluator).with_guide(guides)));
        Self { tree, uses_tree: false, threads: 1 }
    }

    /// Replaces both, and forgets the scores that the old ones gave.
    pub(crate) fn refit(&mut self, evaluator: AnyEvaluator, guides: Guides) {
        self.tree.searcher_mut().set_evaluator(Corrected::new(evaluator, &guides));
        self.tree.searcher_mut().set_guide(guides);
    }

    /// Switches to a tree of at most `megabytes`, or back to alpha-beta.
    pub(crate) fn set_tree(
        &mut self,
        mode: Option<TreeMode>,
        megabytes: usize,
        helpers: TreeHelpers,
    ) {
        self.uses_tree = mode.is_some();
        self.tree.set_tree_size(megabytes);
        self.tree.set_helpers(helpers);
        self.tree.set_mode(mode.unwrap_or_default());
        self.set_threads(self.threads);
    }

    pub(crate) fn set_full_depth_threads(&mut self, threads: usize) {
        self.tree.searcher_mut().set_full_depth_threads(threads);
    }

    /// Uses these instructions. The choice changes speed, never a result.
    pub fn set_isa(&mut self, isa: Isa) {
        self.tree.searcher_mut().set_isa(isa);
    }

    /// Replaces the margins, reductions and bonuses.
    #[cfg(feature = "tune")]
    pub fn set_parameters(&mut self, parameters: tabiya_search::Parameters) {
        self.tree.searcher_mut().set_parameters(parameters);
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

    #[inline(never)]
    fn active(&mut self) -> &mut dyn Search {
        if self.uses_tree { &mut *self.tree } else { self.tree.searcher_mut() }
    }
}

impl Search for AnySearcher {
    fn search_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: Control<'_>,
        report: &mut dyn FnMut(&Report),
    ) -> Outcome {
        self.active().search_with(game, limits, control, report)
    }

    fn search_observed(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: Control<'_>,
        observer: &mut dyn Observer,
    ) -> Outcome {
        self.active().search_observed(game, limits, control, observer)
    }

    fn set_threads(&mut self, threads: usize) {
        let threads = if cfg!(feature = "threads") { threads } else { 1 };
        self.threads = threads;
        self.active().set_threads(threads);
    }

    fn set_table_size(&mut self, megabytes: usize) -> Result<(), TableError> {
        self.active().set_table_size(megabytes)
    }

    fn clear(&mut self) {
        self.active().clear();
    }
}
