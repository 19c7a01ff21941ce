//! Sets of squares.

use core::fmt;
use core::iter::FusedIterator;
use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use crate::{Color, File, Rank, Square};

/// A set of squares: bit `n` stands for the square with index `n`.
///
/// ```
/// use tabiya_board::{Bitboard, File, Rank, Square};
///
/// let crossing = Bitboard::from(File::E) & Bitboard::from(Rank::Fourth);
/// assert_eq!(crossing.north().first(), Some(Square::E5));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "SquareSet")]
pub struct Bitboard(pub u64);

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// Every square.
    pub const FULL: Self = Self(u64::MAX);
    /// The light squares.
    pub const LIGHT: Self = Self(0x55aa_55aa_55aa_55aa);
    /// The dark squares.
    pub const DARK: Self = Self(!Self::LIGHT.0);
    /// The first and the eighth rank.
    pub(crate) const BACK_RANKS: Self = Self(0xff00_0000_0000_00ff);

    /// The set of one square.
    #[inline(always)]
    pub const fn from_square(square: Square) -> Self {
        Self(1 << square.index())
    }

    /// The squares of a file.
    #[inline(always)]
    pub const fn from_file(file: File) -> Self {
        Self(0x0101_0101_0101_0101 << file.index())
    }

    /// The squares of a rank.
    #[inline(always)]
    pub const fn from_rank(rank: Rank) -> Self {
        Self(0xff << (8 * rank.index()))
    }

    /// The number of squares.
    ///
    /// ```
    /// use tabiya_board::Bitboard;
    ///
    /// assert_eq!(Bitboard::LIGHT.count(), 32);
    /// ```
    #[inline(always)]
    #[doc(alias = "popcount")]
    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether there is no square.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether there is at least one square.
    #[inline(always)]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether there are at least two squares.
    ///
    /// ```
    /// use tabiya_board::{Bitboard, Square};
    ///
    /// assert!(!Bitboard::from(Square::E4).has_several());
    /// ```
    #[inline(always)]
    #[doc(alias = "more_than_one")]
    pub const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// Whether `square` is in the set.
    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    /// The square with the lowest index.
    ///
    /// ```
    /// use tabiya_board::{Bitboard, File, Square};
    ///
    /// let file = Bitboard::from(File::C);
    /// assert_eq!((file.first(), file.last()), (Some(Square::C1), Some(Square::C8)));
    /// ```
    #[inline(always)]
    #[doc(alias = "lsb")]
    pub const fn first(self) -> Option<Square> {
        if self.is_empty() { None } else { Square::from_index(self.0.trailing_zeros() as usize) }
    }

    /// The square with the highest index.
    #[inline(always)]
    pub const fn last(self) -> Option<Square> {
        if self.is_empty() { None } else { Square::from_index(self.0.ilog2() as usize) }
    }

    /// Every square moved a step towards the eighth rank.
    #[inline(always)]
    #[must_use]
    pub const fn north(self) -> Self {
        Self(self.0 << 8)
    }

    /// Every square moved a step towards the first rank.
    #[inline(always)]
    #[must_use]
    pub const fn south(self) -> Self {
        Self(self.0 >> 8)
    }

    /// Every square moved a step towards the h-file. Squares on that file drop out.
    ///
    /// ```
    /// use tabiya_board::{Bitboard, File};
    ///
    /// assert_eq!(Bitboard::from(File::G).east(), File::H.into());
    /// assert!(Bitboard::from(File::H).east().is_empty());
    /// ```
    #[inline(always)]
    #[must_use]
    pub const fn east(self) -> Self {
        Self(self.0 << 1 & !Self::from_file(File::A).0)
    }

    /// Every square moved a step towards the a-file. Squares on that file drop out.
    #[inline(always)]
    #[must_use]
    pub const fn west(self) -> Self {
        Self(self.0 >> 1 & !Self::from_file(File::H).0)
    }

    /// Every square moved a step in the direction of `color`'s pawns.
    ///
    /// ```
    /// use tabiya_board::{Bitboard, Color, Square};
    ///
    /// assert_eq!(Bitboard::from(Square::E7).forward(Color::Black), Square::E6.into());
    /// ```
    #[inline(always)]
    #[must_use]
    pub const fn forward(self, color: Color) -> Self {
        match color {
            Color::White => self.north(),
            Color::Black => self.south(),
        }
    }

    /// Every square in front of one of these on its file, as `color`'s pawns move.
    ///
    /// ```
    /// use tabiya_board::{Bitboard, Color, Square};
    ///
    /// let span = Bitboard::from(Square::E6).ahead(Color::White);
    /// assert_eq!(Vec::from_iter(span), [Square::E7, Square::E8]);
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias = "front span")]
    pub fn ahead(self, color: Color) -> Self {
        let mut span = self.forward(color).0;
        for shift in [8, 16, 32] {
            span |= if color == Color::White { span << shift } else { span >> shift };
        }
        Self(span)
    }

    /// The mirror image that swaps the first and the eighth rank.
    ///
    /// ```
    /// use tabiya_board::Bitboard;
    ///
    /// assert_eq!(Bitboard::LIGHT.flip_ranks(), Bitboard::DARK);
    /// ```
    #[inline(always)]
    #[must_use]
    pub const fn flip_ranks(self) -> Self {
        Self(self.0.swap_bytes())
    }
}

macro_rules! set_operators {
    ($($trait:ident::$method:ident, $assign_trait:ident::$assign_method:ident;)+) => {$(
        impl $trait for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assign_trait for Bitboard {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                self.0.$assign_method(other.0);
            }
        }
    )+};
}

set_operators! {
    BitAnd::bitand, BitAndAssign::bitand_assign;
    BitOr::bitor, BitOrAssign::bitor_assign;
    BitXor::bitxor, BitXorAssign::bitxor_assign;
}

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl From<Square> for Bitboard {
    #[inline(always)]
    fn from(square: Square) -> Self {
        Self::from_square(square)
    }
}

impl From<File> for Bitboard {
    #[inline(always)]
    fn from(file: File) -> Self {
        Self::from_file(file)
    }
}

impl From<Rank> for Bitboard {
    #[inline(always)]
    fn from(rank: Rank) -> Self {
        Self::from_rank(rank)
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | square.into())
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}

/// The squares of a [`Bitboard`], from a1 to h8.
#[derive(Clone, Debug)]
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count() as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for Squares {}
impl FusedIterator for Squares {}
