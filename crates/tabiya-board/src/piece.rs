//! Colours, roles and pieces.

use core::fmt::{self, Display, Write};
use core::ops::Not;

indexed_enum! {
    /// One of the two sides. `!color` is the other.
    ///
    /// ```
    /// use tabiya_board::Color;
    ///
    /// assert_eq!(!Color::White, Color::Black);
    /// ```
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    Color[2] { White Black }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        at_index!(Self, self.index() ^ 1)
    }
}

impl Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["White", "Black"][self.index()])
    }
}

indexed_enum! {
    /// A kind of piece, without its colour. It displays as a lower-case word.
    ///
    /// ```
    /// use tabiya_board::Role;
    ///
    /// assert_eq!(Role::from_letter('n'), Some(Role::Knight));
    /// assert_eq!(Role::Knight.to_string(), "knight");
    /// ```
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    #[doc(alias = "PieceType")]
    Role[6] { Pawn Knight Bishop Rook Queen King }
}

impl Role {
    /// The upper-case letter that SAN uses.
    pub const fn letter(self) -> char {
        b"PNBRQK"[self.index()] as char
    }

    /// The role that this letter names, in either case.
    #[inline(always)]
    pub const fn from_letter(letter: char) -> Option<Self> {
        // A `match` becomes a jump that the processor cannot predict.
        const BY_LETTER: [Option<Role>; 128] = {
            let (mut table, mut index) = ([None; 128], 0);
            while index < Role::ALL.len() {
                let role = Role::ALL[index];
                table[role.letter() as usize] = Some(role);
                table[role.letter().to_ascii_lowercase() as usize] = Some(role);
                index += 1;
            }
            table
        };
        if letter.is_ascii() { BY_LETTER[letter as usize] } else { None }
    }
}

impl Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["pawn", "knight", "bishop", "rook", "queen", "king"][self.index()])
    }
}

indexed_enum! {
    /// A role with a colour, indexed as `6 * color + role`. It displays as its FEN letter.
    ///
    /// ```
    /// use tabiya_board::{Color, Piece, Role};
    ///
    /// let piece = Piece::new(Color::Black, Role::Knight);
    /// assert_eq!((piece.letter(), piece.figurine()), ('n', '♞'));
    /// assert_eq!(Piece::from_letter('n'), Some(piece));
    /// ```
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    Piece[12] {
        WhitePawn WhiteKnight WhiteBishop WhiteRook WhiteQueen WhiteKing
        BlackPawn BlackKnight BlackBishop BlackRook BlackQueen BlackKing
    }
}

const _: () = assert!(size_of::<Option<Piece>>() == 1);

impl Piece {
    /// The piece of this colour and role.
    #[inline(always)]
    pub const fn new(color: Color, role: Role) -> Self {
        at_index!(Self, 6 * color.index() + role.index())
    }

    /// Whose piece it is.
    #[inline(always)]
    pub const fn color(self) -> Color {
        if self.index() < 6 { Color::White } else { Color::Black }
    }

    /// What kind of piece it is.
    #[inline(always)]
    pub const fn role(self) -> Role {
        let index = self.index();
        at_index!(Role, if index < 6 { index } else { index - 6 })
    }

    /// The letter that FEN uses: upper case for White, lower case for Black.
    pub const fn letter(self) -> char {
        b"PNBRQKpnbrqk"[self.index()] as char
    }

    /// The piece's symbol in Unicode.
    pub const fn figurine(self) -> char {
        ['♙', '♘', '♗', '♖', '♕', '♔', '♟', '♞', '♝', '♜', '♛', '♚'][self.index()]
    }

    /// The piece that this FEN letter names.
    pub fn from_letter(letter: char) -> Option<Self> {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        Some(Self::new(color, Role::from_letter(letter)?))
    }
}

impl Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(self.letter())
    }
}
