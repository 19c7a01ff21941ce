//! Piece inputs: one for each piece on each square, for each square of the viewer's king.

use tabiya_board::{Bitboard, Color, Piece, Position, Role, Square};

use super::view::View;

/// The block of 64 inputs that each piece has, the viewer's first. The kings share one.
const PLANES: [u8; 12] = [0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9, 10];
const INPUTS_PER_KING_BUCKET: usize = 11 * 64;

/// Numbers the piece inputs for one player with the king on one square.
#[derive(Clone, Copy)]
pub(crate) struct PieceInputs {
    view: View,
    first: usize,
}

impl PieceInputs {
    #[inline(always)]
    pub(crate) fn new(viewer: Color, king: Square) -> Self {
        let view = View::of_pieces(viewer, king);
        let (rank, file) = (view.square(king) / 8, view.square(king) % 8);
        let king_bucket = 4 * (7 - rank) + (7 - file);
        Self { view, first: INPUTS_PER_KING_BUCKET * king_bucket }
    }

    #[inline(always)]
    pub(crate) fn index(self, piece: Piece, square: Square) -> usize {
        let plane = usize::from(PLANES[self.view.piece(piece).index()]);
        self.first + 64 * plane + self.view.square(square)
    }
}

/// The squares that do not hold the same in both positions.
#[inline(always)]
pub(crate) fn changed_squares(old: &Position, new: &Position) -> Bitboard {
    let mut changed = Bitboard::EMPTY;
    for role in Role::ALL {
        changed |= old.by_role(role) ^ new.by_role(role);
    }
    for color in Color::ALL {
        changed |= old.by_color(color) ^ new.by_color(color);
    }
    changed
}
