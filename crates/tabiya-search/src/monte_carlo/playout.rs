//! Playouts.

use std::thread;

use tabiya_board::{Move, Position};
use tabiya_eval::MAX_PLY;

use super::expansion::{Expansion, MateSearch};
use super::leaf::LeafSearch;
use super::tree::{Backup, Path, Selection, SharedTree};
use crate::alpha_beta::{NodeSearch, Stability};
use crate::{Limits, Observer, Outcome};

/// Nodes between looks at the soft limits.
const LOOK_INTERVAL: u64 = 2048;

/// One thread at work on the tree.
pub(super) struct TreeWorker<'s, 'a> {
    leaf: LeafSearch<'s, 'a>,
    tree: &'s SharedTree,
    root: &'s Position,
    limits: &'s Limits,
    expansion: Expansion,
}

impl<'s, 'a> TreeWorker<'s, 'a> {
    pub(super) fn new(search: &'s mut dyn NodeSearch<'a>, tree: &'s SharedTree) -> Self {
        let job = search.worker().job;
        let (root, limits) = (job.game.position(), job.limits);
        Self { leaf: LeafSearch(search), tree, root, limits, expansion: Expansion::default() }
    }

    /// Grows the tree until a limit is reached, and reports each depth.
    pub(super) fn lead(&mut self, observer: &mut dyn Observer) -> Outcome {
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

    /// Grows the tree until it has spent `nodes`, or the search ends.
    pub(super) fn grow(&mut self, nodes: u64) {
        let end = self.leaf.worker().nodes + nodes;
        while self.leaf.worker().nodes < end
            && !self.leaf.worker().stopped
            && self.tree.lock().depth() < MAX_PLY as u32 - 1
        {
            self.play_out();
        }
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
