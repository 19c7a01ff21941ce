//! The leaf search: alpha-beta in the service of the tree, which walks to a position and asks for
//! the scores of its moves.

use tabiya_board::{Move, Position};

use crate::alpha_beta::{
    LATE_HALFMOVE, MoveInfo, MovePicker, Node, NodeSearch, Query, Worker, widen,
};
use crate::transposition::{Bounds, Entry};
use crate::value::{self, INFINITE};

/// What is asked about one move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    /// Only a score above this need be exact.
    pub(super) floor: i32,
    /// A guess at the best move's score, or [`INFINITE`].
    pub(super) expected: i32,
    /// Whether the move was good before, and so deserves its full depth.
    pub(super) is_contender: bool,
}

/// Asks about the moves of a position, and takes the answers.
pub(super) trait MoveRequests {
    /// `None` skips the move. So may the search, if the move cannot hope to pass the floor.
    fn request(&self, mv: Move) -> Option<Request>;

    /// An exact score comes with the `replies`; any other is an upper bound, at most the floor.
    fn answer(&mut self, mv: Move, score: i32, replies: Option<&[Move]>);
}

/// One thread's alpha-beta search. Its stack, histories and TT carry over from leaf to leaf.
pub(super) struct LeafSearch<'s, 'a>(pub(super) &'s mut dyn NodeSearch<'a>);

impl<'a> LeafSearch<'_, 'a> {
    pub(super) fn worker(&mut self) -> &mut Worker<'a> {
        self.0.worker()
    }

    /// Plays `mv` in the position at `ply`. [`leave`](Self::leave) must follow.
    pub(super) fn enter(&mut self, position: &Position, mv: Move, ply: usize) -> Position {
        // Nodes below compare their static scores with this one's.
        self.evaluate_node(position, ply, 1, None);
        self.0.make_move(position, mv, ply)
    }

    pub(super) fn leave(&mut self) {
        self.0.unmake_move();
    }

    /// Whether the rules or the guide say more of a position than a search to `depth` would.
    pub(super) fn is_final(&mut self, position: &Position, ply: usize, depth: i32) -> bool {
        let clock = position.halfmove_clock();
        self.worker().is_draw(position, ply)
            || (clock == 0 && self.0.probe(position, depth).is_some())
            || self.0.recall(position).is_some_and(|known| {
                known.is_exact
                    && i64::from(known.depth) >= i64::from(depth)
                    && clock < LATE_HALFMOVE
                    && position.is_legal(known.mv)
            })
    }

    /// Searches the position at `ply` to `depth` as `requests` directs, `first` before other moves.
    pub(super) fn search_moves(
        &mut self,
        position: &Position,
        ply: usize,
        depth: i32,
        first: Option<Move>,
        requests: &mut dyn MoveRequests,
    ) {
        self.worker().root_depth = ply as i32 + depth;
        let node = self.evaluate_node(position, ply, depth, first);
        let context = self.worker().context(position, ply);
        let mut picker = MovePicker::all(node.tt_entry.mv, None);
        let mut number = 0;
        while let Some(mv) = self.0.next_move(&mut picker, position, &context) {
            number += 1;
            let Some(request) = requests.request(mv) else { continue };
            let Request { floor, is_contender, .. } = request;
            let place = if is_contender { number.min(2) } else { number };
            let info = self.worker().move_info(position, &context, mv, place);
            let may_prune = ply > 0 && !is_contender && !value::is_loss(floor);
            if may_prune && self.0.prunes_move(&node, info, floor, &mut picker) {
                continue;
            }
            let child = self.0.make_move(position, mv, ply);
            let score = self.aspiration_search(&node, &child, info, request);
            self.0.unmake_move();
            if self.worker().stopped {
                return;
            }
            requests.answer(mv, score, (score > floor).then_some(self.worker().pv(ply + 1)));
        }
    }

    /// Widens a window around the expected score until the move's lies inside it or below the floor.
    fn aspiration_search(
        &mut self,
        node: &Node<'_>,
        child: &Position,
        mut info: MoveInfo,
        Request { floor, expected, .. }: Request,
    ) -> i32 {
        let (expected, depth) = (expected.max(floor), node.query.depth - 1);
        let mut step =
            2 * self.worker().parameters.aspiration_window() + expected * expected / 16_384;
        let (mut alpha, mut beta) = (floor, INFINITE);
        if !value::is_decisive(expected) {
            beta = widen(expected, step);
            if floor == -INFINITE {
                alpha = widen(expected, -step);
            }
        }
        loop {
            let score = self.0.search_child(node, child, info, (alpha, beta), depth);
            if self.worker().stopped || score <= floor || (alpha < score && score < beta) {
                return score;
            }
            step = (2 * step).min(INFINITE);
            if score <= alpha {
                alpha = widen(score, -step).max(floor);
            } else {
                beta = widen(score, step);
                info.number = 1;
            }
        }
    }

    fn evaluate_node<'p>(
        &mut self,
        position: &'p Position,
        ply: usize,
        depth: i32,
        first: Option<Move>,
    ) -> Node<'p> {
        let tt_entry = self.worker().tt.probe(position.key(), ply).unwrap_or(Entry::EMPTY);
        let mv = first.or_else(|| tt_entry.mv.filter(|&mv| position.is_legal(mv)));
        let (alpha, beta) = (-INFINITE, INFINITE);
        let query = Query { alpha, beta, depth, ply, cut_node: false, excluded: None };
        self.0.evaluate_node(position, query, Entry { mv, ..tt_entry })
    }

    /// Puts an exact result into the TT, unless a deeper one is there.
    pub(super) fn store_in_tt(
        &mut self,
        position: &Position,
        ply: usize,
        mv: Move,
        score: i32,
        depth: i32,
    ) {
        let tt_entry = self.worker().tt.probe(position.key(), ply).unwrap_or(Entry::EMPTY);
        if tt_entry.depth <= depth || value::is_decisive(score) {
            let entry = Entry {
                mv: Some(mv),
                score,
                depth,
                bounds: Bounds::EXACT,
                was_pv: true,
                ..tt_entry
            };
            self.worker().tt.store(position.key(), ply, entry);
        }
    }
}
