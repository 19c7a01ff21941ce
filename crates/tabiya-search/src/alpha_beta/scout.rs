//! Alpha-beta in the service of another search, which walks to a position and asks about its moves.

use tabiya_board::cpu::Cpu;
use tabiya_board::{Move, Position};
use tabiya_eval::{Evaluator, Guide, RootAdvice};

use super::deepening::widen;
use super::node::{Attempt, LATE_HALFMOVE, Node, Query};
use super::picker::Picker;
use super::worker::Worker;
use super::{Assignment, Trend};
use crate::table::{Bounds, Entry};
use crate::value::{self, INFINITE};
use crate::{Outcome, Report};

/// What is asked about one move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Question {
    /// Only a score above this need be exact.
    pub(crate) floor: i32,
    /// A guess at the best move's score, or [`INFINITE`].
    pub(crate) expected: i32,
    /// Whether the move was good before, and so deserves its full depth.
    pub(crate) is_contender: bool,
}

/// Asks about the moves of a position, and takes the answers.
pub(crate) trait Inquiry {
    /// `None` skips the move. So may the search, if the move cannot hope to pass the floor.
    fn question(&self, mv: Move) -> Option<Question>;

    /// An exact score comes with the `replies`; any other is an upper bound, at most the floor.
    fn answer(&mut self, mv: Move, score: i32, replies: Option<&[Move]>);
}

/// One thread's worker. Its path, history and table carry over from one inquiry to the next.
pub(crate) struct Scout<'a, E, G, C>(Worker<'a, E, G, C>);

impl<'a, E: Evaluator, G: Guide, C: Cpu> Scout<'a, E, G, C> {
    /// Also returns where to report, which only the main thread does.
    pub(crate) fn new<'r>(
        cpu: C,
        assignment: Assignment<'a, 'r, E, G>,
    ) -> (Self, Option<Reporter<'r>>) {
        let Assignment { job, memory, evaluator, guide, report } = assignment;
        (Self(Worker::new(cpu, job, memory, evaluator, guide, report.is_some())), report)
    }

    /// The whole alpha-beta search, in which `revise` may change biases before each depth.
    pub(crate) fn deepen(
        &mut self,
        revise: &dyn Fn(&mut RootAdvice),
        report: Reporter<'_>,
    ) -> Outcome {
        self.0.deepen(revise, report)
    }

    /// Plays `mv` in the position at `ply`. [`leave`](Self::leave) must follow.
    pub(crate) fn enter(&mut self, position: &Position, mv: Move, ply: usize) -> Position {
        // Nodes below compare their static scores with this one's.
        self.assess(position, ply, 1, None);
        self.0.play(position, mv, ply)
    }

    pub(crate) fn leave(&mut self) {
        self.0.take_back();
    }

    /// Whether the rules or the guide say more of a position than a search to `depth` would.
    pub(crate) fn is_final(&self, position: &Position, ply: usize, depth: i32) -> bool {
        let (guide, clock) = (self.0.guide, position.halfmove_clock());
        self.0.is_draw(position, ply)
            || (clock == 0 && guide.probe(position).is_some())
            || guide.recall(position).is_some_and(|known| {
                known.is_exact
                    && i64::from(known.depth) >= i64::from(depth)
                    && clock < LATE_HALFMOVE
                    && position.is_legal(known.mv)
            })
    }

    /// Searches the position at `ply` to `depth` as `inquiry` directs, `first` before other moves.
    pub(crate) fn inquire(
        &mut self,
        position: &Position,
        ply: usize,
        depth: i32,
        first: Option<Move>,
        inquiry: &mut dyn Inquiry,
    ) {
        self.0.root_depth = ply as i32 + depth;
        let node = self.assess(position, ply, depth, first);
        let context = self.0.context(position, ply);
        let mut picker = Picker::all(node.stored.mv, None);
        let mut number = 0;
        while let Some(mv) = picker.next(self.0.cpu, position, self.0.history, &context) {
            number += 1;
            let Some(question) = inquiry.question(mv) else { continue };
            let Question { floor, is_contender, .. } = question;
            let place = if is_contender { number.min(2) } else { number };
            let attempt = self.0.attempt(position, &context, mv, place);
            let may_prune = ply > 0 && !is_contender && !value::is_loss(floor);
            if may_prune && self.0.prunes_move(&node, attempt, floor, &mut picker) {
                continue;
            }
            let child = self.0.play(position, mv, ply);
            let score = self.measure(&node, &child, attempt, question);
            self.0.take_back();
            if self.0.stopped {
                return;
            }
            inquiry.answer(mv, score, (score > floor).then_some(&self.0.stack.lines[ply + 1]));
        }
    }

    /// Widens a window around the expected score until the move's lies inside it or below the floor.
    fn measure(
        &mut self,
        node: &Node<'_>,
        child: &Position,
        mut attempt: Attempt,
        Question { floor, expected, .. }: Question,
    ) -> i32 {
        let (expected, depth) = (expected.max(floor), node.query.depth - 1);
        let mut step = 2 * self.0.parameters.aspiration_window() + expected * expected / 16_384;
        let (mut alpha, mut beta) = (floor, INFINITE);
        if !value::is_decisive(expected) {
            beta = widen(expected, step);
            if floor == -INFINITE {
                alpha = widen(expected, -step);
            }
        }
        loop {
            let score = self.0.search_child::<true>(node, child, attempt, (alpha, beta), depth);
            if self.0.stopped || score <= floor || (alpha < score && score < beta) {
                return score;
            }
            step = (2 * step).min(INFINITE);
            if score <= alpha {
                alpha = widen(score, -step).max(floor);
            } else {
                beta = widen(score, step);
                attempt.number = 1;
            }
        }
    }

    fn assess<'p>(
        &mut self,
        position: &'p Position,
        ply: usize,
        depth: i32,
        first: Option<Move>,
    ) -> Node<'p> {
        let stored = self.0.table.probe(position.key(), ply).unwrap_or(Entry::EMPTY);
        let mv = first.or_else(|| stored.mv.filter(|&mv| position.is_legal(mv)));
        let (alpha, beta) = (-INFINITE, INFINITE);
        let query = Query { alpha, beta, depth, ply, cut_node: false, excluded: None };
        self.0.assess::<true>(position, query, Entry { mv, ..stored })
    }

    /// Puts an exact result into the table, unless a deeper one is there.
    pub(crate) fn share(&self, position: &Position, ply: usize, mv: Move, score: i32, depth: i32) {
        let stored = self.0.table.probe(position.key(), ply).unwrap_or(Entry::EMPTY);
        if stored.depth <= depth || value::is_decisive(score) {
            let entry =
                Entry { mv: Some(mv), score, depth, bounds: Bounds::EXACT, was_pv: true, ..stored };
            self.0.table.store(position.key(), ply, entry);
        }
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.0.nodes
    }

    /// Whether a hard limit has been seen. Nothing is answered after that.
    pub(crate) fn is_stopped(&self) -> bool {
        self.0.stopped
    }

    /// Looks at the hard limits, which a search does by itself only as it makes moves.
    pub(crate) fn poll(&mut self) {
        self.0.poll();
    }

    pub(crate) fn update_counters(&mut self, outcome: &mut Outcome) {
        self.0.update_counters(outcome);
    }

    /// Whether any limit but that of depth is reached.
    pub(crate) fn has_done_enough(
        &mut self,
        outcome: &Outcome,
        effort: f64,
        trend: &Trend,
    ) -> bool {
        self.0.stopped || self.0.has_done_enough(outcome, effort, trend)
    }
}

type Reporter<'r> = &'r mut dyn FnMut(&Report);
