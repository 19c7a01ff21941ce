//! Repeats the seeded search for the multipliers in `src/attacks/factors.rs`, and prints that file.

#[path = "../src/attacks/rays.rs"]
mod rays;

use std::io::{self, Write};
use std::iter::successors;

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Finds a multiplier that sends two sets of blockers to one slot only if their attacks agree.
fn find_factor(square: usize, steps: &[rays::Step], rng: &mut impl RngCore) -> u64 {
    let mask = rays::blocker_mask(square, steps);
    let cases: Vec<_> = successors(Some(mask), |subset| Some(subset.checked_sub(1)? & mask))
        .map(|blockers| (blockers, rays::walk(square, steps, blockers)))
        .collect();
    // A slot remembers the factor that wrote it, which saves clearing the table for each try.
    let mut slots = vec![(0, 0); cases.len()];
    loop {
        // Numbers with few bits set succeed far more often.
        let factor = rng.next_u64() & rng.next_u64() & rng.next_u64();
        let fits = |&(blockers, attacks): &(u64, u64)| {
            let slot = &mut slots[(blockers.wrapping_mul(factor) >> mask.count_zeros()) as usize];
            if slot.0 != factor {
                *slot = (factor, attacks);
            }
            slot.1 == attacks
        };
        if cases.iter().all(fits) {
            return factor;
        }
    }
}

fn main() -> io::Result<()> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(960);
    let mut out = io::stdout().lock();
    writeln!(out, "//! Magic multipliers by square, as the `find_magics` example prints them.")?;
    for (name, steps) in [("BISHOP", rays::BISHOP_STEPS), ("ROOK", rays::ROOK_STEPS)] {
        writeln!(out, "\n#[rustfmt::skip]\n#[allow(clippy::unreadable_literal)]")?;
        writeln!(out, "pub(crate) const {name}_FACTORS: [u64; 64] = [")?;
        let factors: Vec<_> = (0..64)
            .map(|square| format!("{:#018x},", find_factor(square, &steps, &mut rng)))
            .collect();
        for row in factors.chunks(4) {
            writeln!(out, "    {}", row.join(" "))?;
        }
        writeln!(out, "];")?;
    }
    Ok(())
}
