//! What the styles look at.

use tabiya_board::{Bitboard, Color, Move, Piece, Position, Role, Square, attacks};

/// The [`force`] of the start position.
pub(crate) const FULL_FORCE: i32 = 24;

#[inline(always)]
fn count(squares: Bitboard) -> i32 {
    squares.count() as i32
}

fn minors(position: &Position) -> Bitboard {
    position.by_role(Role::Knight) | position.by_role(Role::Bishop)
}

/// The pieces on `squares`: one for a minor piece, two for a rook and four for a queen.
fn force_on(position: &Position, squares: Bitboard) -> i32 {
    count(minors(position) & squares)
        + 2 * count(position.by_role(Role::Rook) & squares)
        + 4 * count(position.by_role(Role::Queen) & squares)
}

/// Both sides' pieces, from 0 to [`FULL_FORCE`].
pub(crate) fn force(position: &Position) -> i32 {
    force_on(position, Bitboard::FULL).min(FULL_FORCE)
}

/// Both sides' men other than pawns, from 2 to 16 unless pawns have promoted. Cheaper than
/// [`force`].
#[inline(always)]
pub(crate) fn pieces(position: &Position) -> i32 {
    count(position.occupied() & !position.by_role(Role::Pawn))
}

fn widen(squares: Bitboard) -> Bitboard {
    let row = squares | squares.east() | squares.west();
    row | row.north() | row.south()
}

/// The danger to the king of `side`: enemy pieces near it, and pawns missing beside it.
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
pub(crate) fn blocked_pawns(position: &Position) -> i32 {
    let pawns = |side| position.pieces(side, Role::Pawn);
    count(pawns(Color::White).north() & pawns(Color::Black))
}

/// The doubled pawns of `side`, and its files with isolated ones.
pub(crate) fn weak_pawns(position: &Position, side: Color) -> i32 {
    let pawns = position.pieces(side, Role::Pawn);
    let files = pawns.0.to_le_bytes().into_iter().fold(0, |files, rank| files | rank);
    let isolated = files & !(files << 1 | files >> 1);
    count(pawns) - files.count_ones() as i32 + isolated.count_ones() as i32
}

/// Whether the piece on `square` and an enemy of its own worth could take one another.
pub(crate) fn offers_exchange(position: &Position, square: Square) -> bool {
    let equals = match position.piece_at(square).map(Piece::role) {
        Some(Role::Knight | Role::Bishop) => minors(position),
        Some(role @ (Role::Rook | Role::Queen)) => position.by_role(role),
        _ => return false,
    };
    let enemies = equals & position.by_color(position.side_to_move());
    (enemies & (position.attacks(square) | position.attackers(square, position.occupied()))).any()
}

/// What the side to move can try without losing material: one point for each move into the other half of
/// the board, and more for a capture or a check.
pub(crate) fn counterplay(position: &Position) -> i32 {
    let side = position.side_to_move();
    let safe = position.legal_moves().into_iter().filter(|&mv| position.exchange_at_least(mv, 0));
    let points = |mv| {
        let invades = Move::to(mv).relative_to(side).rank().index() >= 4;
        i32::from(invades)
            + 3 * i32::from(position.is_noisy(mv))
            + 5 * i32::from(position.gives_check(mv))
    };
    safe.map(points).sum()
}
