//! One pass over the moves at the root.

use tabiya_board::Move;
use tabiya_eval::{Bound, RootAdvice};

use super::favour::Concession;
use super::node::Query;
use super::node_search::NodeSearch;
use super::picker::MovePicker;
use super::rivals::Rivals;
use super::updates::SearchedMoves;
use crate::transposition::Entry;
use crate::value::{self, INFINITE};
use crate::{CurrentMove, Line, Observer};

/// A move at the root, and the last that the search learned of it.
#[derive(Clone, Debug)]
pub(super) struct RootMove {
    pub(super) advice: RootAdvice,
    /// The guide's favour, in centipawns.
    pub(super) allowance: i32,
    /// The score by which moves are compared, with the guide's bias and the allowance.
    pub(super) value: i32,
    pub(super) line: Line,
    /// The depth that `line` comes from.
    pub(super) depth: i32,
    pub(super) nodes: u64,
}

impl RootMove {
    pub(super) fn new(advice: RootAdvice) -> Self {
        let line = Line { moves: std::iter::once(advice.mv).collect(), ..Line::default() };
        Self { advice, allowance: 0, value: -INFINITE, line, depth: 0, nodes: 0 }
    }

    /// The line as it is shown.
    pub(super) fn reported(&self, concession: &Concession) -> Line {
        concession.restore(self).overruled_by(self.advice.known)
    }

    fn bias(&self) -> i32 {
        self.advice.bias.saturating_add(self.allowance)
    }

    fn record(&mut self, score: i32, bound: Bound, depth: i32, replies: &[Move]) {
        self.value = value::shift(score, self.bias());
        self.depth = depth;
        self.line.score = value::to_score(score);
        self.line.bound = bound;
        // A cutoff comes without a line; the old one still offers a move to ponder on.
        if bound == Bound::Exact || !replies.is_empty() {
            self.line.moves.truncate(1);
            self.line.moves.extend_from_slice(replies);
        }
    }
}

/// The search for one line of MultiPV at one depth.
pub(super) struct RootSearch<'s, 'a> {
    pub(super) search: &'s mut dyn NodeSearch<'a>,
    pub(super) observer: &'s mut dyn Observer,
    /// The number of better lines, whose moves are left out.
    pub(super) pv_index: usize,
}

impl RootSearch<'_, '_> {
    /// Searches `moves`, and brings each that beats `alpha` to the front, so the first is the best
    /// known even if the search stops midway. Returns the best value.
    pub(super) fn search_root(&mut self, moves: &mut [RootMove], query: Query) -> i32 {
        let Query { mut alpha, beta, depth, .. } = query;
        let search = &mut *self.search;
        let (job, root_depth) = (search.worker().job, search.worker().root_depth);
        let position = job.game.position();
        let tt_entry = search.worker().tt.probe(position.key(), 0).unwrap_or(Entry::EMPTY);
        let favourite = if moves[0].depth > 0 { Some(moves[0].advice.mv) } else { tt_entry.mv };
        let tt_entry = Entry { mv: favourite.filter(|&mv| position.is_legal(mv)), ..tt_entry };
        let node = search.evaluate_node(position, query, tt_entry);
        let rivals = Rivals::of(&node, moves);
        let context = search.worker().context(position, 0);
        let mut picker = MovePicker::all(tt_entry.mv, None);
        let mut searched = SearchedMoves::new();
        let (mut best, mut best_move) = (-INFINITE, None);
        let mut number = 0;

        while let Some(mv) = search.next_move(&mut picker, position, &context) {
            let Some(index) = moves.iter().position(|root| root.advice.mv == mv) else { continue };
            number += 1;
            self.observer.current_move(CurrentMove {
                mv,
                number: self.pv_index as u32 + number as u32,
                depth: root_depth as u32,
            });
            let bias = moves[index].bias();
            let unbiased = |value| value::shift(value, bias.saturating_neg());
            let window = (unbiased(alpha), unbiased(beta).max(unbiased(alpha) + 1));
            let info = search.worker().move_info(position, &context, mv, number);
            let nodes_before = search.worker().nodes;
            let child = search.make_move(position, mv, 0);
            let node = rivals.node_for(node, mv);
            let score = search.search_child(&node, &child, info, window, depth - 1);
            search.unmake_move();
            moves[index].nodes += search.worker().nodes - nodes_before;
            if search.worker().stopped {
                return best;
            }

            if score <= window.0 {
                best = best.max(value::shift(score, bias).min(alpha));
                let _ = searched.try_push(mv);
                continue;
            }
            let bound = if score >= window.1 { Bound::Lower } else { Bound::Exact };
            moves[index].record(score, bound, root_depth, search.worker().pv(1));
            moves[..=index].rotate_right(1);
            alpha = moves[0].value.max(alpha + 1);
            (best, best_move) = (alpha, Some(mv));
            if alpha >= beta {
                break;
            }
        }

        // With better moves left out, the result is unfit to store.
        if let Some(mv) = best_move.filter(|_| self.pv_index == 0) {
            search.worker().update_histories(&node, &context, (mv, best), &searched);
            if job.limits.root_moves.is_empty() {
                search.worker().store_result(&node, moves[0].line.score.raw(), best_move);
            }
        }
        best
    }
}
