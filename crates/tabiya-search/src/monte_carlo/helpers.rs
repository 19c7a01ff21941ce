//! `Multi` mode: alpha-beta on every thread, some of which take turns at the tree.

use tabiya_board::Position;
use tabiya_eval::{RootAdvice, Score};

use super::playout::TreeWorker;
use super::tree::SharedTree;
use crate::alpha_beta::{Companion, NodeSearch, iterative_deepening};
use crate::{CurrentMove, Observer, Outcome, Report};

/// How much of a search in [`Multi`](crate::TreeMode::Multi) mode goes to the tree.
///
/// ```
/// let mut helpers = tabiya_search::TreeHelpers::default();
/// assert_eq!((helpers.threads, helpers.percent), (1, 20));
/// helpers.percent = 80;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TreeHelpers {
    /// The threads that work on the tree. The main thread is never one of them.
    pub threads: usize,
    /// The share of their nodes that they give it, up to 99. With the rest they help alpha-beta.
    pub percent: u32,
    /// The visits that a move needs before the tree's opinion of it counts.
    pub min_visits: u32,
    /// The tree rests while alpha-beta's score is above this, and is then never the only search.
    pub max_score: Option<Score>,
}

impl Default for TreeHelpers {
    fn default() -> Self {
        Self { threads: 1, percent: 20, min_visits: 5, max_score: None }
    }
}

/// One thread's part.
pub(super) fn run_thread(
    search: &mut dyn NodeSearch<'_>,
    tree: &SharedTree,
    helpers: TreeHelpers,
    observer: &mut dyn Observer,
) -> Outcome {
    match search.worker().number {
        0 => {
            let root = search.worker().job.game.position();
            let mut amended = Amended { tree, root, observer, outcome: Outcome::default() };
            iterative_deepening(search, &mut Voter { tree, helpers }, &mut amended);
            amended.outcome
        }
        number if number <= helpers.threads => {
            iterative_deepening(search, &mut Grower { tree, helpers, nodes: 0 }, observer)
        }
        _ => iterative_deepening(search, &mut (), observer),
    }
}

/// Brings the tree's vote to the main thread.
struct Voter<'a> {
    tree: &'a SharedTree,
    helpers: TreeHelpers,
}

impl Companion for Voter<'_> {
    fn revise(&self, advice: &mut RootAdvice) {
        self.tree.lock().vote(advice, self.helpers.min_visits);
    }
}

/// Grows the tree between a helper's depths.
struct Grower<'a> {
    tree: &'a SharedTree,
    helpers: TreeHelpers,
    /// Those that went to the tree.
    nodes: u64,
}

impl Companion for Grower<'_> {
    fn take_turn(&mut self, search: &mut dyn NodeSearch<'_>, score: Score) {
        if self.helpers.max_score.is_none_or(|most| score <= most) {
            let (before, percent) =
                (search.worker().nodes, u64::from(self.helpers.percent.min(99)));
            let due = (before - self.nodes) * percent / (100 - percent);
            TreeWorker::new(search, self.tree).grow(due.saturating_sub(self.nodes));
            self.nodes += search.worker().nodes - before;
        }
    }
}

/// Passes on alpha-beta's reports, with what the tree has to add.
struct Amended<'a> {
    tree: &'a SharedTree,
    root: &'a Position,
    observer: &'a mut dyn Observer,
    outcome: Outcome,
}

impl Observer for Amended<'_> {
    fn report(&mut self, report: &Report) {
        self.outcome.clone_from(report);
        self.tree.lock().amend(self.root, &mut self.outcome);
        self.observer.report(&self.outcome);
    }

    fn current_move(&mut self, current: CurrentMove) {
        self.observer.current_move(current);
    }
}
