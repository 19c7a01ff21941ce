//! The soft limits: whether to start another depth.

use tabiya_board::Move;

use super::worker::Worker;
use crate::Outcome;
use crate::time::BestMoveStability;

/// Best-move stability: how the best move and its score have changed from depth to depth.
#[derive(Debug, Default)]
pub(crate) struct Stability {
    best_move: Option<Move>,
    /// Depths in a row that chose it.
    depths: u32,
    average: i32,
    score_drop: i32,
}

impl Stability {
    pub(crate) fn follow(&mut self, best: Move, value: i32) {
        match self.best_move.replace(best) {
            Some(mv) if mv == best => self.depths += 1,
            Some(_) => self.depths = 0,
            None => self.average = value,
        }
        self.score_drop = self.average - value;
        self.average = (2 * self.average + value) / 3;
    }
}

impl Worker<'_> {
    /// `effort` is the share of the work that went into the best move.
    pub(crate) fn has_done_enough(
        &mut self,
        outcome: &Outcome,
        effort: f64,
        stability: &Stability,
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
        let stability = BestMoveStability {
            effort,
            stability: stability.depths,
            score_drop: stability.score_drop,
            only_move: self.job.advice.len() == 1,
        };
        let mate_is_sure =
            limits.is_for_a_game() && mate.is_some_and(|moves| is_far_beyond(outcome.depth, moves));
        self.overdue =
            mate_is_sure || !self.time_manager.allows_another_depth(outcome.elapsed, stability);
        self.overdue && !signals.is_pondering()
    }
}

/// Whether more depth is unlikely to find a mate in this many moves, or to shorten one.
fn is_far_beyond(depth: u32, mate_moves: u32) -> bool {
    depth >= mate_moves.saturating_mul(4).saturating_add(8)
}
