//! A tiny alpha-beta search that scores every legal move at several depths.
//!
//! It is apart from the engines' search and network because a model is only right for the scores
//! that it was trained on: changing either here means training again.

use std::cmp::Reverse;
use std::sync::{Arc, LazyLock};

use arrayvec::ArrayVec;
use tabiya_board::{MAX_MOVES, Move, Position};
use tabiya_eval::{Evaluator, Score};
use tabiya_nnue::{Network, Nnue};

/// The full-width passes: the depth, which counts the move itself, and how far below the best a
/// score is still exact.
const PASSES: [(i32, i32); 2] = [(2, 250), (4, 80)];
/// After this many nodes in one pass, the rest of it is static. Only wild positions get there.
const NODES_A_PASS: u32 = 20_000;
const MAX_PLY: u32 = 16;
const INFINITY: i32 = 32_001;
const TABLE_SIZE: usize = 2048;
const PIECE_VALUES: [i32; 6] = [100, 300, 300, 500, 900, 0];

static NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| {
    Arc::new(Network::from_bytes(include_bytes!("../search.nnue")).expect("the network is sound"))
});

/// What the search says of one move, in centipawns for its player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MoveScores {
    /// The static evaluation, quiescence, and each of the full-width passes.
    pub(crate) by_depth: [i16; DEPTHS],
    /// The score if the opponent passed, which shows what the move threatens.
    pub(crate) unanswered: i16,
}

pub(crate) const DEPTHS: usize = 2 + PASSES.len();

/// The search's scores for a position. They cost far more than the other features, so a trainer
/// keeps them between epochs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scores {
    /// The score if the side to move passed, which shows what it is threatened with.
    pub(crate) pass: i16,
    /// In the order of the legal moves.
    pub(crate) moves: Vec<MoveScores>,
    /// Whether the full-width passes were made. If not, their scores repeat quiescence's.
    pub(crate) is_deep: bool,
}

impl Scores {
    /// Stops at quiescence, in a fifth of the time. That is enough to learn much of people's habits.
    pub fn shallow(position: &Position) -> Self {
        Search::new(position).glance_at_all(position)
    }

    /// Searches `position` to every depth.
    pub fn deep(position: &Position) -> Self {
        let mut search = Search::new(position);
        let Self { pass, mut moves, .. } = search.glance_at_all(position);
        let legal = position.legal_moves();
        let mut order: Vec<_> = (0..legal.len()).collect();
        for (stage, (depth, margin)) in (2..).zip(PASSES) {
            order.sort_by_key(|&index| Reverse(moves[index].by_depth[stage - 1]));
            search.nodes = 0;
            let mut best = -INFINITY;
            for &index in &order {
                // A mate is no reason to leave the other moves unscored.
                let alpha = (best.min(2000) - margin).max(-INFINITY);
                let score = search.play(position, legal[index], |search, after| {
                    -search.negamax(after, depth - 1, 1, -INFINITY, -alpha)
                });
                best = best.max(score);
                // Below alpha the score is only an upper bound, and the last pass may know better.
                let earlier = i32::from(moves[index].by_depth[stage - 1]);
                let score = if score <= alpha { score.min(earlier) } else { score };
                moves[index].by_depth[stage] = score as i16;
            }
        }
        Self { pass, moves, is_deep: true }
    }

    /// Appends the scores to `numbers`.
    pub fn store(&self, numbers: &mut Vec<i16>) {
        numbers.extend([self.pass, self.is_deep.into()]);
        for scores in &self.moves {
            numbers.extend(scores.by_depth);
            numbers.push(scores.unanswered);
        }
    }

