//! The board as one player sees it.

use tabiya_board::{Color, File, Piece, Position, Square};

/// A player's perspective: the viewer plays upwards, and the board may be mirrored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct View {
    viewer: Color,
    /// The bits of a square's number to invert.
    flips: u8,
}

impl View {
    /// The view for piece inputs, which has the viewer's king on files e to h.
    #[inline(always)]
    pub(super) fn of_pieces(viewer: Color, king: Square) -> Self {
        Self::new(viewer, king.file() < File::E)
    }

    /// The view for threats and pawn pairs, which has the viewer's king on files a to d.
    #[inline(always)]
    pub(crate) fn of_relations(viewer: Color, position: &Position) -> Self {
        Self::new(viewer, position.king(viewer).file() >= File::E)
    }

    #[inline(always)]
    fn new(viewer: Color, is_mirrored: bool) -> Self {
        Self { viewer, flips: (56 * viewer as u8) | (7 * u8::from(is_mirrored)) }
    }

    #[inline(always)]
    pub(super) fn square(self, square: Square) -> usize {
        (square.index() ^ usize::from(self.flips)) % 64
    }

    /// 0 for the viewer and 1 for the opponent.
    #[inline(always)]
    pub(super) fn side(self, color: Color) -> usize {
        color.index() ^ self.viewer.index()
    }

    /// The piece as if the viewer were White.
    #[inline(always)]
    pub(super) fn piece(self, piece: Piece) -> Piece {
        use Piece::{
            BlackBishop, BlackKing, BlackKnight, BlackPawn, BlackQueen, BlackRook, WhiteBishop,
            WhiteKing, WhiteKnight, WhitePawn, WhiteQueen, WhiteRook,
        };
        #[rustfmt::skip]
        const SEEN: [[Piece; 12]; 2] = [
            Piece::ALL,
            [
                BlackPawn, BlackKnight, BlackBishop, BlackRook, BlackQueen, BlackKing,
                WhitePawn, WhiteKnight, WhiteBishop, WhiteRook, WhiteQueen, WhiteKing,
            ],
        ];
        SEEN[self.viewer.index()][piece.index()]
    }
}
