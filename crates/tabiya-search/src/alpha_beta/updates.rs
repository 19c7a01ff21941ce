//! What a finished node teaches: updates to the histories, the killer and the TT.

use arrayvec::ArrayVec;
use tabiya_board::{Move, Position};

use super::correction::CorrectionKeys;
use super::history::{Context, NoisyIndex};
use super::node::{Node, Query};
use super::worker::Worker;
use crate::transposition::{Bounds, Entry};
use crate::value::{self, NONE};

/// Moves that were searched and did not cause the cutoff.
pub(super) type SearchedMoves = ArrayVec<Move, 32>;

impl Worker<'_> {
    /// Gives the best move a history bonus and, if it is quiet, makes it the killer. The moves that
    /// were searched in vain get a malus.
    #[inline(always)]
    pub(super) fn update_histories(
        &mut self,
        node: &Node<'_>,
        context: &Context,
        (best, score): (Move, i32),
        searched: &SearchedMoves,
    ) {
        let (position, Query { alpha, beta, depth, .. }, p) =
            (node.position, node.query, &self.parameters);
        // A result that surprises counts as that of a deeper search.
        let depth = depth
            + i32::from(score > beta + p.history_surprise_margin())
            + i32::from(node.static_eval <= alpha);
        let bonus = (p.history_bonus_slope() * depth - 90).min(p.history_bonus_limit());
        let mut malus = (p.history_malus_slope() * depth - 90).min(p.history_malus_limit());
        let best_is_quiet = !position.is_noisy(best);
        if best_is_quiet {
            self.stack.frames[node.query.ply].killer = Some(best);
            self.history.update_quiet(position, context, best, bonus);
        } else {
            self.history.update_noisy(NoisyIndex::of(position, best), bonus);
        }
        for &mv in searched {
            // A later move was less trusted, and cost less.
            malus = malus * 15 / 16;
            if position.is_noisy(mv) {
                self.history.update_noisy(NoisyIndex::of(position, mv), -malus);
            } else if best_is_quiet {
                self.history.update_quiet(position, context, mv, -malus);
            }
        }
    }

    /// A quiet move whose cutoff comes from the TT is as good as one that was searched.
    #[inline(always)]
    pub(super) fn update_after_tt_cutoff(&mut self, position: &Position, query: Query, mv: Move) {
        let bonus = (self.parameters.tt_cutoff_bonus_slope() * query.depth - 90).min(1500);
        self.history.update_quiet(position, &self.context(position, query.ply), mv, bonus);
    }

    /// Whether the quiet move that led to `ply` held up when it was searched again at full depth.
    #[inline(always)]
    pub(super) fn update_after_re_search(&mut self, ply: usize, depth: i32, held: bool) {
        let bonus = if held { (250 * depth).min(1500) } else { -(150 * depth).min(1000) };
        let before = self.stack.moves_before(ply - 1);
        self.history.update_continuation(before, self.stack.frames[ply].previous[0], bonus);
    }

    /// Prior countermove bonus: when every reply fails low at a cut node, the move before was good.
    #[inline(always)]
    pub(super) fn update_after_fail_low(&mut self, node: &Node<'_>) {
        let Query { depth, ply, cut_node, excluded, .. } = node.query;
        let frame = self.stack.frames[ply];
        if excluded.is_some() {
            return;
        }
        if let Some(slot) = frame.after_noisy {
            self.history.update_noisy(slot, self.parameters.prior_capture_bonus());
        }
        if let Some(slot) = frame.after_quiet
            && cut_node
        {
            let p = &self.parameters;
            let bonus = (p.history_bonus_slope() * depth).min(p.history_bonus_limit()) / 2;
            let before = self.stack.moves_before(ply - 1);
            self.history.update_continuation(before, frame.previous[0], bonus);
            self.history.update_butterfly(slot, bonus);
        }
    }

    /// A quiet move that raised its side's static evaluation is worth trying early elsewhere.
    #[inline(always)]
    pub(super) fn update_by_static_gain(&mut self, ply: usize, gain: i32) {
        if let Some(slot) = self.stack.frames[ply].after_quiet {
            let bonus = (self.parameters.static_gain_weight() * gain).clamp(-1500, 1500);
            self.history.update_butterfly(slot, bonus);
        }
    }

    /// What the move that led to `node` did to its own side's static evaluation, unless there was a check.
    #[inline(always)]
    pub(super) fn static_gain(&self, node: &Node<'_>) -> Option<i32> {
        let before = self.stack.frames[node.query.ply - 1].static_eval;
        (before != NONE && node.static_eval != NONE).then(|| -node.static_eval - before)
    }

    /// Stores the node's result in the TT, and updates correction history.
    #[inline(always)]
    pub(super) fn store_result(&mut self, node: &Node<'_>, score: i32, mv: Option<Move>) {
        let Node { position, raw_eval, static_eval, was_pv, .. } = *node;
        let Query { beta, depth, ply, .. } = node.query;
        let bounds = match mv {
            Some(_) if score >= beta => Bounds::LOWER,
            Some(_) => Bounds::EXACT,
            None => Bounds::UPPER,
        };
        self.tt.store(position.key(), ply, Entry { mv, score, raw_eval, depth, bounds, was_pv });

        // A gain by capture is no fault of the static evaluation.
        let is_positional = static_eval != NONE && !mv.is_some_and(|mv| position.is_noisy(mv));
        let is_estimate = !value::is_decisive(score) && self.hunter().is_none();
        if is_positional && is_estimate && bounds.settles(score, static_eval) {
            let keys = CorrectionKeys::of(position, self.stack.frames[ply].previous);
            self.correction.update(
                keys,
                depth * self.parameters.correction_rate(),
                score - static_eval,
            );
        }
    }
}
