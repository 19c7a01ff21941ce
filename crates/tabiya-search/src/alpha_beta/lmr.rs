//! Late move reductions (LMR): a move that is ordered late gets a shallower search first.

use super::node::{MoveInfo, Node, Query};
use super::worker::Worker;

/// Reductions are summed in fractions of a ply.
pub(super) const PLY: i32 = 1024;

impl Worker<'_> {
    /// Hindsight reduction and extension: plies to add to a reduced node, now that the static `gain`
    /// of the move before it is known.
    #[inline(always)]
    pub(super) fn hindsight_reduction<const PV: bool>(&self, query: Query, gain: i32) -> i32 {
        let reduction = self.stack.frames[query.ply].reduction;
        let deserved_more = reduction >= 3 && gain > 0;
        let deserved_less =
            !PV && reduction >= 1 && query.depth >= 2 && gain < -self.parameters.hindsight_margin();
        i32::from(deserved_more) - i32::from(deserved_less)
    }

    /// Plies to take off the first look at a late move.
    #[inline(always)]
    pub(super) fn late_move_reduction<const PV: bool>(
        &self,
        node: &Node<'_>,
        info: MoveInfo,
        gives_check: bool,
    ) -> i32 {
        let (Query { depth, ply, cut_node, .. }, p) = (node.query, &self.parameters);
        let when = |condition: bool, amount: i32| i32::from(condition) * amount;
        let best_is_noisy = node.tt_entry.mv.is_some_and(|mv| node.position.is_noisy(mv));
        let Node { selectivity, .. } = node;
        let care = if info.is_quiet && !gives_check {
            selectivity.quiet_depth
        } else {
            selectivity.forcing_depth
        };
        let sum = self.base_reduction(depth, info.number)
            + when(cut_node, p.lmr_cut_node())
            + when(!node.improving, p.lmr_not_improving())
            + when(best_is_noisy && info.is_quiet, p.lmr_noisy_best())
            + when(self.stack.frames[ply + 1].cutoffs > 2, p.lmr_many_cutoffs())
            - when(!info.is_quiet, p.lmr_noisy())
            - when(node.was_pv, p.lmr_pv())
            - when(PV, p.lmr_pv() / 2)
            - when(gives_check, p.lmr_check())
            - self.history_credit(info)
            - i32::from(care);
        sum / PLY
    }

    #[inline(always)]
    pub(super) fn base_reduction(&self, depth: i32, number: i32) -> i32 {
        let lateness = self.logarithms.of(depth) * self.logarithms.of(number);
        self.parameters.lmr_base() + lateness * self.parameters.lmr_slope() / (64 * 64)
    }

    #[inline(always)]
    pub(super) fn history_credit(&self, info: MoveInfo) -> i32 {
        info.history * self.parameters.lmr_history() / 1024
    }
}
