//! What holds in every position, whatever the weights.

use proptest::prelude::*;
use tabiya_board::cpu::{Cpu, Isa, Task};
use tabiya_board::{Bitboard, Position, Square};
use tabiya_eval::{Evaluator, Score};
use tabiya_hce::{Coefficients, Group, GroupScore, Hce, Weight, Weights};

use crate::support::{games, position, seeded, weights_within};

/// The score that the coefficients give, in floating point.
fn linear_score(position: &Position, weights: &Weights) -> f64 {
    let linear = Coefficients::of(position);
    let phase = f64::from(linear.phase);
    let terms = linear.counts.iter().map(|&(index, count)| {
        let Weight { middlegame, endgame } = weights.get(index).unwrap();
        f64::from(count) * (f64::from(middlegame) * phase + f64::from(endgame) * (1.0 - phase))
    });
    let sum: f64 = terms.sum();
    sum * f64::from(if sum >= 0.0 { linear.scale_ahead } else { linear.scale_behind })
}

fn rearranged(position: &Position, map: fn(Square) -> Square) -> Position {
    let mut setup = position.setup();
    setup.board = Square::ALL.map(|square| position.piece_at(map(square)));
    setup.castling_rooks = Bitboard::EMPTY;
    setup.en_passant = None;
    Position::try_from(setup).unwrap()
}

struct Evaluate<'a>(&'a mut Hce, &'a Position);

impl Task for Evaluate<'_> {
    type Output = Score;

    fn run<C: Cpu>(self, cpu: C) -> Score {
        self.0.evaluate_on(cpu, self.1)
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn colours_and_wings_are_treated_alike(game in games(), weights in weights_within(100)) {
        let mut hce = Hce::new(weights);
        for position in &game {
            prop_assert_eq!(hce.evaluate(position), hce.evaluate(&position.flipped()), "{}", position);
            let plain = rearranged(position, |square| square);
            let mirrored = rearranged(position, Square::flip_file);
            prop_assert_eq!(hce.evaluate(&plain), hce.evaluate(&mirrored), "{}", position);
        }
    }

    #[test]
    fn coefficients_reproduce_the_score(game in games(), weights in weights_within(100)) {
        let mut hce = Hce::new(weights.clone());
        for position in &game {
            let error = f64::from(hce.evaluate(position).raw()) - linear_score(position, &weights);
            prop_assert!(error.abs() < 2.0, "{position}: off by {error}");
        }
    }

    /// An explanation never uses the pawn cache, so this checks the cache too.
    #[test]
    fn the_explanation_adds_up_to_the_score(game in games(), weights in weights_within(100)) {
        let mut hce = Hce::new(weights);
        for position in game.iter().chain(game.iter().rev()) {
            let explanation = hce.explain(position);
            prop_assert_eq!(explanation.score(), hce.evaluate(position), "{}", position);
            let net: i32 = explanation.groups().map(GroupScore::net).sum();
            let error = net.abs() as f32 * explanation.scale() - explanation.score().raw().abs() as f32;
            prop_assert!(error.abs() <= 2.0 * Group::ALL.len() as f32, "{position}: off by {error}");
        }
    }

    #[test]
    fn every_instruction_set_gives_the_same_score(game in games()) {
        let mut plain = Hce::default();
        for isa in Isa::available() {
            let mut hce = Hce::default();
            for position in &game {
                prop_assert_eq!(isa.dispatch(Evaluate(&mut hce, position)), plain.evaluate(position));
            }
        }
    }
}

#[test]
fn the_largest_weights_do_not_overflow() {
    for fen in [
        "6nk/6pp/8/1QQQ4/1QQQ4/1QQQ4/8/KRRBBNN1 w - - 0 1",
        "7k/5ppp/NNNNN3/NNNNN3/8/8/8/KQRRBB2 b - - 0 1",
        "7k/8/8/1QQQ4/1QQQ4/1Q1Q4/1R1Q4/KR1BBNN1 b - - 0 1",
    ] {
        let position = position(fen);
        // The worst case: every count pushes the same way.
        let mut weights = Weights::default();
        for (index, count) in Coefficients::of(&position).counts {
            let value = i16::MAX * count.signum() as i16;
            weights.set(index, Weight { middlegame: value, endgame: value });
        }
        let expected = Score::cp(linear_score(&position, &weights) as i32);
        assert_eq!(Hce::new(weights).evaluate(&position), expected, "{fen}");
    }
}

#[test]
fn leaving_out_a_group_changes_nothing_else() {
    let position = position("2rq1rk1/pp3p1p/2n1b1p1/3p2N1/3P4/2PB4/P1Q2PPP/R3R1K1 b - - 0 1");
    let full = Hce::default().explain(&position);
    for left_out in [Group::PawnStructure, Group::KingSafety] {
        assert_ne!(full.group(left_out).net(), 0);
        for row in Hce::new(Weights::default().without(left_out)).explain(&position).groups() {
            if row.group == left_out {
                assert_eq!((row.white, row.black), (0, 0));
            } else {
                assert_eq!(row, full.group(row.group));
            }
        }
    }
}

#[test]
fn an_explanation_prints_as_a_table() {
    let mut weights = Group::ALL.iter().copied().fold(Weights::default(), Weights::without);
    weights.set(Weights::indices("material").unwrap().start, Weight { middlegame: 1, endgame: 90 });
    let explanation = Hce::new(weights).explain(&position("4k3/4p3/8/8/8/8/3PPP2/4K3 b - - 0 1"));
    let expected = "\
Term               White   Black     Net
material           +2.70   +0.90   +1.80
Phase: 0% middlegame. Scale: 100%.
Score: -1.80 for Black, the side to move";
    assert_eq!(explanation.to_string(), expected);
}
