//! Forward pruning of nodes and moves, and singular extensions.

use std::ops::ControlFlow::{self, Break, Continue};

use tabiya_board::Move;
use tabiya_board::cpu::Cpu;

use super::history::PieceTo;
use super::hooks::Hooks;
use super::kernel::Kernel;
use super::lmr::PLY;
use super::mating_net::{FEW_MOVES, count_moves, count_replies};
use super::node::{MoveInfo, Node, Query};
use super::picker::{MovePicker, checking_squares, see_ge};
use crate::transposition::{Bounds, Entry};
use crate::value::{self, DRAW};

/// Centipawns, by role.
const VICTIM_VALUES: [i32; 6] = [100, 320, 330, 500, 950, 0];

impl<H: Hooks, C: Cpu> Kernel<'_, H, C> {
    /// Ends a non-PV node that is not in check, if its result is all but certain.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &Node<'_>) -> ControlFlow<i32> {
        let Query { alpha, beta, depth, ply, .. } = node.query;
        // Margins say nothing about mates.
        if value::is_decisive(beta) {
            return Continue(());
        }
        // The pruning below assumes that some move does no harm, which fails in zugzwang.
        if self.worker.hunter() == Some(!node.position.side_to_move())
            && count_moves(self.cpu, node.position) <= FEW_MOVES
        {
            return Continue(());
        }
        let eval = node.tt_entry.refine(node.static_eval);
        let caution = i32::from(node.selectivity.margin);

        // Reverse futility pruning (RFP): so far ahead that the few plies left will not lose it.
        // A lead that takes a quiet move to keep, or that follows a well-tried move, is less safe.
        let p = &self.worker.parameters;
        let margin = p.reverse_futility_margin() * (depth - i32::from(node.improving))
            + self.worker.stack.frames[ply].history / p.reverse_futility_history();
        let margin = margin.max(p.reverse_futility_floor())
            + i32::from(node.selectivity.lead_margin) * depth;
        if depth <= 9
            && !node.was_pv
            && eval - margin - caution >= beta
            && node.tt_entry.mv.is_none_or(|mv| node.position.is_noisy(mv))
        {
            return Break(eval.midpoint(beta));
        }
        // Razoring: so far behind that only a capture could help. After a null move, the quiet
        // threat that it would overlook is the very thing being asked about.
        if depth <= 4
            && self.worker.stack.frames[ply].previous[0] != PieceTo::NONE
            && eval + self.worker.parameters.razoring_margin() * depth + caution < alpha
            && alpha < 1000
        {
            let score = self.qsearch::<false>(node.position, alpha, beta, ply);
            if score <= alpha {
                return Break(score);
            }
        }
        if eval >= beta {
            self.null_move(node, eval)?;
        }
        self.probcut(node)
    }

    /// Null move pruning (NMP): a position that still reaches `beta` after passing needs no real move.
    #[inline(always)]
    fn null_move(&mut self, node: &Node<'_>, eval: i32) -> ControlFlow<i32> {
        let (position, Query { beta, depth, ply, cut_node, .. }) = (node.position, node.query);
        // With only pawns left, passing may really be the best move, so a cutoff proves nothing.
        let applies = depth >= 3
            && node.static_eval + 20 * depth >= beta + 100
            && ply >= self.worker.null_move_min_ply
            && self.worker.stack.frames[ply].previous[0] != PieceTo::NONE
            && position.has_pieces(position.side_to_move())
            && !node.selectivity.forbid_null_move;
        if !applies {
            return Continue(());
        }
        let Some(child) = self.worker.make_null_move(position, ply) else { return Continue(()) };
        let lead = ((eval - beta) / self.worker.parameters.null_move_eval_divisor()).min(3);
        let reduced = depth - 4 - depth / 3 - lead;
        let score = -self
            .search::<false>(&child, Query::zero_window(1 - beta, reduced, ply + 1, !cut_node));
        if score < beta {
            return Continue(());
        }
        // Verification search: deep in the tree a zugzwang costs little, but not near the root.
        if depth >= 14 && self.worker.null_move_min_ply == 0 {
            self.worker.null_move_min_ply = ply + 1 + (3 * reduced / 4).max(0) as usize;
            let verified =
                self.search::<false>(position, Query::zero_window(beta, reduced, ply, false));
            self.worker.null_move_min_ply = 0;
            if verified < beta {
                return Continue(());
            }
        }
        Break(if value::is_win(score) { beta } else { score })
    }

    /// ProbCut: a capture that beats `beta` by far in a shallow search would beat it in the full one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node<'_>) -> ControlFlow<i32> {
        let (position, Query { beta, depth, ply, cut_node, .. }) = (node.position, node.query);
        let margin = self.worker.parameters.probcut_margin() - 50 * i32::from(node.improving);
        let target = beta + margin + i32::from(node.selectivity.margin).max(0);
        if depth < 5
            || value::is_decisive(target)
            || (node.tt_entry.depth >= depth - 3 && node.tt_entry.score < target)
        {
            return Continue(());
        }
        let tt_move = node.tt_entry.mv.filter(|&mv| position.is_noisy(mv));
        let mut picker = MovePicker::noisy(tt_move, (target - node.static_eval).max(0));
        let context = self.worker.cheap_context(ply);
        while let Some(mv) = picker.next(self.cpu, position, self.worker.history, &context) {
            let child = self.make_move(position, mv, ply);
            let mut score = -self.qsearch::<false>(&child, -target, 1 - target, ply + 1);
            if score >= target {
                score = -self.search::<false>(
                    &child,
                    Query::zero_window(1 - target, depth - 4, ply + 1, !cut_node),
                );
            }
            self.unmake_move();
            if self.worker.stopped {
                return Break(DRAW);
            }
            if score >= target {
                let Node { raw_eval, was_pv, .. } = *node;
                let entry = Entry {
                    mv: Some(mv),
                    score,
                    raw_eval,
                    depth: depth - 3,
                    bounds: Bounds::LOWER,
                    was_pv,
                };
                self.worker.tt.store(position.key(), ply, entry);
                return Break(value::shift(score, beta - target));
            }
        }
        Continue(())
    }

    /// ProbCut from the TT alone: a somewhat shallower search has beaten `beta` by far.
    #[inline(always)]
    pub(super) fn tt_probcut(&self, query: Query, tt_entry: Entry) -> ControlFlow<i32> {
        let target = query.beta + self.worker.parameters.tt_probcut_margin();
        let is_settled = tt_entry.bounds.has_lower()
            && tt_entry.depth >= query.depth - 4
            && tt_entry.score >= target
            && !value::is_decisive(query.beta)
            && !value::is_decisive(tt_entry.score);
        if is_settled { Break(target) } else { Continue(()) }
    }

    /// Whether to skip this move. May tell `picker` to skip all further quiet moves as well.
    #[inline(always)]
    pub(super) fn prunes_move(
        &self,
        node: &Node<'_>,
        info: MoveInfo,
        alpha: i32,
        picker: &mut MovePicker,
    ) -> bool {
        let (position, depth, p) = (node.position, node.query.depth, &self.worker.parameters);
        // A mate often begins with a move that looks pointless.
        if value::is_win(alpha)
            || !self.worker.is_selective
            || (self.worker.is_hunting(position) && count_replies(self.cpu, position, info.mv) <= 1)
        {
            return false;
        }
        if !info.is_quiet {
            // Futility pruning of captures: not even the whole victim would be enough.
            let victim = position.captured(info.mv).map_or(0, |role| VICTIM_VALUES[role.index()]);
            let hope = victim + 10 + p.noisy_futility_margin() * depth + info.history / 100;
            let is_futile = depth < 7 && node.static_eval + hope <= alpha && !position.in_check();
            if is_futile && info.mv.promotion().is_none() && !position.gives_check(info.mv) {
                return true;
            }
            // SEE pruning of captures and promotions.
            let see_threshold = -p.noisy_see_margin() * depth - info.history / 64;
            return !picker.gave_good_noisy()
                && !see_ge(self.cpu, position, info.mv, see_threshold);
        }
        // In a pawn ending the only good move often looks like any other.
        if !position.has_pieces(position.side_to_move()) {
            return false;
        }
        // Late move pruning (LMP).
        let enough = (p.late_move_base() + depth * depth) / (2 - i32::from(node.improving));
        if info.number >= enough + i32::from(node.selectivity.extra_quiet_moves) {
            picker.skip_quiets();
        }
        // A check has few replies, so even a sacrifice is cheap to look at.
        if checking_squares(position)[position.mover(info.mv).role().index()].contains(info.mv.to())
        {
            return depth < 3 && !see_ge(self.cpu, position, info.mv, 0);
        }
        let reduction =
            self.worker.base_reduction(depth, info.number) - self.worker.history_credit(info);
        let reduced = (depth - reduction / PLY).max(0);
        // Futility pruning. Later quiet moves are as futile, but a check may still be among them.
        let hope =
            p.futility_base() + p.futility_margin() * reduced + i32::from(node.selectivity.margin);
        let is_futile = reduced <= 8 && node.static_eval + hope <= alpha;
        // History pruning.
        if is_futile || (depth <= 4 && info.history < -p.history_pruning_margin() * depth) {
            return true;
        }
        // SEE pruning of quiet moves.
        !see_ge(self.cpu, position, info.mv, -p.quiet_see_margin() * reduced * reduced)
    }

    /// Singular extension: extra plies for the TT move if no other comes close, and fewer if
    /// several are good. Ends the node if even the others reach `beta`.
    #[inline(always)]
    pub(super) fn singular_extension<const PV: bool>(
        &mut self,
        node: &Node<'_>,
        mv: Move,
    ) -> ControlFlow<i32, i32> {
        let (tt_entry, Query { beta, depth, ply, cut_node, .. }) = (node.tt_entry, node.query);
        let applies = depth >= 6
            && ply < 2 * self.worker.root_depth as usize
            && tt_entry.depth >= depth - 3
            && tt_entry.bounds.has_lower()
            && !value::is_decisive(tt_entry.score);
        if !applies {
            return Continue(0);
        }
        let p = self.worker.parameters;
        let target = tt_entry.score - depth * p.singular_margin() / 16;
        let query = Query {
            excluded: Some(mv),
            ..Query::zero_window(target, (depth - 1) / 2, ply, cut_node)
        };
        let others = self.search::<false>(node.position, query);
        if others < target {
            // Double and triple extensions.
            let may_go_long = !PV && self.worker.stack.frames[ply].long_extensions < 6;
            let double = may_go_long && others < target - p.double_extension_margin();
            let triple = double
                && others < target - p.triple_extension_margin()
                && !node.position.is_noisy(mv);
            Continue(1 + i32::from(double) + i32::from(triple))
        } else if !PV && others >= beta && !value::is_decisive(others) {
            // Multi-cut.
            Break(others)
        } else if tt_entry.score >= beta || cut_node {
            // Negative extension.
            Continue(-2)
        } else {
            Continue(0)
        }
    }
}
