//! Files, ranks and squares.

use core::fmt::{self, Display, Write};
use core::str::FromStr;

use arrayvec::ArrayString;

use crate::Color;

indexed_enum! {
    /// A column of the board. It displays as a lower-case letter.
    ///
    /// ```
    /// use tabiya_board::File;
    ///
    /// assert_eq!(File::from_letter('c').map(File::index), Some(2));
    /// ```
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    File[8] { A B C D E F G H }
}

impl File {
    /// The file that a letter from `a` to `h` names.
    #[inline]
    pub const fn from_letter(letter: char) -> Option<Self> {
        Self::from_index((letter as usize).wrapping_sub('a' as usize))
    }

    /// The file's lower-case letter.
    pub const fn letter(self) -> char {
        (b'a' + self as u8) as char
    }
}

impl Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(self.letter())
    }
}

indexed_enum! {
    /// A row of the board, counted from White's side. It displays as a digit.
    ///
    /// ```
    /// use tabiya_board::{Color, Rank};
    ///
    /// assert_eq!(Rank::Second.relative_to(Color::Black), Rank::Seventh);
    /// ```
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    Rank[8] { First Second Third Fourth Fifth Sixth Seventh Eighth }
}

impl Rank {
    /// The rank that a digit from `1` to `8` names.
    #[inline]
    pub const fn from_digit(digit: char) -> Option<Self> {
        Self::from_index((digit as usize).wrapping_sub('1' as usize))
    }

    /// This rank counted from `color`'s side: Black's first rank is the eighth.
    #[inline(always)]
    #[must_use]
    pub const fn relative_to(self, color: Color) -> Self {
        at_index!(Self, self.index() ^ (7 * color.index()))
    }
}

impl Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(char::from(b'1' + *self as u8))
    }
}

indexed_enum! {
    /// A square, indexed from a1 = 0 and b1 = 1 to h8 = 63. It displays and parses as `e4`.
    ///
    /// ```
    /// use tabiya_board::{File, Rank, Square};
    ///
    /// let square: Square = "e4".parse()?;
    /// assert_eq!(square, Square::new(File::E, Rank::Fourth));
    /// assert_eq!(square.index(), 28);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    Square[64] {
        A1 B1 C1 D1 E1 F1 G1 H1
        A2 B2 C2 D2 E2 F2 G2 H2
        A3 B3 C3 D3 E3 F3 G3 H3
        A4 B4 C4 D4 E4 F4 G4 H4
        A5 B5 C5 D5 E5 F5 G5 H5
        A6 B6 C6 D6 E6 F6 G6 H6
        A7 B7 C7 D7 E7 F7 G7 H7
        A8 B8 C8 D8 E8 F8 G8 H8
    }
}

impl Square {
    /// The square where a file and a rank meet.
    #[inline(always)]
    pub const fn new(file: File, rank: Rank) -> Self {
        Self::from_low_bits(8 * rank.index() + file.index())
    }

    /// The square whose index is the low six bits of `bits`.
    #[inline(always)]
    pub(crate) const fn from_low_bits(bits: usize) -> Self {
        at_index!(Self, bits % 64)
    }

    /// The square that the two characters of a name such as `e4` stand for.
    #[inline]
    pub(crate) fn from_ascii(file: u8, rank: u8) -> Option<Self> {
        Some(Self::new(File::from_letter(file.into())?, Rank::from_digit(rank.into())?))
    }

    /// The square's file.
    #[inline(always)]
    pub const fn file(self) -> File {
        at_index!(File, self.index() % 8)
    }

    /// The square's rank.
    #[inline(always)]
    pub const fn rank(self) -> Rank {
        at_index!(Rank, self.index() / 8)
    }

    /// The mirror image that swaps a1 and a8.
    ///
    /// ```
    /// use tabiya_board::Square;
    ///
    /// assert_eq!(Square::B2.flip_rank(), Square::B7);
    /// ```
    #[inline(always)]
    #[must_use]
    pub const fn flip_rank(self) -> Self {
        Self::from_low_bits(self.index() ^ 0b111_000)
    }

    /// The mirror image that swaps a1 and h1.
    ///
    /// ```
    /// use tabiya_board::Square;
    ///
    /// assert_eq!(Square::B2.flip_file(), Square::G2);
    /// ```
    #[inline(always)]
    #[must_use]
    pub const fn flip_file(self) -> Self {
        Self::from_low_bits(self.index() ^ 0b000_111)
    }

    /// This square with ranks counted from `color`'s side: Black's e1 is e8.
    #[inline(always)]
    #[must_use]
    pub const fn relative_to(self, color: Color) -> Self {
        Self::from_low_bits(self.index() ^ (0b111_000 * color.index()))
    }

    /// The number of king's steps to `other`.
    ///
    /// ```
    /// use tabiya_board::Square;
    ///
    /// assert_eq!(Square::A1.distance(Square::C6), 5);
    /// ```
    #[inline(always)]
    pub const fn distance(self, other: Self) -> u32 {
        let files = self.file().index().abs_diff(other.file().index());
        let ranks = self.rank().index().abs_diff(other.rank().index());
        (if files > ranks { files } else { ranks }) as u32
    }

    /// Whether the square has the colour of h1.
    ///
    /// ```
    /// use tabiya_board::Square;
    ///
    /// assert!(Square::D1.is_light() && !Square::D8.is_light());
    /// ```
    #[inline(always)]
    pub const fn is_light(self) -> bool {
        (self.file().index() + self.rank().index()) % 2 == 1
    }

    /// The square so many files towards h and ranks towards 8, if it is on the board.
    ///
    /// ```
    /// use tabiya_board::Square;
    ///
    /// assert_eq!(Square::G1.offset(-1, 2), Some(Square::F3));
    /// assert_eq!(Square::G1.offset(2, 1), None);
    /// ```
    #[inline]
    pub fn offset(self, files: i32, ranks: i32) -> Option<Self> {
        let file = File::from_index(self.file().index().checked_add_signed(files as isize)?)?;
        let rank = Rank::from_index(self.rank().index().checked_add_signed(ranks as isize)?)?;
        Some(Self::new(file, rank))
    }

    /// The neighbour on the file within the pairs of ranks 1-2, 3-4, 5-6 and 7-8. It leads from an
    /// en-passant square to the pawn that passed it, and back, for either colour.
    #[inline(always)]
    pub(crate) const fn en_passant_partner(self) -> Self {
        Self::from_low_bits(self.index() ^ 8)
    }
}

impl Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = ArrayString::<2>::new();
        write!(text, "{}{}", self.file(), self.rank())?;
        f.pad(&text)
    }
}

/// The text is not the name of a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a square is a letter from a to h and a digit from 1 to 8")]
#[non_exhaustive]
pub struct ParseSquareError;

impl FromStr for Square {
    type Err = ParseSquareError;

    fn from_str(text: &str) -> Result<Self, ParseSquareError> {
        match *text.as_bytes() {
            [file, rank] => Self::from_ascii(file, rank).ok_or(ParseSquareError),
            _ => Err(ParseSquareError),
        }
    }
}
