//! Correction history: learns, during play, how far the static evaluation is off in positions that look alike.

use tabiya_board::{Color, Position, Role};

use super::boxed::boxed_rows;
use super::history::{PieceTo, apply_bonus};

const INDEX_BITS: u32 = 14;
const LIMIT: i32 = 1024;
const KINDS: usize = 6;

/// Where a position's records are: one for each way of looking alike.
#[derive(Clone, Copy, Debug)]
pub(super) struct CorrectionKeys {
    slots: [u16; KINDS],
    side: Color,
}

impl CorrectionKeys {
    /// The keys of pawn, white non-pawn, black non-pawn, continuation, minor-piece and major-piece
    /// correction history. Hashing bitboards here is cheaper than keeping five more keys through every move.
    #[inline(always)]
    pub(super) fn of(position: &Position, previous: [PieceTo; 2]) -> Self {
        let white = position.by_color(Color::White).0;
        let pawns = position.by_role(Role::Pawn).0;
        let minors = position.by_role(Role::Knight).0 | position.by_role(Role::Bishop).0;
        let majors = position.by_role(Role::Rook).0 | position.by_role(Role::Queen).0;
        let kings = position.by_role(Role::King).0;
        let by_side = |men| slot(men, men & white);
        let pieces = |color| {
            let pieces = position.by_color(color).0 & !pawns;
            slot(pieces, pieces & minors)
        };
        let moves = slot(previous[0].index() as u64, previous[1].index() as u64);
        Self {
            slots: [
                by_side(pawns),
                pieces(Color::White),
                pieces(Color::Black),
                moves,
                by_side(minors | kings),
                by_side(majors | kings),
            ],
            side: position.side_to_move(),
        }
    }
}

/// The two halves of a wide product, folded, let every input bit reach the index.
#[inline(always)]
fn slot(a: u64, b: u64) -> u16 {
    let product = u128::from(a ^ 0x9E37_79B9_7F4A_7C15) * u128::from(b ^ 0xD1B5_4A32_D192_ED03);
    let folded = product as u64 ^ (product >> 64) as u64;
    (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - INDEX_BITS)) as u16
}

pub(super) struct CorrectionHistory(Box<[[[i16; 2]; KINDS]; 1 << INDEX_BITS]>);

impl CorrectionHistory {
    pub(super) fn new() -> Self {
        Self(boxed_rows([[0; 2]; _]))
    }

    pub(super) fn clear(&mut self) {
        self.0.as_flattened_mut().fill([0; 2]);
    }

    /// Centipawns to add to the static score; `weight` is those of one saturated record.
    #[inline(always)]
    pub(super) fn centipawns(&self, keys: CorrectionKeys, weight: i32) -> i32 {
        let mut sum = 0;
        for (kind, slot) in keys.slots.into_iter().enumerate() {
            sum += i32::from(self.0[usize::from(slot)][kind][keys.side.index()]);
        }
        sum * weight / LIMIT
    }

    /// Notes that a search found the corrected score `error` centipawns too low. `weight` is in 128ths.
    #[inline(always)]
    pub(super) fn update(&mut self, keys: CorrectionKeys, weight: i32, error: i32) {
        let bonus = (error * weight / 128).clamp(-LIMIT / 4, LIMIT / 4);
        for (kind, slot) in keys.slots.into_iter().enumerate() {
            apply_bonus(&mut self.0[usize::from(slot)][kind][keys.side.index()], bonus, LIMIT);
        }
    }
}
