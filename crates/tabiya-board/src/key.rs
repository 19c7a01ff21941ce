//! Zobrist keys.

use core::fmt;
use core::ops::{BitXor, BitXorAssign};

use crate::{File, Piece, Square};

/// The Zobrist hash of a position: its pieces, the side to move, the castling rights and, if the
/// capture is legal, the en-passant file. It displays as 16 hexadecimal digits.
///
/// Keys are stored in files, so they never change between releases. They are the keys of
/// ShashChess 12.1 to 15.1; [`fifty_move_term`](Self::fifty_move_term) and
/// [`legacy_castling_term`](Self::legacy_castling_term) lead to those of later and earlier ones.
///
/// ```
/// use tabiya_board::{Key, Position};
///
/// let start = Position::start();
/// assert_eq!(start.key(), Key(0x8f8f_01d4_562f_59fb));
/// let legacy = start.key() ^ Key::legacy_castling_term(start.castling_mask());
/// assert_eq!(legacy, Key(0x4aec_e990_b5c1_9a46));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Key(pub u64);

const EN_PASSANT: usize = 12 * 64;
const CASTLING: usize = EN_PASSANT + 8;
const SIDE: usize = CASTLING + 16;

/// The first outputs of xorshift64* from the format's seed.
static NUMBERS: [u64; SIDE + 1] = {
    let mut numbers = [0; SIDE + 1];
    let mut state: u64 = 1_070_372;
    let mut index = 0;
    while index < numbers.len() {
        state ^= state >> 12;
        state ^= state << 25;
        state ^= state >> 27;
        numbers[index] = state.wrapping_mul(2_685_821_657_736_338_717);
        index += 1;
    }
    numbers
};

/// The pieces' numbers, and zeros for an empty square so that a capture needs no branch.
static OCCUPANTS: [[u64; 64]; 13] = {
    let mut table = [[0; 64]; 13];
    table
        .as_flattened_mut()
        .split_at_mut(EN_PASSANT)
        .0
        .copy_from_slice(NUMBERS.split_at(EN_PASSANT).0);
    table
};

impl Key {
    /// The term for Black being the side to move.
    pub const BLACK_TO_MOVE: Self = Self(NUMBERS[SIDE]);

    /// The term for a piece on a square. Keys of a part of the position can be built from these.
    ///
    /// ```
    /// use tabiya_board::{Key, Position, Role};
    ///
    /// let position = Position::start();
    /// let pawns = position.piece_map().filter(|(_, piece)| piece.role() == Role::Pawn);
    /// let pawn_key = pawns.fold(Key(0), |key, (square, piece)| key ^ Key::piece(piece, square));
    /// assert_ne!(pawn_key, position.key());
    /// ```
    #[inline(always)]
    pub fn piece(piece: Piece, square: Square) -> Self {
        Self::occupant(Some(piece), square)
    }

    /// The term for whatever stands on a square.
    #[inline(always)]
    pub(crate) fn occupant(piece: Option<Piece>, square: Square) -> Self {
        Self(OCCUPANTS[piece.map_or(Piece::ALL.len(), Piece::index)][square.index()])
    }

    /// The term for an en-passant capture on this file.
    #[inline(always)]
    pub fn en_passant(file: File) -> Self {
        Self(NUMBERS[EN_PASSANT + file.index()])
    }

    /// The term for a [`castling_mask`](crate::Position::castling_mask), the empty one included.
    #[inline(always)]
    pub fn castling(mask: u8) -> Self {
        Self(NUMBERS[CASTLING + usize::from(mask % 16)])
    }

    /// What ShashChess 16 and later XOR into the key for a halfmove clock: nothing below 14.
    pub fn fifty_move_term(halfmove_clock: u32) -> Self {
        halfmove_clock.checked_sub(14).map_or(Self(0), |excess| {
            let scrambled = u64::from(excess / 8).wrapping_mul(6_364_136_223_846_793_005);
            Self(scrambled.wrapping_add(1_442_695_040_888_963_407))
        })
    }

    /// What turns a key into that of ShashChess 12.0 and earlier, which hash each right of the
    /// [`castling_mask`](crate::Position::castling_mask) separately.
    pub fn legacy_castling_term(mask: u8) -> Self {
        let rights = [1, 2, 4, 8].into_iter().filter(|right| mask & right != 0);
        rights.fold(Self::castling(mask), |term, right| term ^ Self::castling(right))
    }
}

impl BitXor for Key {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl BitXorAssign for Key {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Self) {
        self.0 ^= other.0;
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
