//! Iterative deepening: ever deeper passes over the root, until a limit is reached.

use std::cmp::Reverse;

use tabiya_eval::{RootAdvice, Score};

use super::favour::Concession;
use super::mate_hunt::MateHunt;
use super::node::Query;
use super::node_search::NodeSearch;
use super::root::{RootMove, RootSearch};
use super::stopping::Stability;
use crate::value::{self, INFINITE};
use crate::{Observer, Outcome};

/// Scores swing too much before this depth for a narrow window to pay.
const FIRST_ASPIRATION_DEPTH: i32 = 4;

/// Another search that runs beside this one, and has its say before each depth.
pub(crate) trait Companion {
    /// May borrow the thread. `score` is that of the depth before.
    fn take_turn(&mut self, _search: &mut dyn NodeSearch<'_>, _score: Score) {}

    /// May change the bias of a root move.
    fn revise(&self, _advice: &mut RootAdvice) {}
}

impl Companion for () {}

/// The whole alpha-beta search.
pub(crate) fn iterative_deepening(
    search: &mut dyn NodeSearch<'_>,
    companion: &mut dyn Companion,
    observer: &mut dyn Observer,
) -> Outcome {
    let job = search.worker().job;
    let mut moves: Vec<_> = job.advice.iter().copied().map(RootMove::new).collect();
    sort_best_first(&mut moves);
    let lines = job.limits.lines.clamp(1, moves.len());
    let mut stability = Stability::default();
    let mut outcome = Outcome::default();
    let mut hunt = MateHunt::new(search.worker());
    let mut concession = Concession::default();
    let has_favourites = lines == 1 && job.advice.iter().any(|advice| advice.favour > 0);

    for depth in 1..=job.limits.last_depth() as i32 {
        companion.take_turn(search, moves[0].line.score);
        search.worker().root_depth = depth;
        search.worker().selective_depth = 0;
        for root in &mut moves {
            companion.revise(&mut root.advice);
        }
        if has_favourites {
            concession.grant(job.game.position(), &mut moves);
        }
        // MultiPV: each line is the best of the moves that the lines before it have left.
        for pv_index in 0..lines {
            RootSearch { search, observer, pv_index }.aspiration_search(&mut moves[pv_index..]);
            if search.worker().stopped {
                break;
            }
            sort_best_first(&mut moves[..=pv_index]);
        }
        let is_cut_short = search.worker().stopped;
        if has_favourites && !is_cut_short {
            concession.measure(search, &moves);
        }
        hunt.catch_up(search, &moves);
        let worker = search.worker();
        if worker.is_main() {
            // A pass that stopped before trying every defence has not proved a loss.
            let is_unproven = |root: &RootMove| root.depth == depth && value::is_loss(root.value);
            // Nor do the lines of two depths compare, so several come from a finished one.
            if !(is_cut_short && (lines > 1 || is_unproven(&moves[0]))) {
                outcome.depth = moves[0].depth as u32;
                outcome.lines =
                    moves[..lines].iter().map(|root| root.reported(&concession)).collect();
            }
            outcome.lines[0] = hunt.best_line(worker, std::mem::take(&mut outcome.lines[0]));
            worker.update_counters(&mut outcome);
            observer.report(&outcome);
            stability.follow(moves[0].advice.mv, moves[0].value);
        }
        let effort = moves[0].nodes as f64 / (worker.nodes - hunt.nodes) as f64;
        if worker.stopped
            || (worker.is_main() && worker.has_done_enough(&outcome, effort, &stability))
        {
            break;
        }
    }
    outcome
}

fn sort_best_first(moves: &mut [RootMove]) {
    moves.sort_by_key(|root| Reverse((root.advice.rank, root.value)));
}

impl RootSearch<'_, '_> {
    /// Aspiration windows: brings the best of `moves` to the front, looking first in a narrow window
    /// around the last score, and widening it on a fail low or a fail high.
    pub(super) fn aspiration_search(&mut self, moves: &mut [RootMove]) {
        let root_depth = self.search.worker().root_depth;
        let rank = moves[0].advice.rank;
        let peers = moves.iter().take_while(|root| root.advice.rank == rank).count();
        let moves = &mut moves[..peers];

        if self.pv_index == 0 && self.finds_wanted_mate(moves) {
            return;
        }
        let (mut alpha, mut beta) = (-INFINITE, INFINITE);
        let expected = moves[0].value;
        let mut step =
            self.search.worker().parameters.aspiration_window() + expected * expected / 16_384;
        if root_depth >= FIRST_ASPIRATION_DEPTH && !value::is_decisive(expected) {
            (alpha, beta) = (widen(expected, -step), widen(expected, step));
        }
        let mut depth = root_depth;
        loop {
            let query = Query { alpha, beta, depth, ply: 0, cut_node: false, excluded: None };
            let score = self.search_root(moves, query);
            if self.search.worker().stopped || (alpha < score && score < beta) {
                return;
            }
            if score <= alpha {
                beta = alpha.midpoint(beta).max(alpha + 1);
                alpha = widen(score, -step);
                depth = root_depth;
            } else {
                beta = widen(score, step);
                // A move that is better than hoped needs less depth to confirm, unless it mates.
                if !value::is_decisive(score) {
                    depth = (depth - 1).max(root_depth - 3).max(1);
                }
            }
            step = (step + step / 2).min(INFINITE);
        }
    }

    /// Under a mate limit, first asks for that mate alone. With such a window nothing is pruned for
    /// losing material, so sacrifices are seen as early as any move.
    fn finds_wanted_mate(&mut self, moves: &mut [RootMove]) -> bool {
        let Some(alpha) = self.search.worker().job.limits.below_wanted_mate() else { return false };
        let depth = self.search.worker().root_depth;
        let query = Query { alpha, beta: INFINITE, depth, ply: 0, cut_node: false, excluded: None };
        self.search_root(moves, query) > alpha || self.search.worker().stopped
    }
}

/// An edge of the window, `step` from `score`. Past the estimates it opens fully.
pub(crate) fn widen(score: i32, step: i32) -> i32 {
    if value::is_decisive(score + step) { step.signum() * INFINITE } else { score + step }
}
