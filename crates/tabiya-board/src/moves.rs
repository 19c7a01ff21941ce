//! Moves and move lists.

use core::fmt::{self, Debug, Display, Write};
use core::num::NonZeroU16;

use arrayvec::{ArrayString, ArrayVec};

use crate::{Bitboard, Role, Square};

/// The capacity of a [`MoveList`]. A [`Position`](crate::Position) holds only material that a game
/// can reach, and the most moves that such material allows is 218.
pub const MAX_MOVES: usize = 256;

/// The moves of one position, held without allocating.
pub type MoveList = ArrayVec<Move, MAX_MOVES>;

indexed_enum! {
    /// What a move does besides carrying one piece to a square and capturing what stands there.
    MoveKind[4] { Normal Promotion EnPassant Castle }
}

/// A move in 16 bits, also as an `Option`.
///
/// | Bits | Meaning |
/// |---|---|
/// | 0-5 | destination; for castling, the rook's square |
/// | 6-11 | origin |
/// | 12-13 | promotion to a knight, bishop, rook or queen; otherwise zero |
/// | 14-15 | the [`MoveKind`] |
///
/// It displays as in UCI for Chess960; [`Position::uci`](crate::Position::uci) offers both modes.
///
/// ```
/// use tabiya_board::{MoveKind, Position, Square};
///
/// let mv = Position::start().parse_san("Nf3")?;
/// assert_eq!((mv.from(), mv.to(), mv.kind()), (Square::G1, Square::F3, MoveKind::Normal));
/// assert_eq!(mv.to_string(), "g1f3");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[allow(clippy::unsafe_derive_deserialize, reason = "every non-zero value is a valid `Move`")]
pub struct Move(NonZeroU16);

const _: () = assert!(size_of::<Option<Move>>() == 2);

impl Move {
    #[inline(always)]
    const fn pack(from: Square, to: Square, flags: u16) -> Self {
        // Only a1a1 packs to zero. It becomes another move that is legal nowhere.
        match NonZeroU16::new(flags | (from as u16) << 6 | to as u16) {
            Some(bits) => Self(bits),
            None => Self(NonZeroU16::MAX),
        }
    }

    #[inline(always)]
    pub(crate) const fn new(from: Square, to: Square, kind: MoveKind) -> Self {
        Self::pack(from, to, (kind as u16) << 14)
    }

    /// `role` is a knight, bishop, rook or queen.
    #[inline(always)]
    pub(crate) const fn promoting(from: Square, to: Square, role: Role) -> Self {
        Self::pack(from, to, (MoveKind::Promotion as u16) << 14 | (role as u16 - 1) << 12)
    }

    /// Calls `visit` with the normal move to each of `targets`. This is move generation's
    /// innermost loop, which is why it spares each move the test for zero.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) fn for_each_from(from: Square, targets: Bitboard, visit: &mut impl FnMut(Self)) {
        for to in targets & !Bitboard::from(from) {
            // SAFETY: `to` differs from `from`, so they are not both a1.
            visit(Self(unsafe { NonZeroU16::new_unchecked((from as u16) << 6 | to as u16) }));
        }
    }

    /// The square that the piece leaves.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_low_bits(self.0.get() as usize >> 6)
    }

    /// The square that the piece goes to, or the rook's square for castling.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_low_bits(self.0.get() as usize)
    }

    /// Whether the move is a promotion, an en-passant capture, castling or none of these.
    #[inline(always)]
    pub const fn kind(self) -> MoveKind {
        at_index!(MoveKind, self.0.get() as usize >> 14)
    }

    /// What the pawn becomes, if the move is a promotion.
    #[inline(always)]
    pub const fn promotion(self) -> Option<Role> {
        match self.kind() {
            MoveKind::Promotion => Role::from_index((self.0.get() as usize >> 12 & 3) + 1),
            _ => None,
        }
    }

    /// The packed form, which is never zero.
    #[inline(always)]
    pub const fn to_bits(self) -> u16 {
        self.0.get()
    }

    /// The move with this packed form; `None` only for zero. Check bits of unknown origin with
    /// [`Position::is_legal`](crate::Position::is_legal).
    ///
    /// ```
    /// use tabiya_board::{Move, Position};
    ///
    /// let mv = Position::start().parse_san("e4")?;
    /// assert_eq!(Move::from_bits(mv.to_bits()), Some(mv));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub const fn from_bits(bits: u16) -> Option<Self> {
        match NonZeroU16::new(bits) {
            Some(bits) => Some(Self(bits)),
            None => None,
        }
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = ArrayString::<5>::new();
        write!(text, "{}{}", self.from(), self.to())?;
        if let Some(role) = self.promotion() {
            text.push(role.letter().to_ascii_lowercase());
        }
        f.pad(&text)
    }
}

impl Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            MoveKind::Normal | MoveKind::Promotion => write!(f, "{self}"),
            kind => write!(f, "{self} ({kind:?})"),
        }
    }
}
