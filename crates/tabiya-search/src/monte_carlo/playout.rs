//! Playouts, and each thread's part in them.

use std::thread;

use tabiya_board::{Move, Position};
use tabiya_eval::MAX_PLY;

use super::expansion::{Expansion, MateSearch};
use super::leaf::LeafSearch;
use super::tree::{Backup, Path, Selection, SharedTree};
use crate::alpha_beta::{NodeSearch, Stability, iterative_deepening};
use crate::{CurrentMove, Limits, Observer, Outcome, Report};

/// Nodes between looks at the soft limits.
const LOOK_INTERVAL: u64 = 2048;

/// One thread's part in a Monte-Carlo search. If it `has_helpers`, they grow the tree and the main
/// thread runs alpha-beta.
pub(super) fn run_thread(
    search: &mut dyn NodeSearch<'_>,
    tree: &SharedTree,
    has_helpers: bool,
    observer: &mut dyn Observer,
) -> Outcome {
    let (job, is_main) = (search.worker().job, search.worker().is_main);
    let (root, limits) = (job.game.position(), job.limits);
    if is_main && has_helpers {
        let mut amended = Amended { tree, root, observer, outcome: Outcome::default() };
        iterative_deepening(search, &|advice| tree.lock().vote(advice), &mut amended);
        return amended.outcome;
    }
    let mut worker = TreeWorker {
        leaf: LeafSearch(search),
        tree,
        root,
        limits,
        expansion: Expansion::default(),
    };
    if is_main { worker.lead(observer) } else { worker.help() }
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

struct TreeWorker<'s, 'a> {
    leaf: LeafSearch<'s, 'a>,
    tree: &'s SharedTree,
    root: &'s Position,
    limits: &'s Limits,
    expansion: Expansion,
}

impl TreeWorker<'_, '_> {
    /// Grows the tree until a limit is reached, and reports each depth.
    fn lead(&mut self, observer: &mut dyn Observer) -> Outcome {
        let (mut outcome, mut stability) = (Outcome::default(), Stability::default());
        loop {
            self.play_out();
            let has_deepened = self.tree.lock().depth() > outcome.depth;
            let is_time_to_look = self.leaf.worker().nodes >= outcome.nodes + LOOK_INTERVAL;
            if !(has_deepened || is_time_to_look || self.leaf.worker().stopped) {
                continue;
            }
            self.tree.lock().describe(self.root, &mut outcome);
            self.leaf.worker().update_counters(&mut outcome);
            let best = outcome.candidates[0];
            if has_deepened {
                stability.follow(best.mv, best.score.raw());
            }
            // Alpha-beta overruns the soft limit to finish a depth. Claiming less confidence gives
            // the tree, which can stop at any playout, about as much time.
            let visits: u64 = outcome.candidates.iter().map(|candidate| candidate.visits).sum();
            let effort = best.visits as f64 / visits.max(1) as f64 / 2.0;
            let is_done = outcome.depth >= self.limits.last_depth()
                || self.leaf.worker().stopped
                || self.leaf.worker().has_done_enough(&outcome, effort, &stability);
            if has_deepened || is_done {
                observer.report(&outcome);
            }
            if is_done {
                return outcome;
            }
        }
    }

    /// Grows the tree until the main thread is done.
    fn help(&mut self) -> Outcome {
        while !self.leaf.worker().stopped && self.tree.lock().depth() < MAX_PLY as u32 - 1 {
            self.play_out();
        }
        Outcome::default()
    }

    /// Selection, then expansion and backup.
    fn play_out(&mut self) {
        let mut path = Path::new();
        let selection = self.tree.lock().select_leaf(&mut path);
        if let Selection::Expand(depth) = selection {
            self.visit(self.root, &path, 0, depth);
        }
        self.tree.lock().finish_playout(&path, selection);
        if selection == Selection::Blocked {
            thread::yield_now();
        }
        // Alpha-beta checks the hard limits only as it makes moves, and this playout may have made none.
        self.leaf.worker().poll();
    }

    /// Follows `path` from `ply` to its end, expands that to `depth`, and backs the result up.
    /// Returns whether the parent has anything to back up in turn.
    fn visit(
        &mut self,
        position: &Position,
        path: &[(usize, Option<Move>)],
        ply: usize,
        depth: i32,
    ) -> bool {
        let index = path[ply].0;
        let mut backup = if let Some(&(_, Some(mv))) = path.get(ply + 1) {
            let child = self.leaf.enter(position, mv, ply);
            let has_news = !self.leaf.worker().stopped && self.visit(&child, path, ply + 1, depth);
            self.leaf.leave();
            if !has_news {
                return false;
            }
            self.tree.lock().back_up(index, &mut self.expansion)
        } else if ply > 0 && self.leaf.is_final(position, ply, depth) {
            self.tree.lock().close(index)
        } else {
            self.tree.lock().open(index, position, depth, &mut self.expansion)
        };
        loop {
            backup = match backup {
                Backup::Expanding => self.expand(position, index, ply),
                Backup::Settled(mv, score, depth) => {
                    self.leaf.store_in_tt(position, ply, mv, score, depth);
                    return true;
                }
                Backup::Done => return false,
            };
        }
    }

    fn expand(&mut self, position: &Position, index: usize, ply: usize) -> Backup {
        let (leaf, expansion) = (&mut self.leaf, &mut self.expansion);
        let (depth, first) = (expansion.depth(), expansion.favourite());
        if let Some(floor) = self.limits.below_wanted_mate().filter(|_| ply == 0) {
            leaf.search_moves(position, ply, depth, first, &mut MateSearch { expansion, floor });
        }
        if !leaf.worker().stopped {
            leaf.search_moves(position, ply, depth, first, expansion);
        }
        if leaf.worker().stopped {
            self.tree.lock().record(index, expansion, false);
            return Backup::Done;
        }
        expansion.finish();
        let mut tree = self.tree.lock();
        tree.record(index, expansion, true);
        tree.back_up(index, expansion)
    }
}
