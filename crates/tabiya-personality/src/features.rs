//! What the styles look at. Each is a few bit operations, since it is asked at every node.

use tabiya_board::{Bitboard, Color, Position, Role, attacks};

/// The [`force`] of the start position.
pub(crate) const FULL_FORCE: i32 = 24;

#[inline(always)]
fn count(squares: Bitboard) -> i32 {
    squares.count() as i32
}

#[inline(always)]
fn minors(position: &Position) -> Bitboard {
    position.by_role(Role::Knight) | position.by_role(Role::Bishop)
}

/// The pieces on `squares`: one for a minor piece, two for a rook and four for a queen.
#[inline(always)]
fn force_on(position: &Position, squares: Bitboard) -> i32 {
    count(minors(position) & squares)
        + 2 * count(position.by_role(Role::Rook) & squares)
        + 4 * count(position.by_role(Role::Queen) & squares)
}

/// Both sides' pieces, from 0 to [`FULL_FORCE`].
#[inline(always)]
pub(crate) fn force(position: &Position) -> i32 {
    force_on(position, Bitboard::FULL).min(FULL_FORCE)
}

/// Both sides' men other than pawns, from 2 to 16 unless pawns have promoted. Cheaper than
/// [`force`].
#[inline(always)]
pub(crate) fn pieces(position: &Position) -> i32 {
    count(position.occupied() & !position.by_role(Role::Pawn))
}

/// The material of `side`, in pawns.
#[inline(always)]
pub(crate) fn material(position: &Position, side: Color) -> i32 {
    count(position.pieces(side, Role::Pawn))
        + 3 * count(minors(position) & position.by_color(side))
        + 5 * count(position.pieces(side, Role::Rook))
        + 9 * count(position.pieces(side, Role::Queen))
}

#[inline(always)]
fn widen(squares: Bitboard) -> Bitboard {
    let row = squares | squares.east() | squares.west();
    row | row.north() | row.south()
}

/// The danger to the king of `side`: enemy pieces near it, and pawns missing beside it.
#[inline(always)]
pub(crate) fn king_danger(position: &Position, side: Color) -> i32 {
    let within_two = widen(attacks::king(position.king(side)));
    let within_three = widen(within_two);
    let enemies = position.by_color(!side);
    let shield = count(within_two & position.pieces(side, Role::Pawn)).min(3);
    force_on(position, enemies & within_two)
        + force_on(position, enemies & within_three)
        + 3 * (3 - shield)
}

/// The pairs of pawns that stand head to head.
#[inline(always)]
pub(crate) fn blocked_pawns(position: &Position) -> i32 {
    let pawns = |side| position.pieces(side, Role::Pawn);
    count(pawns(Color::White).north() & pawns(Color::Black))
}

/// The doubled pawns of `side`, and its files with isolated ones.
#[inline(always)]
pub(crate) fn weak_pawns(position: &Position, side: Color) -> i32 {
    let pawns = position.pieces(side, Role::Pawn);
    let files = pawns.0.to_le_bytes().into_iter().fold(0, |files, rank| files | rank);
    let isolated = files & !(files << 1 | files >> 1);
    count(pawns) - files.count_ones() as i32 + isolated.count_ones() as i32
}
