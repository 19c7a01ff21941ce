//! Random numbers for choices among moves.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

/// Seed zero differs in every run, or a bot that starts afresh for each game would always play the same one.
pub(crate) fn generator(seed: u64) -> Xoshiro256PlusPlus {
    match seed {
        0 => Xoshiro256PlusPlus::from_os_rng(),
        _ => Xoshiro256PlusPlus::seed_from_u64(seed),
    }
}
