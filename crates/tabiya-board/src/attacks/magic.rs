//! Sliding attacks by multiplicative hashing, which unlike PEXT is fast on every processor.

use super::factors::{BISHOP_FACTORS, ROOK_FACTORS};
use super::rays::{BISHOP_STEPS, ROOK_STEPS, Step, blocker_mask};
use crate::Bitboard;

const BISHOP_SLOTS: usize = 5248;
const ROOK_SLOTS: usize = 102_400;

#[allow(clippy::unreadable_literal)]
static ATTACKS: [u64; BISHOP_SLOTS + ROOK_SLOTS] =
    include!(concat!(env!("OUT_DIR"), "/slider_attacks.rs"));

pub(super) static BISHOP: [Magic; 64] = magics(&BISHOP_STEPS, &BISHOP_FACTORS, 0);
pub(super) static ROOK: [Magic; 64] = magics(&ROOK_STEPS, &ROOK_FACTORS, BISHOP_SLOTS);

/// The hash function and the part of the table for one slider on one square.
#[derive(Clone, Copy)]
pub(super) struct Magic {
    mask: u64,
    factor: u64,
    first_slot: u32,
    shift: u32,
}

impl Magic {
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(super) fn attacks(&self, occupied: Bitboard) -> Bitboard {
        let hash = (occupied.0 & self.mask).wrapping_mul(self.factor);
        let index = self.first_slot as usize + (hash >> self.shift) as usize;
        // SAFETY: `magics` makes every `Magic`, and checks that the largest hash is in the table.
        Bitboard(unsafe { *ATTACKS.get_unchecked(index) })
    }
}

const fn magics(steps: &[Step], factors: &[u64; 64], mut first_slot: usize) -> [Magic; 64] {
    let mut magics = [Magic { mask: 0, factor: 0, first_slot: 0, shift: 0 }; 64];
    let mut square = 0;
    while square < 64 {
        let mask = blocker_mask(square, steps);
        let (factor, shift) = (factors[square], mask.count_zeros());
        magics[square] = Magic { mask, factor, first_slot: first_slot as u32, shift };
        first_slot += (u64::MAX >> shift) as usize + 1;
        assert!(first_slot <= ATTACKS.len());
        square += 1;
    }
    magics
}
