//! The pawn hash table: remembers the pawn terms, since few moves of a search change the pawns.

use std::fmt;

use tabiya_board::{Bitboard, Color, Position, Role, Square};

use crate::evaluation::pawns;
use crate::packed::Packed;
use crate::sink::Sum;
use crate::weights::WeightTable;

const INDEX_BITS: u32 = 12;

/// One cache line. The empty entry is the true one for a board without pawns.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Entry {
    pawns: [Bitboard; 2],
    passed: Bitboard,
    structure: Packed,
    /// Each side's shelter, for the square where its king was last seen.
    shelters: [Packed; 2],
    kings: [Option<Square>; 2],
}

impl Entry {
    const EMPTY: Self = Self {
        pawns: [Bitboard::EMPTY; 2],
        passed: Bitboard::EMPTY,
        structure: Packed::ZERO,
        shelters: [Packed::ZERO; 2],
        kings: [None; 2],
    };

    #[inline(always)]
    fn shelter(&mut self, position: &Position, color: Color, table: &WeightTable) -> Packed {
        let king = Some(position.king(color));
        if self.kings[color.index()] != king {
            let mut sum = Sum::new(table);
            pawns::shelter(position, color, &mut sum);
            self.kings[color.index()] = king;
            self.shelters[color.index()] = sum.total;
        }
        self.shelters[color.index()]
    }
}

/// Entries hold the pawns themselves and not a key, so a hit is never wrong.
#[derive(Clone)]
pub(crate) struct PawnCache(Box<[Entry]>);

impl PawnCache {
    pub(crate) fn new() -> Self {
        Self(vec![Entry::EMPTY; 1 << INDEX_BITS].into_boxed_slice())
    }

    /// White's sum of the pawn and shelter terms, and the passed pawns. `table` must be the same in
    /// every call.
    #[inline(always)]
    pub(crate) fn probe(&mut self, position: &Position, table: &WeightTable) -> (Packed, Bitboard) {
        let white = position.pieces(Color::White, Role::Pawn);
        let black = position.pieces(Color::Black, Role::Pawn);
        let entry = &mut self.0[slot(white, black)];
        if entry.pawns[0] != white || entry.pawns[1] != black {
            let mut sum = Sum::new(table);
            let passed = pawns::structure(position, &mut sum);
            *entry = Entry { pawns: [white, black], passed, structure: sum.total, ..Entry::EMPTY };
        }
        let shelters = entry.shelter(position, Color::White, table)
            + entry.shelter(position, Color::Black, table);
        (entry.structure + shelters, entry.passed)
    }
}

/// Multiplying by an odd constant carries every pawn into the top bits.
#[inline(always)]
fn slot(white: Bitboard, black: Bitboard) -> usize {
    let hash = white.0.wrapping_mul(0x9e37_79b9_7f4a_7c15)
        ^ black.0.swap_bytes().wrapping_mul(0xd6e8_feb8_6659_fd93);
    (hash >> (64 - INDEX_BITS)) as usize
}

impl fmt::Debug for PawnCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PawnCache").finish_non_exhaustive()
    }
}
