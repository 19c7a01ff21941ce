//! How far each passed pawn is likely to get.

use tabiya_board::{Bitboard, Color, Position, Role, attacks};

use super::geometry::rank_of;
use super::pieces::AttackInfo;
use crate::sink::Sink;
use crate::terms::Term;

/// A king farther away than this is simply out of play.
const FAR: u32 = 5;

#[inline(always)]
pub(super) fn prospects(
    position: &Position,
    us: Color,
    passed: Bitboard,
    theirs: &AttackInfo,
    sink: &mut impl Sink,
) {
    let (our_king, their_king) = (position.king(us), position.king(!us));
    let mut is_unstoppable = false;
    for pawn in passed {
        let rank = rank_of(us, pawn);
        let entry = rank - 1;
        let path = Bitboard::from(pawn).ahead(us);
        let Some(stop) = Bitboard::from(pawn).forward(us).first() else { continue };
        sink.add(us, Term::PassedOwnKing, entry, our_king.distance(stop).min(FAR) as i32);
        sink.add(us, Term::PassedEnemyKing, entry, their_king.distance(stop).min(FAR) as i32);

        let behind = attacks::rook(pawn, position.occupied()) & Bitboard::from(pawn).ahead(!us);
        sink.add_if(
            us,
            Term::PassedRookBehind,
            0,
            (behind & position.pieces(us, Role::Rook)).any(),
        );

        if position.occupied().contains(stop) {
            sink.add_one(us, Term::PassedBlocked, entry);
            continue;
        }
        // A rook or queen behind the pawn attacks each square as the pawn reaches it.
        let chasers = position.pieces(!us, Role::Rook) | position.pieces(!us, Role::Queen);
        if (behind & chasers).is_empty() {
            let barred = theirs.all | position.by_color(!us);
            sink.add_if(us, Term::PassedSafeStep, entry, !barred.contains(stop));
            sink.add_if(us, Term::PassedFreePath, entry, (barred & path).is_empty());
        }

        if !position.has_pieces(!us) && (path & position.occupied()).is_empty() {
            // The rule of the square. The double step makes the second rank as good as the third.
            let pawn_moves = (7 - rank as u32).min(5);
            let head_start = u32::from(position.side_to_move() != us);
            let goal = if us == Color::White { path.last() } else { path.first() };
            is_unstoppable |=
                goal.is_some_and(|goal| their_king.distance(goal) > pawn_moves + head_start);
        }
    }
    sink.add_if(us, Term::Unstoppable, 0, is_unstoppable);
}
