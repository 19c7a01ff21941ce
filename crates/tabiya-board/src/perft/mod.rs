//! Counting the leaves of the move tree, the usual check and benchmark of a move generator.

mod suite;

use alloc::vec;

pub use suite::{PerftCase, PerftSuiteError};

use crate::cpu::{Cpu, Isa, Task};
use crate::{Color, Move, MoveList, Position};

/// The number of sequences of `depth` legal moves, on one thread and without a hash table.
///
/// The last ply is counted, not played. No depth overflows the stack: the path is on the heap.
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
        _ => Isa::detect().dispatch(Perft { root: position, depth }),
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

struct Perft<'a> {
    root: &'a Position,
    /// At least two.
    depth: u32,
}

impl Task for Perft<'_> {
    type Output = u64;

    fn run<C: Cpu>(self, cpu: C) -> u64 {
        let mut leaves = 0;
        let mut pending = vec![(*self.root, self.depth)];
        while let Some((position, depth)) = pending.pop() {
            if depth == 2 {
                leaves += cpu.run(
                    #[inline(always)]
                    || last_two_plies(&position),
                );
            } else {
                let moves = position.legal_moves();
                pending.extend(moves.iter().map(|&mv| (position.play_unchecked(mv), depth - 1)));
            }
        }
        leaves
    }
}

#[inline(always)]
fn last_two_plies(position: &Position) -> u64 {
    let moves = &position.legal_moves();
    // With the colour a constant, each arm keeps only one side's move generator.
    match position.side_to_move() {
        Color::White => count_replies(position, Color::White, moves),
        Color::Black => count_replies(position, Color::Black, moves),
    }
}

#[inline(always)]
fn count_replies(position: &Position, us: Color, moves: &[Move]) -> u64 {
    let mut replies = 0;
    for &mv in moves {
        replies += position.count_replies(us, mv) as u64;
    }
    replies
}
