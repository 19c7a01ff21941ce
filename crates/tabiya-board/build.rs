//! Fills the sliding pieces' attack table, which is too large for constant evaluation.

#[path = "src/attacks/factors.rs"]
mod factors;
#[path = "src/attacks/rays.rs"]
mod rays;

use std::error::Error;
use std::iter::successors;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let mut table = Vec::new();
    for (steps, factors) in
        [(rays::BISHOP_STEPS, factors::BISHOP_FACTORS), (rays::ROOK_STEPS, factors::ROOK_FACTORS)]
    {
        for (square, factor) in factors.into_iter().enumerate() {
            let mask = rays::blocker_mask(square, &steps);
            let mut slots = vec![0; 1 << mask.count_ones()];
            for blockers in successors(Some(mask), |subset| Some(subset.checked_sub(1)? & mask)) {
                let attacks = rays::walk(square, &steps, blockers);
                let slot =
                    &mut slots[(blockers.wrapping_mul(factor) >> mask.count_zeros()) as usize];
                assert!(
                    *slot == 0 || *slot == attacks,
                    "{factor:#x} is no magic for square {square}"
                );
                *slot = attacks;
            }
            table.extend(slots);
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("slider_attacks.rs"), format!("{table:?}"))?;
    Ok(())
}
