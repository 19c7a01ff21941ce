//! Squares and sets of squares as one side sees them.

use tabiya_board::{Bitboard, Color, Square};

/// `squares`, written for White, as they apply to `color`.
#[inline(always)]
pub(super) fn relative(color: Color, squares: Bitboard) -> Bitboard {
    if color == Color::White { squares } else { squares.flip_ranks() }
}

/// The rank of `square`, from 0 on the first rank of `color`.
#[inline(always)]
pub(super) fn rank_of(color: Color, square: Square) -> usize {
    square.relative_to(color).rank().index()
}

/// 0 on the files a and h, up to 3 on d and e.
#[inline(always)]
pub(super) fn folded_file(square: Square) -> usize {
    let file = square.file().index();
    file.min(7 - file)
}

/// The entry of `square` in a piece-square table.
#[inline(always)]
pub(super) fn table_entry(color: Color, square: Square) -> usize {
    4 * rank_of(color, square) + folded_file(square)
}

/// The squares to the left and right of `squares`.
#[inline(always)]
pub(super) fn beside(squares: Bitboard) -> Bitboard {
    squares.east() | squares.west()
}

/// `squares` and every square that touches one.
#[inline(always)]
pub(super) fn spread(squares: Bitboard) -> Bitboard {
    let row = squares | beside(squares);
    row | row.north() | row.south()
}

/// All the squares of the same colour as `square`.
#[inline(always)]
pub(super) fn same_shade(square: Square) -> Bitboard {
    if square.is_light() { Bitboard::LIGHT } else { Bitboard::DARK }
}

#[inline(always)]
pub(super) fn on_both_shades(squares: Bitboard) -> bool {
    (squares & Bitboard::LIGHT).any() && (squares & Bitboard::DARK).any()
}
