//! Independent, repeatable streams of random numbers.

use rand::{RngCore, SeedableRng};
pub(crate) use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// The stream named by `path`, such as a seed, a shard and a game. Paths that differ anywhere give
/// unrelated streams, so no piece of work depends on how much randomness another has used.
pub(crate) fn stream(path: &[u64]) -> Random {
    path.iter().fold(Random::seed_from_u64(0), |mut parent, &step| {
        Random::seed_from_u64(parent.next_u64() ^ step)
    })
}
