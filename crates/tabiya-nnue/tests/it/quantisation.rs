//! The integer network against its floating-point definition.

use std::sync::Arc;

use proptest::prelude::*;
use tabiya_board::Position;
use tabiya_eval::{Evaluator, Score};
use tabiya_nnue::{FloatNetwork, MAX_WIDTH, Network, NetworkError, Nnue, WEIGHT_LIMIT};

use crate::support::{
    bucketed_float, buckets, cases, on_every_kernel, random_float, random_game, random_network,
    with_threats,
};

/// The root mean square of the difference, and of the float network's scores.
fn error_and_spread(float: &FloatNetwork, network: Network, seed: u64) -> (f32, f32) {
    let mut nnue = Nnue::new(Arc::new(network));
    let game = random_game(seed);
    let (mut error, mut spread) = (0.0, 0.0);
    for position in &game {
        let exact = float.evaluate(position);
        error += (nnue.evaluate_fresh(position).raw() as f32 - exact).powi(2);
        spread += exact.powi(2);
    }
    ((error / game.len() as f32).sqrt(), (spread / game.len() as f32).sqrt())
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn quantised_matches_float(blocks in 1..10_usize, seed: u64) {
        let float = random_float(32 * blocks, seed);
        let (error, spread) = error_and_spread(&float, Network::quantise(&float).unwrap(), seed);
        prop_assert!(error < 10.0 && spread > 100.0, "error {error} of {spread}");
    }

    #[test]
    fn quantised_matches_float_in_every_bucket(kings in 0..4, outputs in 1..=32_usize, seed: u64) {
        let float = bucketed_float(64, buckets(1_usize << kings, outputs), seed);
        let network = Network::quantise(&float).unwrap();
        prop_assert_eq!(&Network::quantise(&network.to_float().unwrap()).unwrap(), &network);
        let (error, spread) = error_and_spread(&float, network, seed);
        prop_assert!(error < 10.0 && spread > 100.0, "error {error} of {spread}");
    }

    #[test]
    fn quantised_matches_float_with_threats(blocks in 1..4_usize, seed: u64) {
        let float = with_threats(random_float(32 * blocks, seed), seed);
        let network = Network::quantise(&float).unwrap();
        prop_assert_eq!(&Network::quantise(&network.to_float().unwrap()).unwrap(), &network);
        let (error, spread) = error_and_spread(&float, network, seed);
        prop_assert!(error < 10.0 && spread > 100.0, "error {error} of {spread}");
    }

    #[test]
    fn a_network_survives_floating_point(seed: u64) {
        let network = Network::quantise(&random_float(64, seed)).unwrap();
        prop_assert_eq!(&Network::quantise(&network.to_float().unwrap()).unwrap(), &network);
    }

    #[test]
    fn colours_are_symmetric(seed: u64) {
        let network = Network::quantise(&with_threats(random_float(64, seed), seed)).unwrap();
        let mut nnue = Nnue::new(Arc::new(network));
        for position in random_game(seed) {
            prop_assert_eq!(nnue.evaluate_fresh(&position), nnue.evaluate_fresh(&position.flipped()));
        }
    }

    #[test]
    fn recalibrating_equals_quantising_again(result_share in 0.0..=1.0_f32, seed: u64) {
        let mut float = random_float(32, seed);
        let changed = Network::quantise(&float).unwrap().with_result_share(result_share).unwrap();
        float.result_share = result_share;
        let again = Network::quantise(&float).unwrap();
        prop_assert_eq!(&changed, &again);

        let mut whole = Nnue::new(Arc::new(again));
        let mut half = Nnue::new(Arc::new(changed.with_scale(200.0).unwrap()));
        for position in random_game(seed) {
            let doubled = 2 * half.evaluate_fresh(&position).raw();
            prop_assert!((doubled - whole.evaluate_fresh(&position).raw()).abs() <= 1);
        }
    }
}

