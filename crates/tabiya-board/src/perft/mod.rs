//! Counting the leaves of the move tree, the usual check and benchmark of a move generator.

mod suite;

use alloc::vec;

pub use suite::{PerftCase, PerftSuiteError};

use crate::cpu::{Baseline, Cpu};
use crate::position::Scratch;
use crate::{Color, Move, MoveList, Position};

/// The number of sequences of `depth` legal moves, on one thread and without a hash table.
///
/// The last ply is counted, not played, and after a move that changes few replies only those are
/// counted again. No depth overflows the stack: the path is on the heap.
///
/// ```
/// use tabiya_board::{Position, perft};
///
/// assert_eq!(perft(&Position::start(), 3), 8902);
/// ```
pub fn perft(position: &Position, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => position.count_moves() as u64,
        _ => {
            // Wider vectors have nothing to do here, and each copy takes long to compile.
            #[cfg(target_arch = "x86_64")]
            if let Some(cpu) = crate::cpu::Avx2::detect() {
                return count_leaves(cpu, position, depth);
            }
            count_leaves(Baseline, position, depth)
        }
    }
}

/// Each legal move with its share of [`perft`], computed as the iterator advances. Depth 0 has none.
///
/// ```
/// use tabiya_board::{Position, divide};
///
/// assert!(divide(&Position::start(), 2).all(|(_, leaves)| leaves == 20));
/// ```
pub fn divide(position: &Position, depth: u32) -> impl Iterator<Item = (Move, u64)> + use<> {
    let position = *position;
    let moves = if depth == 0 { MoveList::new() } else { position.legal_moves() };
    moves.into_iter().map(move |mv| (mv, perft(&position.play_unchecked(mv), depth - 1)))
}

/// `depth` is at least two.
fn count_leaves(cpu: impl Cpu, root: &Position, depth: u32) -> u64 {
    let mut scratch = Scratch::new();
    if depth == 2 {
        return last_two_plies(cpu, root, &mut scratch);
    }
    let (mut leaves, mut pending) = (0, vec![(*root, depth)]);
    cpu.run(
        #[inline(always)]
        || {
            while let Some((position, depth)) = pending.pop() {
                for &mv in &position.legal_moves() {
                    let next = position.play_unchecked(mv);
                    if depth == 3 {
                        leaves += last_two_plies(cpu, &next, &mut scratch);
                    } else {
                        pending.push((next, depth - 1));
                    }
                }
            }
        },
    );
    leaves
}

#[inline(never)]
fn last_two_plies(cpu: impl Cpu, position: &Position, scratch: &mut Scratch) -> u64 {
    cpu.run(
        // With the colour a constant, each arm keeps only one side's move generator.
        #[inline(always)]
        || match position.side_to_move() {
            Color::White => position.count_all_replies(Color::White, scratch),
            Color::Black => position.count_all_replies(Color::Black, scratch),
        },
    )
}
