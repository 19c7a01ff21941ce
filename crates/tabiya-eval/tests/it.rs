//! Scores, chances, blends and composed guides.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabiya_board::Position;
use tabiya_eval::{
    Blend, Either, Evaluator, Guide, Score, Selectivity, TableResult, Unguided, Wdl,
};

#[derive(Clone)]
struct Fixed(i16);

impl Evaluator for Fixed {
    fn evaluate(&mut self, _: &Position) -> Score {
        Score::cp(self.0.into())
    }
}

impl Guide for Fixed {
    fn probe(&self, _: &Position) -> Option<TableResult> {
        Some(if self.0 > 0 { TableResult::Win } else { TableResult::Loss })
    }

    fn adjust(&self, _: &Position, score: Score) -> Score {
        Score::cp(score.raw() + i32::from(self.0))
    }

    fn selectivity(&self, _: &Position, _: Score) -> Selectivity {
        let mut selectivity = Selectivity::default();
        selectivity.margin = self.0;
        selectivity
    }
}

#[test]
fn kinds_of_score_keep_their_order_at_the_extremes() {
    let rising = [
        Score::mated_in(0),
        Score::mated_in(u32::MAX),
        -Score::table_win_in(0),
        Score::cp(i32::MIN),
        Score::ZERO,
        Score::cp(i32::MAX),
        Score::table_win_in(u32::MAX),
        Score::table_win_in(0),
        Score::from_mate_moves(i32::MAX),
        Score::mate_in(1),
    ];
    assert!(rising.is_sorted_by(|a, b| a < b));
}

#[test]
fn scores_print_as_pawns_or_moves() {
    let scores = [Score::cp(25), Score::cp(-5), Score::ZERO, Score::mate_in(1), Score::mated_in(4)];
    assert_eq!(scores.map(|score| score.to_string()), ["+0.25", "-0.05", "+0.00", "#1", "#-2"]);
}

#[test]
fn a_blend_weighs_its_parts() {
    for (share, expected) in [(0.0, 100), (0.25, 200), (1.0, 500), (7.0, 500), (f32::NAN, 100)] {
        let mut blend = Blend::new(Fixed(100), Fixed(500), share);
        assert_eq!(blend.evaluate_fresh(&Position::start()), Score::cp(expected));
    }
}

#[test]
fn either_is_the_evaluator_that_it_holds() {
    let both = [Either::First(Fixed(100)), Either::Second(Blend::new(Fixed(0), Fixed(40), 0.5))];
    assert_eq!(both.map(|mut it| it.evaluate_fresh(&Position::start()).raw()), [100, 20]);
}

#[test]
fn composed_guides_add_adjustments_and_prefer_the_first_answer() {
    let start = Position::start();
    let guide = ((Unguided, None::<Fixed>), (Some(Fixed(-10)), Fixed(30)));
    assert_eq!(guide.adjust(&start, Score::cp(1)), Score::cp(21));
    assert_eq!(guide.selectivity(&start, Score::ZERO).margin, 20);
    assert_eq!(guide.probe(&start), Some(TableResult::Loss));
}

#[test]
fn proven_results_are_certain() {
    let start = Position::start();
    assert_eq!(Wdl::new(Score::mate_in(9), &start).win, 1000);
    assert_eq!(Wdl::new(-Score::table_win_in(9), &start).loss, 1000);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn mates_round_trip(moves in -499..=499) {
        let score = Score::from_mate_moves(moves);
        prop_assert_eq!(score.mate_moves(), Some(moves));
        prop_assert_eq!(Score::from_raw(score.raw()), Some(score));
        prop_assert_eq!(score.centipawns(), None);
    }

    #[test]
    fn chances_mirror_and_grow_with_the_score(cp in -1500..1500) {
        let at = |cp| Wdl::new(Score::cp(cp), &Position::start());
        prop_assert_eq!(at(cp).win, at(-cp).loss);
        prop_assert!(at(cp + 10).expected_points() >= at(cp).expected_points());
    }
}