    /// Takes what [`store`](Self::store) wrote for `position` from the front of `numbers`, unless
    /// they are too few.
    pub fn restore(position: &Position, numbers: &mut &[i16]) -> Option<Self> {
        let (pass, is_deep) = (*numbers.split_off_first()?, *numbers.split_off_first()? != 0);
        let rows = numbers.split_off(..position.count_moves() * (DEPTHS + 1))?;
        let moves = rows.as_chunks::<{ DEPTHS + 1 }>().0.iter();
        let moves = moves.map(|&[by_depth @ .., unanswered]| MoveScores { by_depth, unanswered });
        Some(Self { pass, moves: moves.collect(), is_deep })
    }
}

struct Search {
    nnue: Nnue,
    nodes: u32,
    /// The best move last found in a position, by its key. It only orders moves.
    hash_moves: [Option<Move>; TABLE_SIZE],
    /// The history heuristic, by piece and destination.
    history: [[i32; 64]; 12],
}

impl Search {
    fn new(root: &Position) -> Self {
        let mut nnue = Nnue::new(Arc::clone(&NETWORK));
        nnue.reset(root);
        Self { nnue, nodes: 0, hash_moves: [None; TABLE_SIZE], history: [[0; 64]; 12] }
    }

    fn play<T>(
        &mut self,
        position: &Position,
        mv: Move,
        search: impl FnOnce(&mut Self, &Position) -> T,
    ) -> T {
        self.nodes += 1;
        self.nnue.push(position, mv);
        let found = search(self, &position.play_unchecked(mv));
        self.nnue.pop();
        found
    }

    fn evaluate(&mut self, position: &Position) -> i32 {
        if position.is_insufficient_material() { 0 } else { self.nnue.evaluate(position).raw() }
    }

    fn is_spent(&self, ply: u32) -> bool {
        ply >= MAX_PLY || self.nodes >= NODES_A_PASS
    }

    fn glance_at_all(&mut self, position: &Position) -> Scores {
        let moves = position.legal_moves().iter().map(|&mv| self.glance(position, mv)).collect();
        Scores { pass: -self.after_pass(position, 0) as i16, moves, is_deep: false }
    }

    /// The scores that need no full-width search.
    fn glance(&mut self, position: &Position, mv: Move) -> MoveScores {
        self.play(position, mv, |search, after| {
            if !after.has_legal_move() {
                let score = -without_moves(after, 1) as i16;
                return MoveScores { by_depth: [score; DEPTHS], unanswered: score };
            }
            let mut by_depth = [-search.quiesce(after, 1, -INFINITY, INFINITY) as i16; DEPTHS];
            by_depth[0] = -search.evaluate(after) as i16;
            MoveScores { by_depth, unanswered: search.after_pass(after, 1) as i16 }
        })
    }

    /// The score for the other side if the side to move passes: a mate in one, or quiescence.
    fn after_pass(&mut self, position: &Position, ply: u32) -> i32 {
        let Some(passed) = position.play_null() else { return -self.evaluate(position) };
        let mut mates = false;
        passed.for_each_move(|mv| {
            mates |= passed.gives_check(mv) && !passed.play_unchecked(mv).has_legal_move();
        });
        if mates {
            Score::mate_in(ply + 2).raw()
        } else {
            self.quiesce(&passed, ply, -INFINITY, INFINITY)
        }
    }

