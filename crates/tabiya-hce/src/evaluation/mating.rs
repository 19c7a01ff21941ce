//! Mating a lone king. Ordinary terms would only distract from it, so these replace them.

use tabiya_board::{Position, Role};
use tabiya_endgame::BasicMate;

use super::geometry::rank_of;
use crate::sink::Sink;
use crate::terms::Term;

/// Counts how near the winner is to mating.
#[inline(always)]
pub(super) fn drive(position: &Position, mate: BasicMate, sink: &mut impl Sink) {
    let us = mate.winner;
    sink.add_one(us, Term::MatingForce, 0);
    for role in [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
        sink.add_each(us, Term::Material, role.index(), position.by_role(role));
    }
    for pawn in position.by_role(Role::Pawn) {
        sink.add(us, Term::MatingPawnRank, 0, rank_of(us, pawn) as i32 - 1);
    }
    sink.add(us, Term::MatingKnightDistance, 0, mate.knight_distance);
    sink.add(us, Term::MatingKingDistance, 0, mate.king_distance);
    sink.add(us, Term::MatingRoom, 0, mate.room);
    sink.add(us, Term::MatingCorner, 0, mate.corner);
    sink.add(us, Term::MatingEdge, 0, mate.edge);
}
