//! Selectivity: which nodes and moves get less search than their depth, and which get more.

use std::ops::ControlFlow::{self, Break, Continue};

use tabiya_board::Move;
use tabiya_board::cpu::Cpu;
use tabiya_eval::{Evaluator, Guide};

use super::history::Placement;
use super::node::{Attempt, Node, Query};
use super::picker::{Picker, checking_squares, exchange_at_least};
use super::worker::Worker;
use crate::table::{Bounds, Entry};
use crate::value::{self, DRAW};

/// Reductions are summed in fractions of a ply.
const PLY: i32 = 1024;

/// Natural logarithms of depths and move numbers, times 64.
pub(super) struct Logarithms([i32; 64]);

impl Logarithms {
    pub(super) fn new() -> Self {
        Self(std::array::from_fn(|n| (64.0 * (n.max(1) as f64).ln()).round() as i32))
    }

    #[inline(always)]
    fn of(&self, n: i32) -> i32 {
        self.0[(n as usize).min(63)]
    }
}

impl<E: Evaluator, G: Guide, C: Cpu> Worker<'_, E, G, C> {
    /// Ends a scout node that is not in check, if its result is all but certain.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &Node<'_>) -> ControlFlow<i32> {
        let Query { alpha, beta, depth, ply, .. } = node.query;
        // Margins say nothing about mates.
        if value::is_decisive(beta) {
            return Continue(());
        }
        let eval = node.stored.refine(node.static_eval);
        let caution = i32::from(node.selectivity.margin);

        // Reverse futility: so far ahead that the few plies left will not lose it.
        let margin =
            self.parameters.reverse_futility_margin() * (depth - i32::from(node.improving));
        if depth <= 9 && !node.was_pv && eval - margin.max(15) - caution >= beta {
            return Break(eval.midpoint(beta));
        }
        // Razoring: so far behind that only a capture could help. After a pass, the quiet threat
        // that it would overlook is the very thing being asked about.
        if depth <= 4
            && self.stack.frames[ply].previous[0] != Placement::NONE
            && eval + self.parameters.razoring_margin() * depth + caution < alpha
            && alpha < 1000
        {
            let score = self.quiesce::<false>(node.position, alpha, beta, ply);
            if score <= alpha {
                return Break(score);
            }
        }
        if eval >= beta {
            self.null_move(node, eval)?;
        }
        self.probcut(node)
    }

    /// A position that still reaches `beta` after passing needs no real move.
    #[inline(always)]
    fn null_move(&mut self, node: &Node<'_>, eval: i32) -> ControlFlow<i32> {
        let (position, Query { beta, depth, ply, cut_node, .. }) = (node.position, node.query);
        // With only pawns left, passing may really be the best move, so a cutoff proves nothing.
        let applies = depth >= 3
            && node.static_eval + 20 * depth >= beta + 100
            && ply >= self.null_move_floor
            && self.stack.frames[ply].previous[0] != Placement::NONE
            && position.has_pieces(position.side_to_move())
            && !node.selectivity.forbid_null_move;
        if !applies {
            return Continue(());
        }
        let Some(child) = self.pass(position, ply) else { return Continue(()) };
        let lead = ((eval - beta) / self.parameters.null_move_eval_divisor()).min(3);
        let reduced = depth - 4 - depth / 3 - lead;
        let score =
            -self.search::<false>(&child, Query::scout(1 - beta, reduced, ply + 1, !cut_node));
        if score < beta {
            return Continue(());
        }
        // Deep down the tree a zugzwang costs little; near the root it is worth ruling out.
        if depth >= 14 && self.null_move_floor == 0 {
            self.null_move_floor = ply + 1 + (3 * reduced / 4).max(0) as usize;
            let verified = self.search::<false>(position, Query::scout(beta, reduced, ply, false));
            self.null_move_floor = 0;
            if verified < beta {
                return Continue(());
            }
        }
        Break(if value::is_win(score) { beta } else { score })
    }

    /// A capture that beats `beta` by far in a shallow search would beat it in the full one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node<'_>) -> ControlFlow<i32> {
        let (position, Query { beta, depth, ply, cut_node, .. }) = (node.position, node.query);
        let margin = self.parameters.probcut_margin() - 50 * i32::from(node.improving);
        let target = beta + margin + i32::from(node.selectivity.margin).max(0);
        if depth < 5
            || value::is_decisive(target)
            || (node.stored.depth >= depth - 3 && node.stored.score < target)
        {
            return Continue(());
        }
        let hint = node.stored.mv.filter(|&mv| position.is_noisy(mv));
        let mut picker = Picker::noisy(hint, (target - node.static_eval).max(0));
        let context = self.cheap_context(ply);
        while let Some(mv) = picker.next(self.cpu, position, self.history, &context) {
            let child = self.play(position, mv, ply);
            let mut score = -self.quiesce::<false>(&child, -target, 1 - target, ply + 1);
            if score >= target {
                score = -self.search::<false>(
                    &child,
                    Query::scout(1 - target, depth - 4, ply + 1, !cut_node),
                );
            }
            self.take_back();
            if self.stopped {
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
                self.table.store(position.key(), ply, entry);
                return Break(value::shift(score, beta - target));
            }
        }
        Continue(())
    }

    /// Whether to skip this move. May tell `picker` to skip all further quiet moves as well.
    #[inline(always)]
    pub(super) fn prunes_move(
        &self,
        node: &Node<'_>,
        attempt: Attempt,
        alpha: i32,
        picker: &mut Picker,
    ) -> bool {
        let (position, depth, p) = (node.position, node.query.depth, &self.parameters);
        // A mate often begins with a move that looks pointless.
        if value::is_win(alpha) {
            return false;
        }
        if !attempt.is_quiet {
            let least_gain = -p.noisy_exchange_margin() * depth - attempt.history / 64;
            return !picker.gave_good_noisy()
                && !exchange_at_least(self.cpu, position, attempt.mv, least_gain);
        }
        // In a pawn ending the only good move often looks like any other.
        if !position.has_pieces(position.side_to_move()) {
            return false;
        }
        let enough = (3 + depth * depth) / (2 - i32::from(node.improving));
        if attempt.number >= enough + i32::from(node.selectivity.extra_quiet_moves) {
            picker.skip_quiets();
        }
        // A check has few replies, so even a sacrifice is cheap to look at.
        if checking_squares(position)[position.mover(attempt.mv).role().index()]
            .contains(attempt.mv.to())
        {
            return depth < 3 && !exchange_at_least(self.cpu, position, attempt.mv, 0);
        }
        let reduction = self.base_reduction(depth, attempt.number) - self.history_credit(attempt);
        let reduced = (depth - reduction / PLY).max(0);
        let hope =
            p.futility_base() + p.futility_margin() * reduced + i32::from(node.selectivity.margin);
        let is_futile = reduced <= 8 && node.static_eval + hope <= alpha;
        // Later quiet moves are as futile, but a check may still be among them.
        if is_futile || (depth <= 4 && attempt.history < -p.history_pruning_margin() * depth) {
            return true;
        }
        !exchange_at_least(
            self.cpu,
            position,
            attempt.mv,
            -p.quiet_exchange_margin() * reduced * reduced,
        )
    }

    /// Extra plies for the stored best move if no other comes close, and fewer if several are good.
    /// Ends the node if even the others reach `beta`.
    #[inline(always)]
    pub(super) fn singular_extension<const PV: bool>(
        &mut self,
        node: &Node<'_>,
        mv: Move,
    ) -> ControlFlow<i32, i32> {
        let (stored, Query { beta, depth, ply, cut_node, .. }) = (node.stored, node.query);
        let applies = depth >= 6
            && ply < 2 * self.root_depth as usize
            && stored.depth >= depth - 3
            && stored.bounds.has_lower()
            && !value::is_decisive(stored.score);
        if !applies {
            return Continue(0);
        }
        let p = self.parameters;
        let target = stored.score - depth * p.singular_margin() / 16;
        let query =
            Query { excluded: Some(mv), ..Query::scout(target, (depth - 1) / 2, ply, cut_node) };
        let others = self.search::<false>(node.position, query);
        if others < target {
            let may_go_long = !PV && self.stack.frames[ply].long_extensions < 6;
            let double = may_go_long && others < target - p.double_extension_margin();
            let triple = double
                && others < target - p.triple_extension_margin()
                && !node.position.is_noisy(mv);
            Continue(1 + i32::from(double) + i32::from(triple))
        } else if !PV && others >= beta && !value::is_decisive(others) {
            Break(others)
        } else if stored.score >= beta || cut_node {
            Continue(-2)
        } else {
            Continue(0)
        }
    }

    /// Plies to add to a reduced node, now that the static `gain` of the move before it is known.
    #[inline(always)]
    pub(super) fn second_thought<const PV: bool>(&self, query: Query, gain: i32) -> i32 {
        let reduction = self.stack.frames[query.ply].reduction;
        let deserved_more = reduction >= 3 && gain > 0;
        let deserved_less =
            !PV && reduction >= 1 && query.depth >= 2 && gain < -self.parameters.poor_move_margin();
        i32::from(deserved_more) - i32::from(deserved_less)
    }

    /// Plies to take off the first look at a late move.
    #[inline(always)]
    pub(super) fn reduction<const PV: bool>(
        &self,
        node: &Node<'_>,
        attempt: Attempt,
        gives_check: bool,
    ) -> i32 {
        let (Query { depth, ply, cut_node, .. }, p) = (node.query, &self.parameters);
        let when = |condition: bool, amount: i32| i32::from(condition) * amount;
        let best_is_noisy = node.stored.mv.is_some_and(|mv| node.position.is_noisy(mv));
        let Node { selectivity, .. } = node;
        let care = if attempt.is_quiet && !gives_check {
            selectivity.quiet_depth
        } else {
            selectivity.forcing_depth
        };
        let sum = self.base_reduction(depth, attempt.number)
            + when(cut_node, p.reduction_cut_node())
            + when(!node.improving, p.reduction_not_improving())
            + when(best_is_noisy && attempt.is_quiet, p.reduction_noisy_best())
            + when(self.stack.frames[ply + 1].cutoffs > 2, p.reduction_many_cutoffs())
            - when(!attempt.is_quiet, p.reduction_noisy())
            - when(node.was_pv, p.reduction_pv())
            - when(PV, p.reduction_pv() / 2)
            - when(gives_check, p.reduction_check())
            - self.history_credit(attempt)
            - i32::from(care);
        sum / PLY
    }

    #[inline(always)]
    fn base_reduction(&self, depth: i32, number: i32) -> i32 {
        let lateness = self.logarithms.of(depth) * self.logarithms.of(number);
        self.parameters.reduction_base() + lateness * self.parameters.reduction_slope() / (64 * 64)
    }

    #[inline(always)]
    fn history_credit(&self, attempt: Attempt) -> i32 {
        attempt.history * self.parameters.reduction_history() / 1024
    }
}
