//! Random networks and games.

use std::fmt::Write;
use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use tabiya_board::Position;
use tabiya_board::cpu::Isa;
use tabiya_nnue::{Buckets, FloatNetwork, Network, Nnue, THREAT_INPUTS, THREAT_NEURONS};

pub(crate) fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn random(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

pub(crate) fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

/// Weights that put activations below, within and above the clipped range.
pub(crate) fn random_float(width: usize, seed: u64) -> FloatNetwork {
    bucketed_float(width, Buckets::NONE, seed)
}

pub(crate) fn buckets(kings: usize, outputs: usize) -> Buckets {
    Buckets::NONE.with_kings(kings).unwrap().with_outputs(outputs).unwrap()
}

/// As [`random_float`], with other weights in each bucket.
pub(crate) fn bucketed_float(width: usize, buckets: Buckets, seed: u64) -> FloatNetwork {
    let mut random = random(seed);
    let mut fill =
        |values: &mut [f32], size: f32| values.fill_with(|| random.random_range(-size..size));
    let mut float = FloatNetwork::zeroed(width);
    float.buckets = if buckets.is_mirrored() { Buckets::NONE } else { Buckets::UNMIRRORED };
    let mut float = float.with_buckets(buckets).unwrap();
    fill(&mut float.input_weights, 0.15);
    fill(&mut float.input_biases, 0.8);
    for head in &mut float.output_weights {
        fill(head, 4.0 / (width as f32).sqrt());
    }
    fill(float.output_biases.as_flattened_mut(), 0.5);
    float.result_share = 0.3;
    float
}

/// `float` with threat inputs.
pub(crate) fn with_threats(mut float: FloatNetwork, seed: u64) -> FloatNetwork {
    let mut random = random(!seed);
    let weights = (0..THREAT_INPUTS * THREAT_NEURONS).map(|_| random.random_range(-0.15..0.15));
    float.threat_weights = Some(weights.collect());
    float
}

pub(crate) fn random_network(width: usize, seed: u64) -> Network {
    Network::quantise(&random_float(width, seed)).unwrap()
}

/// The numbers of a Prophet text network, in file order.
pub(crate) fn random_prophet(width: usize, seed: u64) -> Vec<i32> {
    let mut random = random(seed);
    let size = |index| if index < 768 * width { 20 } else { 127 };
    (0..773 * width + 2).map(|index| random.random_range(-size(index)..=size(index))).collect()
}

pub(crate) fn as_text(numbers: &[i32]) -> String {
    numbers.iter().fold(String::new(), |mut text, number| {
        writeln!(text, "{number}").unwrap();
        text
    })
}

/// An evaluator for each kernel that this processor runs.
pub(crate) fn on_every_kernel(network: Network) -> Vec<Nnue> {
    let nnue = Nnue::new(Arc::new(network));
    Isa::available().map(|isa| nnue.clone().with_isa(isa)).collect()
}

/// The positions of a random game of double Chess960.
pub(crate) fn random_game(seed: u64) -> Vec<Position> {
    let mut random = random(seed);
    let start = Position::double_chess960(random.random_range(0..960), random.random_range(0..960));
    std::iter::successors(start, |position| {
        position.legal_moves().choose(&mut random).map(|&mv| position.play_unchecked(mv))
    })
    .take(150)
    .collect()
}
