//! Distances and sets of squares.

use tabiya_board::{Bitboard, Square, attacks};

#[inline(always)]
pub(crate) fn file(square: Square) -> i32 {
    square.file().index() as i32
}

#[inline(always)]
pub(crate) fn rank(square: Square) -> i32 {
    square.rank().index() as i32
}

/// In king moves.
#[inline(always)]
pub(crate) fn distance(a: Square, b: Square) -> i32 {
    a.distance(b) as i32
}

/// Files and ranks from the centre, added: from 0 to 6 in a corner.
#[inline(always)]
pub(crate) fn from_centre(square: Square) -> i32 {
    let outward = |line: i32| line.max(7 - line) - 4;
    outward(file(square)) + outward(rank(square))
}

/// The squares that a king reaches from any of `squares`.
#[inline(always)]
pub(crate) fn king_steps(squares: Bitboard) -> Bitboard {
    let sideways = squares.east() | squares.west();
    let row = squares | sideways;
    sideways | row.north() | row.south()
}

#[inline(always)]
pub(crate) fn on_both_shades(squares: Bitboard) -> bool {
    (squares & Bitboard::LIGHT).any() && (squares & Bitboard::DARK).any()
}

/// The squares from which a king has a move to `allowed`, and only moves to `lost`.
#[inline(always)]
pub(crate) fn forced_into(lost: Bitboard, allowed: Bitboard) -> Bitboard {
    king_steps(allowed) & !king_steps(allowed & !lost)
}

/// A square and its neighbours.
#[inline(always)]
pub(crate) fn king_zone(king: Square) -> Bitboard {
    attacks::king(king) | Bitboard::from(king)
}
