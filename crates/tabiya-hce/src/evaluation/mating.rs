//! Mating a lone king. Ordinary terms would only distract from it, so these replace them.

use tabiya_board::{Bitboard, Color, Position, Role, Square, attacks};

use super::geometry::{folded_file, on_both_shades, rank_of, spread};
use crate::sink::Sink;
use crate::terms::Term;

/// The side that faces a lone king and has the pieces to force mate.
#[inline(always)]
pub(super) fn winner(position: &Position) -> Option<Color> {
    let us = if !position.by_color(Color::Black).has_several() {
        Color::White
    } else if !position.by_color(Color::White).has_several() {
        Color::Black
    } else {
        return None;
    };
    let (knights, bishops) = (position.by_role(Role::Knight), position.by_role(Role::Bishop));
    let can_force_mate = majors(position).any()
        || on_both_shades(bishops)
        || bishops.any() && knights.any()
        || knights.count() >= 3;
    can_force_mate.then_some(us)
}

/// Counts how near `us` is to mating.
#[inline(always)]
pub(super) fn drive(position: &Position, us: Color, sink: &mut impl Sink) {
    let (strong_king, weak_king) = (position.king(us), position.king(!us));
    sink.add_one(us, Term::MatingForce, 0);
    for role in [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
        sink.add_each(us, Term::Material, role.index(), position.by_role(role));
    }
    for pawn in position.by_role(Role::Pawn) {
        sink.add(us, Term::MatingPawnRank, 0, rank_of(us, pawn) as i32 - 1);
    }
    for knight in position.by_role(Role::Knight) {
        sink.add(us, Term::MatingKnightDistance, 0, knight.distance(weak_king) as i32);
    }

    let (file, rank) = coordinates(weak_king);
    let (strong_file, strong_rank) = coordinates(strong_king);
    let apart = (file - strong_file).abs() + (rank - strong_rank).abs();
    sink.add(us, Term::MatingKingDistance, 0, apart);
    sink.add_each(us, Term::MatingRoom, 0, room(position, !us));

    let bishops = position.by_role(Role::Bishop);
    if majors(position).is_empty() && bishops.any() && !on_both_shades(bishops) {
        // Mate can be forced only in a corner that the bishop attacks. The long diagonal that joins
        // the other two corners is as far from those as the king can get.
        let is_dark = (bishops & Bitboard::DARK).any();
        let diagonals = if is_dark { file + rank - 7 } else { file - rank };
        sink.add(us, Term::MatingCorner, 0, diagonals.abs());
    } else {
        sink.add(us, Term::MatingEdge, 0, 6 - folded_file(weak_king) as i32 - rank.min(7 - rank));
    }
}

/// The squares that the lone king could walk to if nothing else moved.
#[inline(always)]
fn room(position: &Position, loser: Color) -> Bitboard {
    let king = position.by_color(loser);
    let attackers = position.by_color(!loser);
    // An undefended piece still closes its own fence: it can step along it when approached.
    let mut open = !attackers;
    for square in attackers {
        if let Some(piece) = position.piece_at(square) {
            open &= !attacks::of(piece, square, attackers);
        }
    }
    let mut room = king;
    loop {
        let wider = room | spread(room) & open;
        if wider == room {
            return room;
        }
        room = wider;
    }
}

#[inline(always)]
fn majors(position: &Position) -> Bitboard {
    position.by_role(Role::Rook) | position.by_role(Role::Queen)
}

#[inline(always)]
fn coordinates(square: Square) -> (i32, i32) {
    (square.file().index() as i32, square.rank().index() as i32)
}
