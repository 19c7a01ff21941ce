//! Attacks, pins and the effects of a move, asked one square or one move at a time.

use crate::{Bitboard, Color, Move, Position, Role, Square, attacks};

impl Position {
    /// The pieces of `color` that attack or defend `square`, pinned or not.
    ///
    /// ```
    /// use tabiya_board::{Color, Position, Square};
    ///
    /// let guards = Position::start().attackers_of(Color::White, Square::F3);
    /// assert_eq!(Vec::from_iter(guards), [Square::G1, Square::E2, Square::G2]);
    /// ```
    pub fn attackers_of(&self, color: Color, square: Square) -> Bitboard {
        self.attackers(square, self.occupied()) & self.by_color(color)
    }

    /// Whether a piece of `color` attacks or defends `square`, pinned or not.
    ///
    /// ```
    /// use tabiya_board::{Color, Position, Square};
    ///
    /// assert!(!Position::start().is_attacked_by(Color::White, Square::E4));
    /// ```
    pub fn is_attacked_by(&self, color: Color, square: Square) -> bool {
        self.is_attacked(square, color, self.occupied())
    }

    /// The squares that the piece on `square` attacks or defends. An empty square has none.
    ///
    /// ```
    /// use tabiya_board::{Position, Square};
    ///
    /// let reach = Position::start().attacks(Square::B1);
    /// assert_eq!(Vec::from_iter(reach), [Square::D2, Square::A3, Square::C3]);
    /// ```
    pub fn attacks(&self, square: Square) -> Bitboard {
        let piece = self.piece_at(square);
        piece.map_or(Bitboard::EMPTY, |piece| attacks::of(piece, square, self.occupied()))
    }

    /// The slider that pins the piece on `square` to its king, whichever side is to move. The
    /// piece may move only along the [`line`](attacks::line) through the two.
    ///
    /// ```
    /// use tabiya_board::{Position, Square};
    ///
    /// let position: Position = "4k3/8/2n5/1B6/8/8/8/4K3 w".parse()?;
    /// assert_eq!(position.pinner(Square::C6), Some(Square::B5));
    /// assert_eq!(position.pinner(Square::B5), None);
    /// # Ok::<(), tabiya_board::FenError>(())
    /// ```
    #[doc(alias = "pin", alias = "is_pinned")]
    pub fn pinner(&self, square: Square) -> Option<Square> {
        let color = self.piece_at(square)?.color();
        let king = self.king(color);
        let mut sliders = self.sliders_in_line(king, !color).into_iter();
        sliders.find(|&slider| attacks::between(king, slider) & self.occupied() == square.into())
    }

    /// Whether a move puts the opponent in check.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let position: Position = "5k2/8/8/8/8/8/8/4K2R w K".parse()?;
    /// assert!(position.gives_check(position.parse_san("O-O")?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn gives_check(&self, mv: Move) -> bool {
        self.play_unchecked(mv).in_check()
    }

    /// Whether a move captures or moves a pawn, which resets the halfmove clock.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let start = Position::start();
    /// assert!(start.is_zeroing(start.parse_san("e4")?));
    /// assert!(!start.is_zeroing(start.parse_san("Nf3")?));
    /// # Ok::<(), tabiya_board::SanError>(())
    /// ```
    #[inline]
    pub fn is_zeroing(&self, mv: Move) -> bool {
        self.mover(mv).role() == Role::Pawn || self.captured(mv).is_some()
    }

    /// Whether no position from before a move can occur again after it: the move is
    /// [zeroing](Self::is_zeroing), or gives up a right to castle or to capture en passant.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let position: Position = "4k3/8/8/8/8/8/8/R3K2R w K".parse()?;
    /// assert!(position.is_irreversible(position.parse_san("Rh2")?));
    /// assert!(!position.is_irreversible(position.parse_san("Ra2")?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_irreversible(&self, mv: Move) -> bool {
        self.is_zeroing(mv) || self.castlers.contains(mv.from()) || self.en_passant().is_some()
    }
}
