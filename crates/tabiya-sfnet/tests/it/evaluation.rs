//! Evaluation against the plain model, on every kernel.

use std::collections::HashSet;
use std::sync::Arc;

use tabiya_board::{Color, Position, Role};
use tabiya_eval::Evaluator;
use tabiya_sfnet::Sfnet;

use crate::support::{SAMPLES, on_every_kernel, outputs, position, wander};

#[test]
fn the_model_has_the_inputs_that_stockfish_has() {
    let position = position("r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3");
    let totals = |sample: usize, viewer| {
        let inputs = SAMPLES[sample].model.inputs(&position, viewer);
        inputs.map(|inputs| (inputs.len(), inputs.iter().sum::<usize>()))
    };
    assert_eq!(totals(1, Color::White), [(32, 705_712), (40, 1_383_070), (0, 0)]);
    assert_eq!(totals(1, Color::Black), [(32, 705_712), (40, 1_473_092), (0, 0)]);
    assert_eq!(totals(2, Color::White), [(32, 705_712), (31, 720_850), (36, 117_547)]);
    assert_eq!(totals(2, Color::Black), [(32, 705_712), (31, 757_706), (36, 117_547)]);
}

#[test]
fn incremental_and_fresh_outputs_equal_the_model_s_on_every_kernel() {
    for sample in &*SAMPLES {
        let mut fresh = Sfnet::new(sample.network.clone());
        let mut distinct = HashSet::new();
        wander(&mut on_every_kernel(&sample.network), |evaluators, position| {
            let expected = sample.model.outputs(position);
            distinct.insert(expected.1);
            fresh.reset(position);
            assert_eq!(outputs(&mut fresh, position), expected, "{fresh:?} in {position}");
            for evaluator in evaluators {
                assert_eq!(outputs(evaluator, position), expected, "{evaluator:?} in {position}");
            }
        });
        assert!(distinct.len() > 500, "the layers are saturated");
    }
}

#[test]
fn a_position_need_not_follow_from_the_pushed_moves() {
    let crowded = [
        "qqqqqqqk/qqrrbbnn/8/8/8/8/QQRRBBNN/QQQQQQQK w - - 0 1",
        "k7/3pp3/3pp3/2pppp2/2PPPP2/3PP3/3PP3/7K b - - 0 1",
        "7k/8/8/8/8/8/8/K7 w - - 0 1",
    ];
    let start = Position::start();
    for sample in &*SAMPLES {
        let mut evaluator = Sfnet::new(sample.network.clone());
        evaluator.pop();
        for position in crowded.map(position).iter().chain([&start]).cycle().take(9) {
            assert_eq!(outputs(&mut evaluator, position), sample.model.outputs(position));
            evaluator.push(&start, start.legal_moves()[0]);
        }
    }
}

#[test]
fn a_clone_shares_the_weights_and_goes_its_own_way() {
    let (sample, start) = (&SAMPLES[2], Position::start());
    let mut original = Sfnet::new(sample.network.clone());
    let score = original.evaluate_fresh(&start);

    let mut clone = original.clone();
    assert!(Arc::ptr_eq(clone.network(), original.network()));
    let mv = start.parse_san("e4").unwrap();
    clone.push(&start, mv);
    let after = start.play(mv).unwrap();
    assert_eq!(outputs(&mut clone, &after), sample.model.outputs(&after));
    assert_eq!(original.evaluate(&start), score);
}

#[test]
fn the_small_network_scores_lopsided_positions_unless_it_finds_them_level() {
    let small = &SAMPLES[0];
    for (large, threshold) in [(&SAMPLES[3], 236), (&SAMPLES[1], 277)] {
        let mut alone = [large, small].map(|sample| Sfnet::new(sample.network.clone()));
        let pair = alone[0].clone().with_small(small.network.clone());
        let mut cases = [0; 3];
        wander(&mut [pair], |pair, position| {
            let material = |color| -> u32 {
                let worths = Role::ALL.into_iter().zip([208, 781, 825, 1276, 2538]);
                worths.map(|(role, worth)| worth * position.pieces(color, role).count()).sum()
            };
            let is_lopsided = material(Color::White).abs_diff(material(Color::Black)) > 962;
            let (psqt, positional) = small.model.outputs(position);
            let verdict = (125 * (psqt / 16) + 131 * (positional / 16)) / 128;
            let is_small = is_lopsided && verdict.abs() >= threshold;
            cases[usize::from(is_lopsided) + usize::from(is_small)] += 1;
            let expected = alone[usize::from(is_small)].evaluate_fresh(position);
            assert_eq!(pair[0].evaluate(position), expected, "{position}");
        });
        assert!(cases.iter().all(|&count| count > 5), "{cases:?}");
    }
}
