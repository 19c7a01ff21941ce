//! Iterative deepening: ever deeper passes over the root, until a limit is reached.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use tabiya_board::Move;
use tabiya_board::cpu::Cpu;
use tabiya_eval::{Evaluator, Guide, RootAdvice};

use super::node::Query;
use super::root::RootMove;
use super::worker::Worker;
use crate::time::Confidence;
use crate::value::{self, INFINITE};
use crate::{Outcome, Report};

/// Scores swing too much before this depth for a narrow window to pay.
const FIRST_ASPIRATION_DEPTH: i32 = 4;

/// How the best move and its score have changed from depth to depth.
#[derive(Debug, Default)]
pub(crate) struct Trend {
    best_move: Option<Move>,
    stability: u32,
    average: i32,
    score_drop: i32,
}

impl Trend {
    pub(crate) fn follow(&mut self, best: Move, value: i32) {
        match self.best_move.replace(best) {
            Some(mv) if mv == best => self.stability += 1,
            Some(_) => self.stability = 0,
            None => self.average = value,
        }
        self.score_drop = self.average - value;
        self.average = (2 * self.average + value) / 3;
    }
}

impl<E: Evaluator, G: Guide, C: Cpu> Worker<'_, E, G, C> {
    /// `revise` may change the bias of each root move before each depth.
    pub(super) fn deepen(
        &mut self,
        revise: &dyn Fn(&mut RootAdvice),
        report: &mut dyn FnMut(&Report),
    ) -> Outcome {
        let limits = self.job.limits;
        let mut moves: Vec<_> = self.job.advice.iter().copied().map(RootMove::new).collect();
        moves.sort_by_key(|root| Reverse(root.advice.rank));
        let lines = limits.lines.clamp(1, moves.len());
        let mut trend = Trend::default();
        let mut outcome = Outcome::default();

        for depth in 1..=limits.last_depth() as i32 {
            self.root_depth = depth;
            self.selective_depth = 0;
            for root in &mut moves {
                revise(&mut root.advice);
            }
            for line in 0..lines {
                self.search_line(&mut moves[line..], line == 0);
                if self.stopped {
                    break;
                }
                moves[..=line].sort_by_key(|root| Reverse((root.advice.rank, root.value)));
            }
            if self.is_main {
                // A pass that stopped before trying every defence has not proved a loss.
                let is_unproven =
                    |root: &RootMove| root.depth == depth && value::is_loss(root.value);
                // Nor do the lines of two depths compare, so several come from a finished one.
                if !(self.stopped && (lines > 1 || is_unproven(&moves[0]))) {
                    outcome.depth = moves[0].depth as u32;
                    outcome.lines = moves[..lines].iter().map(RootMove::reported).collect();
                }
                self.update_counters(&mut outcome);
                report(&outcome);
                trend.follow(moves[0].advice.mv, moves[0].value);
            }
            let effort = moves[0].nodes as f64 / self.nodes as f64;
            if self.stopped || (self.is_main && self.has_done_enough(&outcome, effort, &trend)) {
                break;
            }
        }
        outcome
    }

    /// Brings the best of `moves` to the front, looking first in a narrow window around the last score.
    fn search_line(&mut self, moves: &mut [RootMove], is_first_line: bool) {
        let rank = moves[0].advice.rank;
        let peers = moves.iter().take_while(|root| root.advice.rank == rank).count();
        let moves = &mut moves[..peers];

        if is_first_line && self.finds_wanted_mate(moves) {
            return;
        }
        let (mut alpha, mut beta) = (-INFINITE, INFINITE);
        let expected = moves[0].value;
        let mut step = self.parameters.aspiration_window() + expected * expected / 16_384;
        if self.root_depth >= FIRST_ASPIRATION_DEPTH && !value::is_decisive(expected) {
            (alpha, beta) = (widen(expected, -step), widen(expected, step));
        }
        let mut depth = self.root_depth;
        loop {
            let query = Query { alpha, beta, depth, ply: 0, cut_node: false, excluded: None };
            let score = self.search_root(moves, query, is_first_line);
            if self.stopped || (alpha < score && score < beta) {
                return;
            }
            if score <= alpha {
                beta = alpha.midpoint(beta).max(alpha + 1);
                alpha = widen(score, -step);
                depth = self.root_depth;
            } else {
                beta = widen(score, step);
                // A move that is better than hoped needs less depth to confirm, unless it mates.
                if !value::is_decisive(score) {
                    depth = (depth - 1).max(self.root_depth - 3).max(1);
                }
            }
            step = (step + step / 2).min(INFINITE);
        }
    }

    /// Under a mate limit, first asks for that mate alone. With such a window nothing is pruned for
    /// losing material, so sacrifices are seen as early as any move.
    fn finds_wanted_mate(&mut self, moves: &mut [RootMove]) -> bool {
        let Some(alpha) = self.job.limits.below_wanted_mate() else { return false };
        let depth = self.root_depth;
        let query = Query { alpha, beta: INFINITE, depth, ply: 0, cut_node: false, excluded: None };
        self.search_root(moves, query, true) > alpha || self.stopped
    }

    pub(super) fn update_counters(&mut self, outcome: &mut Outcome) {
        outcome.selective_depth = outcome.selective_depth.max(self.selective_depth as u32);
        outcome.nodes = self.share_counts();
        outcome.table_hits = self.job.progress.table_hits.load(Relaxed);
        outcome.table_fill = self.table.fill();
        outcome.elapsed = self.job.control.clock.elapsed();
    }

    /// `effort` is the share of the work that went into the best move.
    pub(super) fn has_done_enough(
        &mut self,
        outcome: &Outcome,
        effort: f64,
        trend: &Trend,
    ) -> bool {
        let (limits, signals) = (self.job.limits, self.job.control.signals);
        let reached = |limit: Option<u64>| limit.is_some_and(|limit| outcome.nodes >= limit);
        let mate = outcome.score().mate_moves().map(i32::unsigned_abs);
        let found_mate = mate.zip(limits.mate).is_some_and(|(found, wanted)| found <= wanted);
        let no_mate = limits.mate.is_some_and(|wanted| is_far_beyond(outcome.depth, wanted));
        let spent = reached(limits.nodes) || reached(limits.soft_nodes);
        if signals.is_stopped() || found_mate || no_mate || spent {
            return true;
        }
        let confidence = Confidence {
            effort,
            stability: trend.stability,
            score_drop: trend.score_drop,
            only_move: self.job.advice.len() == 1,
        };
        let mate_is_sure =
            limits.clock.is_some() && mate.is_some_and(|moves| is_far_beyond(outcome.depth, moves));
        self.overdue =
            mate_is_sure || !self.budget.allows_another_depth(outcome.elapsed, confidence);
        self.overdue && !signals.is_pondering()
    }
}

/// Whether more depth is unlikely to find a mate in this many moves, or to shorten one.
fn is_far_beyond(depth: u32, mate_moves: u32) -> bool {
    depth >= mate_moves.saturating_mul(4).saturating_add(8)
}

/// An edge of the window, `step` from `score`. Past the estimates it opens fully.
pub(super) fn widen(score: i32, step: i32) -> i32 {
    if value::is_decisive(score + step) { step.signum() * INFINITE } else { score + step }
}