    fn negamax(
        &mut self,
        position: &Position,
        depth: i32,
        ply: u32,
        mut alpha: i32,
        beta: i32,
    ) -> i32 {
        if depth <= 0 || self.is_spent(ply) {
            return self.quiesce(position, ply, alpha, beta);
        }
        let in_check = position.in_check();
        let eval = if in_check { -INFINITY } else { self.evaluate(position) };
        // Reverse futility pruning. The reply to a root move is always searched, to see stalemate.
        if ply > 1 && eval - 50 * depth >= beta {
            return eval;
        }

        let slot = position.key().0 as usize % TABLE_SIZE;
        let mut moves = Ordered::new();
        position.for_each_move(|mv| moves.push((self.priority(position, mv, slot), mv)));
        if moves.is_empty() {
            return without_moves(position, ply);
        }
        let (mut best, mut tried, mut quiets) = (-INFINITY, 0, 0);
        while let Some(mv) = take_best(&mut moves) {
            let is_quiet = !in_check && !position.is_noisy(mv) && !position.gives_check(mv);
            if is_quiet && best > -Score::MAX_CP {
                // Late move pruning (LMP), futility pruning and SEE pruning.
                let enough = if ply == 1 { 8 } else { 1 + 2 * depth };
                if quiets >= enough || eval + 60 + 60 * depth <= alpha {
                    best = best.max(eval.min(alpha));
                    continue;
                }
                if !position.exchange_at_least(mv, 0) {
                    continue;
                }
            }
            quiets += i32::from(is_quiet);
            // Principal variation search (PVS), with late move reductions (LMR).
            let score = self.play(position, mv, |search, after| {
                if tried > 0 && depth > 1 {
                    let reduced = depth - 1 - i32::from(is_quiet);
                    let score = -search.negamax(after, reduced, ply + 1, -alpha - 1, -alpha);
                    if score <= alpha {
                        return score;
                    }
                }
                -search.negamax(after, depth - 1, ply + 1, -beta, -alpha)
            });
            tried += 1;
            best = best.max(score);
            if is_quiet {
                let history = &mut self.history[position.mover(mv).index()][mv.to().index()];
                *history += if score > alpha { 8 * depth } else { -1 };
            }
            if score > alpha {
                alpha = score;
                self.hash_moves[slot] = Some(mv);
                if alpha >= beta {
                    break;
                }
            }
        }
        best
    }

    fn quiesce(&mut self, position: &Position, ply: u32, mut alpha: i32, beta: i32) -> i32 {
        if self.is_spent(ply) {
            let is_over = !position.has_legal_move();
            return if is_over { without_moves(position, ply) } else { self.evaluate(position) };
        }
        let mut moves = Ordered::new();
        let mut best;
        if position.in_check() {
            best = Score::mated_in(ply).raw();
            position.for_each_move(|mv| moves.push((mvv_lva(position, mv), mv)));
        } else {
            best = self.evaluate(position);
            if best >= beta {
                return best;
            }
            position.for_each_noisy_move(|mv| moves.push((mvv_lva(position, mv), mv)));
        }
        alpha = alpha.max(best);
        while let Some(mv) = take_best(&mut moves) {
            // Once mate is ruled out, only sound captures are left to try.
            let is_sound = || position.is_noisy(mv) && position.exchange_at_least(mv, 0);
            if best > -Score::MAX_CP && !is_sound() {
                continue;
            }
            let score = self
                .play(position, mv, |search, after| -search.quiesce(after, ply + 1, -beta, -alpha));
            best = best.max(score);
            alpha = alpha.max(score);
            if alpha >= beta {
                break;
            }
        }
        best
    }

    fn priority(&self, position: &Position, mv: Move, slot: usize) -> i32 {
        if self.hash_moves[slot] == Some(mv) {
            i32::MAX
        } else if !position.is_noisy(mv) {
            self.history[position.mover(mv).index()][mv.to().index()]
        } else if position.exchange_at_least(mv, 0) {
            (1 << 24) + mvv_lva(position, mv)
        } else {
            -(1 << 24)
        }
    }
}

type Ordered = ArrayVec<(i32, Move), MAX_MOVES>;

fn take_best(moves: &mut Ordered) -> Option<Move> {
    let best = (0..moves.len()).max_by_key(|&index| moves[index].0)?;
    Some(moves.swap_remove(best).1)
}

fn mvv_lva(position: &Position, mv: Move) -> i32 {
    let gain = [position.captured(mv), mv.promotion()].into_iter().flatten();
    gain.map(|role| PIECE_VALUES[role.index()]).sum::<i32>()
        - position.mover(mv).role().index() as i32
}

fn without_moves(position: &Position, ply: u32) -> i32 {
    if position.in_check() { Score::mated_in(ply).raw() } else { 0 }
}
