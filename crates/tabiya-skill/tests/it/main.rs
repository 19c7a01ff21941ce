//! Tests of the skill crate through its public interface.

mod bandit;
mod levels;

use proptest::test_runner::{Config, RngSeed};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_skill::Level;

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

fn level(number: u32) -> Level {
    Level::new(number).unwrap()
}
