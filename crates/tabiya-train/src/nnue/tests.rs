//! Checks of the arithmetic, which need the trainer's insides.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::Rng;
use rand::seq::IndexedRandom;
use tabiya_board::cpu::Isa;
use tabiya_board::{GameResult, Position};
use tabiya_eval::Score;
use tabiya_nnue::{Buckets, FloatNetwork, THREAT_WEIGHT_LIMIT, WEIGHT_LIMIT, threat_inputs};

use super::optimiser::{Optimiser, Step, folded};
use super::pass::{Objective, Pass};
use super::shape::{BIAS, FIRST_FACTOR, LANES, OUTPUT_BIAS, SHARED_ROWS, Shape};
use super::weights::{Row, Weights};
use crate::random::{self, Random};
use crate::sample::Sample;
use crate::shard::Labelled;

const WIDTH: usize = 64;
const OBJECTIVE: Objective = Objective { scale: 300.0, result_weight: 0.7 };

fn shape(kings: usize, outputs: usize) -> Shape {
    let buckets = Buckets::NONE.with_kings(kings).unwrap().with_outputs(outputs).unwrap();
    Shape { width: WIDTH, buckets, has_threats: false }
}

fn shapes() -> impl Strategy<Value = Shape> {
    let plain = proptest::sample::select(vec![shape(1, 1), shape(2, 1), shape(1, 8), shape(2, 8)]);
    (plain, any::<bool>()).prop_map(|(shape, has_threats)| Shape { has_threats, ..shape })
}

/// Positions of a random game that pass the filter, with random labels.
fn positions(random: &mut Random) -> Vec<Labelled> {
    let results = [None, Some(GameResult::WhiteWins), Some(GameResult::Draw)];
    let mut position = Position::start();
    let mut all = Vec::new();
    for _ in 0..120 {
        let Some(&best_move) = position.legal_moves().choose(random) else { break };
        let score = Score::cp(random.random_range(-900..900));
        all.push(Labelled { position, best_move, score, result: *results.choose(random).unwrap() });
        position = position.play_unchecked(best_move);
    }
    all.into_iter().step_by(5).filter(|labelled| labelled.target().is_some()).collect()
}

/// Weights large enough for sums to fall below, within and above the activation's range.
fn lively_weights(shape: Shape, random: &mut Random) -> Weights {
    let mut weights = Weights::zero(shape);
    for tile in weights.tiles_mut() {
        for row in (0..FIRST_FACTOR).chain(SHARED_ROWS..shape.rows()) {
            tile[row].0.fill_with(|| random.random_range(-0.25..0.25));
        }
    }
    weights
}

fn pass_over(shape: Shape, positions: &[Labelled]) -> Pass {
    let mut pass = Pass::new(shape);
    pass.load(positions.iter().filter_map(Sample::new));
    pass
}

/// The loss by the network crate's definition, which shares no code with the trainer.
fn reference_loss(network: &FloatNetwork, positions: &[Labelled]) -> f64 {
    let sigmoid = |logit: f64| 1.0 / (1.0 + (-logit).exp());
    let loss = |labelled: &Labelled| {
        let [score, result] =
            network.outputs(&labelled.position).map(|logit| sigmoid(logit.into()));
        let target = sigmoid(f64::from(labelled.score.raw()) / f64::from(OBJECTIVE.scale));
        let points = labelled.result.map(|result| result.points(labelled.position.side_to_move()));
        let result_error = points.map_or(0.0, |points| (result - points).powi(2));
        (score - target).powi(2) + f64::from(OBJECTIVE.result_weight) * result_error
    };
    positions.iter().map(loss).sum()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 8,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_forward_pass_matches_the_float_network(shape in shapes(), seed: u64) {
        let random = &mut random::stream(&[seed]);
        let (positions, weights) = (positions(random), lively_weights(shape, random));
        let network = weights.to_float();
        for one in positions.chunks(1) {
            let errors = pass_over(shape, one).run(Isa::detect(), &weights, OBJECTIVE, false);
            let loss = errors.score + f64::from(OBJECTIVE.result_weight) * errors.result;
            prop_assert!((loss - reference_loss(&network, one)).abs() < 1e-5);
        }
    }

    #[test]
    fn gradients_match_finite_differences(shape in shapes(), seed: u64) {
        const NUDGE: f32 = 1e-3;
        let random = &mut random::stream(&[seed]);
        let (positions, weights) = (positions(random), lively_weights(shape, random));
        let mut pass = pass_over(shape, &positions);
        pass.run(Isa::detect(), &weights, OBJECTIVE, true);

        let heads = shape.heads(shape.buckets.output_bucket(32));
        let mut places = vec![(0, heads + OUTPUT_BIAS, 0), (0, heads + OUTPUT_BIAS, 1)];
        let inputs = shape.input_rows().step_by(13 * shape.buckets.kings());
        for row in inputs.chain([BIAS]).chain(heads..heads + OUTPUT_BIAS) {
            places.push((random.random_range(0..WIDTH / LANES), row, random.random_range(0..LANES)));
        }
        if let Some(tile) = shape.threat_tile() {
            let men = positions[0].position.piece_map().map(|(square, piece)| (piece, square));
            threat_inputs(men, |[input, _]| {
                places.push((tile, shape.threat_rows().start + input, random.random_range(0..LANES)));
            });
        }
        let mut telling = 0;
        for (tile, row, lane) in places {
            let [below, here, above] = [-NUDGE, 0.0, NUDGE].map(|nudge| {
                let mut nudged = weights.clone();
                nudged.tiles_mut().nth(tile).unwrap()[row].0[lane] += nudge;
                reference_loss(&nudged.to_float(), &positions)
            });
            // The activation has a corner at 1, where the slopes on the two sides differ.
            let [left, right] = [here - below, above - here].map(|rise| rise / f64::from(NUDGE));
            let slope = f64::from(pass.gradient.tiles().nth(tile).unwrap()[row].0[lane]);
            let range = left.min(right) - 5e-4..left.max(right) + 5e-4;
            prop_assert!(range.contains(&slope), "row {row}: {slope} is outside {range:?}");
            telling += u32::from(!range.contains(&0.0));
        }
        prop_assert!(telling >= 5, "only {telling} gradients could be told from zero");
    }

    #[test]
    fn every_instruction_set_takes_the_same_step(shape in shapes(), seed: u64) {
        let random = &mut random::stream(&[seed]);
        let (positions, start) = (positions(random), lively_weights(shape, random));
        let results: Vec<_> = Isa::available().map(|isa| stepped(isa, &start, &positions, 0.01)).collect();
        prop_assert!(results[0] != start);
        prop_assert!(results.iter().all(|weights| *weights == results[0]));
    }
}

