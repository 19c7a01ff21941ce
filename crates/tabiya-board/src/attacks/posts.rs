//! A filter that leaves distant pieces out when the king's safe squares are sought.

use super::{BISHOP_RAYS, KING, KNIGHT, ROOK_RAYS};
use crate::{Bitboard, Square};

/// The squares on which knights, diagonal sliders and straight sliders matter.
pub(crate) struct Posts {
    pub(crate) knights: Bitboard,
    pub(crate) diagonal: Bitboard,
    pub(crate) straight: Bitboard,
}

static NEAR: [Posts; 64] = {
    let mut table = [const { Posts::all(Bitboard::EMPTY) }; 64];
    let mut index = 0;
    while index < 64 * 64 {
        let (king, target) = (index / 64, index % 64);
        if KING[king] >> target & 1 != 0 {
            table[king].knights.0 |= KNIGHT[target];
            table[king].diagonal.0 |= BISHOP_RAYS[target];
            table[king].straight.0 |= ROOK_RAYS[target];
        }
        index += 1;
    }
    table
};

impl Posts {
    pub(crate) const ANYWHERE: &Self = &Self::all(Bitboard::FULL);

    const fn all(squares: Bitboard) -> Self {
        Self { knights: squares, diagonal: squares, straight: squares }
    }

    /// The squares from which each kind of piece could attack a neighbour of `king`.
    #[inline(always)]
    pub(crate) fn near(king: Square) -> &'static Self {
        &NEAR[king.index()]
    }
}
