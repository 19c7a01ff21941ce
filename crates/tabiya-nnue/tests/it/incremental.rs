//! However a position is reached, and on whichever kernel, it gets the same score.

use std::sync::Arc;

use proptest::prelude::*;
use rand::Rng;
use rand::seq::IndexedRandom;
use tabiya_board::cpu::Baseline;
use tabiya_board::{Move, MoveKind, Position};
use tabiya_eval::{Evaluator, MAX_PLY, Score};
use tabiya_nnue::{Buckets, Network, Nnue};

use crate::support::{
    as_text, bucketed_float, buckets, cases, on_every_kernel, position, random, random_network,
    random_prophet, with_threats,
};

/// Drives an evaluator for each kernel as a search would.
struct Walk {
    evaluators: Vec<Nnue>,
    /// Scalar, and never pushed to.
    reference: Nnue,
    line: Vec<Position>,
}

impl Walk {
    fn new(network: Network) -> Self {
        let evaluators = on_every_kernel(network);
        let reference = Nnue::new(Arc::clone(evaluators[0].network()));
        Self { evaluators, reference, line: vec![Position::start()] }
    }

    fn position(&self) -> Position {
        *self.line.last().unwrap()
    }

    fn reset(&mut self, root: &Position) {
        self.line = vec![*root];
        self.evaluators.iter_mut().for_each(|nnue| nnue.reset(root));
    }

    fn push(&mut self, mv: Move) {
        let before = self.position();
        self.line.push(before.play(mv).unwrap());
        self.evaluators.iter_mut().for_each(|nnue| nnue.push(&before, mv));
    }

    fn pop(&mut self) {
        self.line.pop();
        self.evaluators.iter_mut().for_each(Evaluator::pop);
    }

    fn pass(&mut self) {
        let current = self.line.last_mut().unwrap();
        *current = current.play_null().unwrap_or(*current);
    }

    fn check(&mut self) {
        let position = self.position();
        let fresh = self.reference.evaluate_on(Baseline, &position);
        for nnue in &mut self.evaluators {
            assert_eq!(nnue.evaluate(&position), fresh, "{position} with {nnue:?}");
        }
    }

    /// A fresh score may come by way of the refresh cache; an explanation never does.
    fn check_without_cache(&mut self) {
        self.check();
        let position = self.position();
        assert_eq!(self.reference.evaluate(&position), self.reference.explain(&position).score);
    }

    fn check_tree(&mut self, depth: u32) {
        if depth == 0 {
            return self.check();
        }
        for mv in self.position().legal_moves() {
            self.push(mv);
            self.check_tree(depth - 1);
            self.pop();
        }
    }

    fn wander(&mut self, seed: u64) {
        let mut random = random(seed);
        let (white, black) = (random.random_range(0..960), random.random_range(0..960));
        self.reset(&Position::double_chess960(white, black).unwrap());
        for step in 0..400 {
            let moves = self.position().legal_moves();
            let special = moves.iter().find(|mv| mv.kind() != MoveKind::Normal);
            match (random.random_range(0..100), special.or(moves.choose(&mut random))) {
                (0, _) => self.reset(&self.position()),
                (1..8, _) => self.pass(),
                (35.., Some(&mv)) if self.line.len() <= MAX_PLY => self.push(mv),
                _ if self.line.len() > 1 => self.pop(),
                _ => {}
            }
            if step % 100 == 99 {
                self.check_without_cache();
            } else if random.random_bool(0.5) {
                self.check();
            }
        }
    }
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn incremental_equals_fresh_scalar_at_every_kind_of_width(seed: u64) {
        for width in [32, 64, 96, 128, 224, 256, 288, 416] {
            Walk::new(random_network(width, seed)).wander(seed ^ width as u64);
        }
    }

    #[test]
    fn incremental_equals_fresh_scalar_with_buckets(seed: u64) {
        let each_square: Vec<u8> = (0..64).collect();
        let unmirrored = Buckets::NONE.with_king_layout(&each_square).unwrap();
        for (width, buckets) in [(64, buckets(8, 8)), (160, buckets(2, 3)), (32, unmirrored)] {
            Walk::new(Network::quantise(&bucketed_float(width, buckets, seed)).unwrap()).wander(seed);
        }
    }

    #[test]
    fn incremental_equals_fresh_scalar_with_threats(seed: u64) {
        for (width, buckets) in [(32, Buckets::NONE), (288, buckets(2, 3))] {
            let float = with_threats(bucketed_float(width, buckets, seed), seed);
            Walk::new(Network::quantise(&float).unwrap()).wander(seed);
        }
    }

    #[test]
    fn incremental_equals_fresh_scalar_on_prophet_networks(seed: u64) {
        for width in [64, 160] {
            let text = as_text(&random_prophet(width, seed));
            Walk::new(Network::from_bytes(text.as_bytes()).unwrap()).wander(seed);
        }
    }
}

#[test]
fn every_special_move_updates_correctly() {
    let mut walk = Walk::new(Network::quantise(&bucketed_float(64, buckets(8, 8), 1)).unwrap());
    for fen in [
        "r3k2r/1P4P1/8/3pP3/8/8/1p4p1/R3K2R w KQkq d6 0 1",
        // Castling in which the king or the rook stays, they swap, or the king crosses the middle.
        "1r4kr/pp4pp/8/8/8/8/PP4PP/1R4KR w HBhb - 0 1",
        "2rk1r2/2pppp2/8/8/8/8/2PPPP2/2RK1R2 w FCfc - 0 1",
        "3r1kr1/3p1pp1/8/8/8/8/3P1PP1/3R1KR1 b GDgd - 0 1",
        "8/8/3k4/4p3/3P4/4K3/8/8 w - - 0 1",
    ] {
        walk.reset(&position(fen));
        for depth in [2, 1, 0] {
            walk.check_tree(depth);
        }
        walk.check_without_cache();
    }
}

#[test]
fn pushing_too_deep_still_scores_correctly() {
    let mut walk = Walk::new(random_network(64, 2));
    let shuffle = ["Nf3", "Nc6", "Ng1", "Nb8"];
    for (ply, san) in shuffle.into_iter().cycle().take(MAX_PLY + 20).enumerate() {
        walk.push(walk.position().parse_san(san).unwrap());
        if ply + 2 >= MAX_PLY {
            walk.check();
        }
    }
    while walk.line.len() > 1 {
        walk.pop();
        walk.check();
    }
}

#[test]
fn misuse_is_forgotten_at_the_next_reset() {
    let mut nnue = Nnue::new(Arc::new(random_network(128, 3)));
    let root = position("r3k2r/1P4P1/8/3pP3/8/8/1p4p1/R3K2R w KQkq d6 0 1");
    let expected: Score = nnue.evaluate_fresh(&root);
    nnue.pop();
    assert_eq!(nnue.evaluate(&root), expected);

    // Moves that do not follow one another, enough of them to wrap the accumulators.
    for &mv in root.legal_moves().iter().cycle().take(1000) {
        nnue.push(&root, mv);
        nnue.evaluate(&Position::start());
    }
    assert_eq!(nnue.evaluate_fresh(&root), expected);
}