fn stepped(isa: Isa, start: &Weights, positions: &[Labelled], rate: f32) -> Weights {
    let mut optimiser = Optimiser::new(start.clone());
    let mut weights = folded(&optimiser.parameters);
    let mut passes = [pass_over(*start.shape(), positions)];
    for number in 1..=3 {
        passes[0].run(isa, &weights, OBJECTIVE, true);
        let positions = positions.len();
        let step = Step {
            number,
            rate,
            threat_boost: 3.0,
            weight_decay: 0.01,
            positions,
            factorise: true,
        };
        optimiser.step(isa, step, &mut passes, &mut weights);
        assert_eq!(passes[0].gradient, Weights::zero(*start.shape()));
    }
    assert_eq!(weights, folded(&optimiser.parameters));
    weights
}

#[test]
fn wild_steps_leave_weights_at_the_limit() {
    let random = &mut random::stream(&[0]);
    let start = lively_weights(Shape { has_threats: true, ..shape(2, 2) }, random);
    let weights = stepped(Isa::detect(), &start, &positions(random), 1.0);
    let largest =
        |numbers: Vec<f32>| numbers.into_iter().map(f32::abs).fold(0.0, f32::max).to_bits();
    assert_eq!(largest(weights.numbers()), WEIGHT_LIMIT.to_bits());
    assert_eq!(largest(weights.to_float().threat_weights.unwrap()), THREAT_WEIGHT_LIMIT.to_bits());
}

#[test]
fn the_neurons_that_see_threats_take_longer_steps() {
    let random = &mut random::stream(&[0]);
    let before = Weights::random(Shape { has_threats: true, ..shape(1, 1) }, random);
    let after = stepped(Isa::detect(), &before, &positions(random), 1e-4);
    let moved = |(before, after): (&[Row], &[Row])| -> f32 {
        before[BIAS].0.iter().zip(after[BIAS].0).map(|(old, new)| (new - old).abs()).sum()
    };
    let moved: Vec<_> = before.tiles().zip(after.tiles()).map(moved).collect();
    assert!((2.8..3.2).contains(&(moved[1] / moved[0])), "{moved:?}");
}

#[test]
fn a_bucket_without_positions_learns_from_the_others() {
    let random = &mut random::stream(&[0]);
    let (shape, start) = (shape(2, 2), Position::start());
    let (best_move, score) = (start.legal_moves()[0], Score::cp(900));
    let only = Labelled { position: start, best_move, score, result: None };
    let before = Weights::random(shape, random);
    let [before, after] =
        [folded(&before), stepped(Isa::detect(), &before, &[only], 0.01)].map(|w| w.to_float());

    // A white pawn on a2, and the score head's bias: in the bucket of the position, then the other.
    let pawns = [8, 768 + 8]
        .map(|row| after.input_weights[row * WIDTH] - before.input_weights[row * WIDTH]);
    let biases = [1, 0].map(|bucket| after.output_biases[bucket][0]);
    for [own, other] in [pawns, biases] {
        assert!(own.abs() > other.abs() + 0.01 && other.abs() > 0.01 && own * other > 0.0);
    }
}
