//! Tests of the skill crate through its public interface.

mod bandit;
mod levels;
mod rating;

use proptest::test_runner::{Config, RngSeed};
use tabiya_skill::Level;

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

fn level(number: u32) -> Level {
    Level::new(number).unwrap()
}
