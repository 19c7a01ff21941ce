//! Endings in which an advantage is worth less than its terms add up to.

use tabiya_board::{Bitboard, Color, File, Position, Role, Square};

use super::geometry::{beside, on_both_shades, rank_of, same_shade};
use crate::packed::FULL_PHASE;

/// The scale that leaves a score as it is.
pub(crate) const FULL_SCALE: i32 = 64;

/// Piece values in pawns, for recognising endings whatever the weights say.
const MINOR: u32 = 3;
const ROOK: u32 = 5;
const QUEEN: u32 = 9;

/// The share of its advantage that `us` can expect to keep, out of [`FULL_SCALE`].
#[inline(always)]
pub(super) fn for_leader(position: &Position, us: Color, phase: i32) -> i32 {
    let pawns = position.pieces(us, Role::Pawn);
    let pawn_count = pawns.count() as i32;
    let (ours, theirs) = (piece_value(position, us), piece_value(position, !us));

    if pawn_count == 0 {
        return without_pawns(position, us, ours, theirs);
    }
    if ours <= MINOR && is_rook_pawn_fortress(position, us) {
        return 2;
    }
    if pawn_count == 1 && ours <= theirs && is_blockaded(position, us, pawns) {
        return 16;
    }

    let bishops = position.by_role(Role::Bishop);
    let has_opposite_bishops = bishops.count() == 2
        && (bishops & position.by_color(us)).count() == 1
        && on_both_shades(bishops);
    let in_the_ending = if has_opposite_bishops && ours == MINOR && theirs == MINOR {
        let lead = pawn_count - position.pieces(!us, Role::Pawn).count() as i32;
        14 + 8 * lead.max(0)
    } else if has_opposite_bishops && ours == theirs {
        36 + 3 * pawn_count
    } else if pawn_count == 1 && theirs >= MINOR && ours <= theirs + MINOR {
        // The defender may give a piece for the last pawn.
        42
    } else if theirs > 0 && ours <= theirs + 2 {
        // With pieces nearly level, each exchange of pawns brings the draw closer.
        40 + 6 * pawn_count
    } else {
        FULL_SCALE
    };
    FULL_SCALE - (FULL_SCALE - in_the_ending).max(0) * (FULL_PHASE - phase) / FULL_PHASE
}

/// Without pawns it takes more than a minor piece's advantage to win.
#[inline(always)]
fn without_pawns(position: &Position, us: Color, ours: u32, theirs: u32) -> i32 {
    let (knights, bishops) = (position.pieces(us, Role::Knight), position.pieces(us, Role::Bishop));
    let only_bishops_of_one_shade = ours == MINOR * bishops.count() && !on_both_shades(bishops);
    if ours <= MINOR || only_bishops_of_one_shade {
        0
    } else if ours == 2 * MINOR && knights.has_several() {
        2
    } else if ours == 2 * MINOR && on_both_shades(bishops) && theirs == MINOR {
        // Two bishops beat a knight, though not a bishop.
        if position.pieces(!us, Role::Knight).any() { 40 } else { 8 }
    } else if ours > theirs + MINOR {
        FULL_SCALE
    } else if ours > 2 * ROOK {
        24
    } else {
        8
    }
}

/// Pawns on one edge file cannot dislodge a king from a corner that no piece of ours attacks.
#[inline(always)]
fn is_rook_pawn_fortress(position: &Position, us: Color) -> bool {
    let pawns = position.pieces(us, Role::Pawn);
    let corner = if (pawns & !Bitboard::from(File::A)).is_empty() {
        Square::A8.relative_to(us)
    } else if (pawns & !Bitboard::from(File::H)).is_empty() {
        Square::H8.relative_to(us)
    } else {
        return false;
    };
    let evictors =
        position.pieces(us, Role::Knight) | position.pieces(us, Role::Bishop) & same_shade(corner);
    evictors.is_empty() && position.king(!us).distance(corner) <= 1
}

/// Whether the defending king stands in the way of our only pawn, and ours has not got ahead of it.
#[inline(always)]
fn is_blockaded(position: &Position, us: Color, pawn: Bitboard) -> bool {
    let path = pawn.ahead(us);
    let posts = if position.has_pieces(!us) { path | beside(path) } else { path };
    posts.contains(position.king(!us))
        && pawn.first().is_some_and(|pawn| rank_of(us, position.king(us)) <= rank_of(us, pawn))
}

#[inline(always)]
fn piece_value(position: &Position, color: Color) -> u32 {
    let minors = position.pieces(color, Role::Knight) | position.pieces(color, Role::Bishop);
    MINOR * minors.count()
        + ROOK * position.pieces(color, Role::Rook).count()
        + QUEEN * position.pieces(color, Role::Queen).count()
}
