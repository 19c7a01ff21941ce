//! What the history learns from a node.

use arrayvec::ArrayVec;
use tabiya_board::Move;
use tabiya_board::cpu::Cpu;
use tabiya_eval::{Evaluator, Guide};

use super::history::Context;
use super::node::{Node, Query};
use super::worker::Worker;
use crate::value::NONE;

/// Moves that were searched and did not cause the cutoff.
pub(super) type Failures = ArrayVec<Move, 32>;

impl<E: Evaluator, G: Guide, C: Cpu> Worker<'_, E, G, C> {
    /// Credits the best move in the history, and debits those that failed.
    #[inline(always)]
    pub(super) fn reward(
        &mut self,
        node: &Node<'_>,
        context: &Context,
        best: Move,
        failures: &Failures,
    ) {
        let (position, depth, p) = (node.position, node.query.depth, &self.parameters);
        let bonus = (p.history_bonus_slope() * depth - 90).min(p.history_bonus_limit());
        let malus = (p.history_malus_slope() * depth - 90).min(p.history_malus_limit());
        let best_is_quiet = !position.is_noisy(best);
        if best_is_quiet {
            self.stack.frames[node.query.ply].killer = Some(best);
            self.history.reward_quiet(position, context, best, bonus);
        } else {
            self.history.reward_noisy(position, best, bonus);
        }
        for &mv in failures {
            if position.is_noisy(mv) {
                self.history.reward_noisy(position, mv, -malus);
            } else if best_is_quiet {
                self.history.reward_quiet(position, context, mv, -malus);
            }
        }
    }

    /// When every reply fails where one was expected to work, the move before was a good one.
    #[inline(always)]
    pub(super) fn reward_previous_move(&mut self, node: &Node<'_>) {
        let Query { depth, ply, cut_node, excluded, .. } = node.query;
        let frame = self.stack.frames[ply];
        if let Some(slot) = frame.after_quiet
            && cut_node
            && excluded.is_none()
        {
            let p = &self.parameters;
            let bonus = (p.history_bonus_slope() * depth).min(p.history_bonus_limit()) / 2;
            let before = self.stack.moves_before(ply - 1);
            self.history.reward_continuation(before, frame.previous[0], bonus);
            self.history.reward_slot(slot, bonus);
        }
    }

    /// A quiet move that raised its side's static score is worth trying early elsewhere.
    #[inline(always)]
    pub(super) fn reward_static_gain(&mut self, ply: usize, gain: i32) {
        if let Some(slot) = self.stack.frames[ply].after_quiet {
            let bonus = (self.parameters.static_gain_weight() * gain).clamp(-1500, 1500);
            self.history.reward_slot(slot, bonus);
        }
    }

    /// What the move that led to `node` did to its own side's static score, unless there was a check.
    #[inline(always)]
    pub(super) fn static_gain(&self, node: &Node<'_>) -> Option<i32> {
        let before = self.stack.frames[node.query.ply - 1].static_eval;
        (before != NONE && node.static_eval != NONE).then(|| -node.static_eval - before)
    }
}
