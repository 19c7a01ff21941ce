//! One pass over the moves at the root.

use tabiya_board::Move;
use tabiya_board::cpu::Cpu;
use tabiya_eval::{Bound, Evaluator, Guide, RootAdvice};

use super::node::Query;
use super::picker::Picker;
use super::reward::Failures;
use super::worker::Worker;
use crate::Line;
use crate::table::Entry;
use crate::value::{self, INFINITE};

/// A move at the root, and the last that the search learned of it.
#[derive(Clone, Debug)]
pub(super) struct RootMove {
    pub(super) advice: RootAdvice,
    /// The score by which moves are compared, with the guide's bias.
    pub(super) value: i32,
    pub(super) line: Line,
    /// The depth that `line` comes from.
    pub(super) depth: i32,
    pub(super) nodes: u64,
}

impl RootMove {
    pub(super) fn new(advice: RootAdvice) -> Self {
        let line = Line { moves: std::iter::once(advice.mv).collect(), ..Line::default() };
        Self { advice, value: -INFINITE, line, depth: 0, nodes: 0 }
    }

    /// The line as it is shown.
    pub(super) fn reported(&self) -> Line {
        self.line.clone().overruled_by(self.advice.known)
    }

    fn record(&mut self, score: i32, bound: Bound, depth: i32, replies: &[Move]) {
        self.value = value::shift(score, self.advice.bias);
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

impl<E: Evaluator, G: Guide, C: Cpu> Worker<'_, E, G, C> {
    /// Searches `moves`, and brings each that beats `alpha` to the front, so the first is the best
    /// known even if the search stops midway. Returns the best value.
    ///
    /// `is_first_line` is false when better moves are left out, which makes the result unfit to store.
    pub(super) fn search_root(
        &mut self,
        moves: &mut [RootMove],
        query: Query,
        is_first_line: bool,
    ) -> i32 {
        let Query { mut alpha, beta, depth, .. } = query;
        let position = self.job.game.position();
        let stored = self.table.probe(position.key(), 0).unwrap_or(Entry::EMPTY);
        let favourite = if moves[0].depth > 0 { Some(moves[0].advice.mv) } else { stored.mv };
        let stored = Entry { mv: favourite.filter(|&mv| position.is_legal(mv)), ..stored };
        let node = self.assess::<true>(position, query, stored);
        let context = self.context(position, 0);
        let mut picker = Picker::all(stored.mv, None);
        let mut failures = Failures::new();
        let (mut best, mut best_move) = (-INFINITE, None);
        let mut number = 0;

        while let Some(mv) = picker.next(self.cpu, position, self.history, &context) {
            let Some(index) = moves.iter().position(|root| root.advice.mv == mv) else { continue };
            number += 1;
            let bias = moves[index].advice.bias;
            let unbiased = |value| value::shift(value, bias.saturating_neg());
            let window = (unbiased(alpha), unbiased(beta).max(unbiased(alpha) + 1));
            let attempt = self.attempt(position, &context, mv, number);
            let nodes_before = self.nodes;
            let child = self.play(position, mv, 0);
            let score = self.search_child::<true>(&node, &child, attempt, window, depth - 1);
            self.take_back();
            moves[index].nodes += self.nodes - nodes_before;
            if self.stopped {
                return best;
            }

            if score <= window.0 {
                best = best.max(value::shift(score, bias).min(alpha));
                let _ = failures.try_push(mv);
                continue;
            }
            let bound = if score >= window.1 { Bound::Lower } else { Bound::Exact };
            moves[index].record(score, bound, self.root_depth, &self.stack.lines[1]);
            moves[..=index].rotate_right(1);
            alpha = moves[0].value.max(alpha + 1);
            (best, best_move) = (alpha, Some(mv));
            if alpha >= beta {
                break;
            }
        }

        if let Some(mv) = best_move.filter(|_| is_first_line) {
            self.reward(&node, &context, mv, &failures);
            if self.job.limits.root_moves.is_empty() {
                self.remember(&node, moves[0].line.score.raw(), best_move);
            }
        }
        best
    }
}
