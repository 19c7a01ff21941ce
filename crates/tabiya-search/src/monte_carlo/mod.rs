//! Monte-Carlo tree search, with alpha-beta in place of random games.
//!
//! A [`playout`] has three steps. Selection descends the [`tree`] by upper confidence bounds.
//! [`expansion`] has the [`leaf`] search score the moves of the [`node`] where that ends. Backup
//! carries the result to the root by minimax. A node is expanded again, deeper, as its visits grow,
//! so no move is written off for good.

mod expansion;
mod helpers;
mod leaf;
mod node;
mod playout;
mod reading;
mod reuse;
#[cfg(test)]
mod tests;
mod tree;

use std::fmt;
use std::ops::ControlFlow::{Break, Continue};

use tabiya_board::Game;
use tabiya_eval::{ChancesModel, Evaluator, Guide, RootAdvice, Score, Unguided};

pub use self::helpers::TreeHelpers;
use self::playout::TreeWorker;
use self::reuse::Place;
use self::tree::SharedTree;
use crate::alpha_beta::Job;
use crate::{
    Control, Limits, Observer, Outcome, Report, Search, Searcher, Signals, Stopwatch, TableError,
};

const MEGABYTE: usize = 1 << 20;

/// How a [`MonteCarlo`] search uses its threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TreeMode {
    /// One thread grows the tree and takes its best move, however many threads were set.
    #[default]
    Single,
    /// All threads run alpha-beta, and [some](TreeHelpers) also grow a tree. Its favourites get a bonus at
    /// alpha-beta's root, and a quicker mate that the tree proves is played. With only one thread
    /// this is `Single`.
    Multi,
}

/// A Monte-Carlo tree search whose leaves a [`Searcher`] scores, with that searcher's guide.
///
/// Its reports have [`candidates`](Report::candidates), and their depth is that to which the root's
/// moves were last searched. In `Single` mode it repeats its results as a `Searcher` does.
///
/// ```
/// use tabiya_board::Game;
/// use tabiya_hce::Hce;
/// use tabiya_search::{Limits, MonteCarlo, Searcher};
///
/// let mut search = MonteCarlo::new(Searcher::new(Hce::default()));
/// let outcome = search.search(&Game::default(), &Limits::nodes(20_000));
/// assert_eq!(outcome.candidates.len(), 20);
/// assert!(outcome.candidates.iter().any(|candidate| candidate.visits > 0));
/// ```
pub struct MonteCarlo<E, G = Unguided> {
    searcher: Searcher<E, G>,
    mode: TreeMode,
    threads: usize,
    helpers: TreeHelpers,
    tree: SharedTree,
    /// The root of the last search, and the guide's revision then, unless the tree is not to be trusted.
    last_root: Option<(Place, usize)>,
}

impl<E: Evaluator, G: Guide> MonteCarlo<E, G> {
    /// A search in `Single` mode, with one thread and a tree of at most 16 MB.
    pub fn new(mut searcher: Searcher<E, G>) -> Self {
        searcher.set_threads(1);
        Self {
            searcher,
            mode: TreeMode::Single,
            threads: 1,
            helpers: TreeHelpers::default(),
            tree: SharedTree::new(16 * MEGABYTE),
            last_root: None,
        }
    }

    /// The searcher at the leaves, through which to change the evaluator or the guide. The next search
    /// then starts a new tree.
    pub fn searcher_mut(&mut self) -> &mut Searcher<E, G> {
        self.last_root = None;
        &mut self.searcher
    }

    /// Changes how threads are used.
    pub fn set_mode(&mut self, mode: TreeMode) {
        self.mode = mode;
        self.set_threads(self.threads);
    }

    /// Changes how much of a search in `Multi` mode goes to the tree.
    pub fn set_helpers(&mut self, helpers: TreeHelpers) {
        self.helpers = helpers;
    }

    /// Lets the tree take from 1 to 65,536 MB besides the table. Memory is touched only as the tree
    /// grows. Once it is full, or if the system grants less, its leaves are searched ever deeper.
    pub fn set_tree_size(&mut self, megabytes: usize) {
        self.tree = SharedTree::new(megabytes.clamp(1, 1 << 16).saturating_mul(MEGABYTE));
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

    fn threads_used(&self) -> usize {
        if self.mode == TreeMode::Multi { self.threads } else { 1 }
    }

    /// Moves the tree's root to the game's last position, and keeps what it knows from there on.
    fn replant(&mut self, game: &Game, advice: &[RootAdvice], lines: usize) {
        let (tree, revision) = (&mut self.tree.lock(), self.searcher.guide().revision());
        tree.parameters = self.searcher.parameters();
        let last_root = self.last_root.replace((Place::of(game), revision));
        let played = last_root.filter(|it| it.1 == revision).and_then(|it| it.0.moves_since(game));
        let kept = played.filter(|moves| !moves.is_empty()).and_then(|moves| tree.subtree(moves));
        tree.reset(advice, lines);
        if let Some(subtree) = kept {
            tree.graft(subtree);
        }
    }
}

impl<E: Evaluator, G: Guide> Search for MonteCarlo<E, G> {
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
        // The number may have been changed through `searcher_mut`.
        self.searcher.set_threads(self.threads_used());
        let mut advice = match self.searcher.prepare(game, limits, observer) {
            Break(outcome) => return outcome,
            Continue(advice) => advice,
        };
        let is_gated = self.mode == TreeMode::Multi && self.helpers.max_score.is_some();
        let tree_leads = self.threads_used() == 1 && !is_gated;
        if tree_leads && limits.lines <= 1 {
            // The tree compares scores of many depths, so a favour keeps one worth throughout.
            for RootAdvice { bias, favour, .. } in &mut advice {
                let allowance =
                    ChancesModel::SELF_PLAY.allowance(Score::ZERO, game.position(), *favour);
                *bias = bias.saturating_add(allowance);
            }
        }
        self.replant(game, &advice, limits.lines);
        let (tree, helpers) = (&self.tree, self.helpers);
        let job = Job { game, limits, advice: &advice, control };
        self.searcher.run_threads(job, observer, &|search, observer| {
            if tree_leads {
                TreeWorker::new(search, tree).lead(observer)
            } else {
                helpers::run_thread(search, tree, helpers, observer)
            }
        })
    }

    fn set_threads(&mut self, threads: usize) {
        self.threads = threads;
        self.searcher.set_threads(self.threads_used());
    }

    fn set_table_size(&mut self, megabytes: usize) -> Result<(), TableError> {
        self.searcher.set_table_size(megabytes)
    }

    fn clear(&mut self) {
        self.searcher_mut().clear();
    }
}

impl<E, G> fmt::Debug for MonteCarlo<E, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MonteCarlo")
            .field("searcher", &self.searcher)
            .field("mode", &self.mode)
            .finish_non_exhaustive()
    }
}