#[test]
fn saturated_networks_are_exact_on_every_kernel() {
    for width in [32, 128, 256, 288, MAX_WIDTH] {
        for sign in [1.0, -1.0] {
            let mut float = FloatNetwork::zeroed(width);
            float.input_weights.fill(WEIGHT_LIMIT);
            float.input_biases.fill(WEIGHT_LIMIT);
            float.output_weights.iter_mut().for_each(|head| head.fill(sign * WEIGHT_LIMIT));
            // The smallest scale keeps the score, 2 * width * 1.98 logits, from being clamped.
            let network = Network::quantise(&float).unwrap().with_scale(1.0).unwrap();
            let expected = Score::cp((sign * 2.0 * width as f32 * WEIGHT_LIMIT).round() as i32);
            for mut nnue in on_every_kernel(network) {
                assert_eq!(nnue.evaluate(&Position::start()), expected, "{nnue:?}");
            }
        }
    }
}

#[test]
fn the_most_extreme_network_scores_the_largest_ordinary_score() {
    let mut float = FloatNetwork::zeroed(MAX_WIDTH);
    float.input_biases.fill(1.0);
    float.output_weights.iter_mut().for_each(|head| head.fill(-WEIGHT_LIMIT));
    float.output_biases[0] = [-100.0; 2];
    let network = Network::quantise(&float).unwrap().with_scale(10_000.0).unwrap();
    assert_eq!(Nnue::new(Arc::new(network)).evaluate(&Position::start()), Score::cp(i32::MIN));
}

#[test]
fn a_network_of_zeros_scores_its_bias() {
    let mut float = FloatNetwork::zeroed(32);
    float.output_biases[0] = [0.5, 1.0];
    let mut nnue = Nnue::new(Arc::new(Network::quantise(&float).unwrap()));
    assert_eq!(nnue.evaluate(&Position::start()), Score::cp(300));
}

#[test]
fn the_overflow_proof_is_tight() {
    let with_bias = |weight: f32, bias: f32| {
        let mut float = FloatNetwork::zeroed(32);
        float.input_weights.iter_mut().skip(5).step_by(32).for_each(|value| *value = weight);
        float.input_biases[5] = bias / 255.0;
        Network::quantise(&float).err()
    };
    // 32 pieces of 4 * 255 make 32,640.
    assert_eq!(with_bias(4.0, 127.0), None);
    assert_eq!(with_bias(4.0, 128.0), Some(NetworkError::Overflow { neuron: 5, sum: 32_768 }));
    assert_eq!(with_bias(-4.0, -128.0), None);
    assert_eq!(with_bias(-4.0, -129.0), Some(NetworkError::Overflow { neuron: 5, sum: -32_769 }));
}

#[test]
fn a_float_network_keeps_the_scale() {
    let network = Network::quantise(&random_float(32, 1)).unwrap();
    let [whole, half] = [300.0, 150.0].map(|scale| network.clone().with_scale(scale).unwrap());
    let floats = [&whole, &half].map(|network| network.to_float().unwrap());
    assert_eq!(Network::quantise(&floats[1]).unwrap(), half);
    let [whole, half] = floats.map(|float| float.evaluate(&Position::start()));
    assert!(half.abs() > 0.1 && (whole - 2.0 * half).abs() < 0.001, "{whole} and {half}");
}

#[test]
fn bad_float_networks_are_refused_with_the_cause() {
    let refusal = |spoil: fn(&mut FloatNetwork)| {
        let mut float = FloatNetwork::zeroed(32);
        spoil(&mut float);
        Network::quantise(&float).unwrap_err().to_string()
    };
    assert_eq!(
        refusal(|net| net.width = 48),
        "the width 48 is not a multiple of 32 from 32 to 4096"
    );
    assert_eq!(refusal(|net| net.width = 0), "the width 0 is not a multiple of 32 from 32 to 4096");
    assert_eq!(
        refusal(|net| net.input_biases.push(0.0)),
        "there are 33 values of input bias, but the width needs 32"
    );
    assert_eq!(
        refusal(|net| net.input_weights[7] = f32::NAN),
        "input weight 7 is NaN, outside -128 to 128"
    );
    assert_eq!(
        refusal(|net| net.output_weights[1][3] = -2.0),
        "result head weight 3 is -2, outside -1.984375 to 1.984375"
    );
    assert_eq!(
        refusal(|net| net.output_biases[0][0] = f32::NAN),
        "output bias 0 is NaN, outside -100 to 100"
    );
    assert_eq!(refusal(|net| net.result_share = 1.5), "the result share is 1.5, outside 0 to 1");
    assert_eq!(
        random_network(32, 1).with_scale(0.0).unwrap_err().to_string(),
        "the scale is 0, outside 1 to 10000"
    );
}
