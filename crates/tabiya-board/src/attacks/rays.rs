//! Attacks found by walking the board. They are slow, and serve only to fill tables.
//!
//! The build script and the `find_magics` example share this file, so it uses bare integers.

/// A displacement in files and ranks.
pub(crate) type Step = (i32, i32);

pub(crate) const BISHOP_STEPS: [Step; 4] = [(1, 1), (-1, -1), (1, -1), (-1, 1)];
pub(crate) const ROOK_STEPS: [Step; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

/// The squares reached from `square` by repeating each step, up to and including a blocker.
pub(crate) const fn walk(square: usize, steps: &[Step], occupied: u64) -> u64 {
    let mut reached = 0;
    let mut index = 0;
    while index < steps.len() {
        let (mut file, mut rank) = (square as i32 % 8, square as i32 / 8);
        loop {
            file += steps[index].0;
            rank += steps[index].1;
            if file < 0 || file > 7 || rank < 0 || rank > 7 {
                break;
            }
            let bit = 1 << (8 * rank + file);
            reached |= bit;
            if occupied & bit != 0 {
                break;
            }
        }
        index += 1;
    }
    reached
}

/// The squares on which a piece would shorten a slider's reach: its rays without their ends.
pub(crate) const fn blocker_mask(square: usize, steps: &[Step]) -> u64 {
    let edge_ranks = 0xff00_0000_0000_00ff & !(0xff << (square / 8 * 8));
    let edge_files = 0x8181_8181_8181_8181 & !(0x0101_0101_0101_0101 << (square % 8));
    walk(square, steps, 0) & !(edge_ranks | edge_files)
}
