//! What one side threatens to win or to harass.

use tabiya_board::{Bitboard, Color, Position, Rank, Role, attacks};

use super::geometry::relative;
use super::pieces::AttackInfo;
use crate::sink::Sink;
use crate::terms::Term;

#[inline(always)]
pub(super) fn count(
    position: &Position,
    us: Color,
    ours: &AttackInfo,
    theirs: &AttackInfo,
    sink: &mut impl Sink,
) {
    let targets = position.by_color(!us) & !position.by_role(Role::King);
    let pawns = position.pieces(!us, Role::Pawn);
    let pieces = targets & !pawns;
    let well_defended = theirs.by(Role::Pawn) | theirs.twice & !ours.twice;

    for square in pieces & ours.by(Role::Pawn) {
        if let Some(victim) = position.piece_at(square) {
            sink.add_one(us, Term::ThreatByPawn, victim.role().index() - 1);
        }
    }
    let by_minor = ours.by(Role::Knight) | ours.by(Role::Bishop);
    threaten(position, us, Term::ThreatByMinor, targets & by_minor, well_defended, sink);
    threaten(position, us, Term::ThreatByRook, targets & ours.by(Role::Rook), well_defended, sink);
    sink.add_if(us, Term::ThreatByKing, 0, (targets & ours.by(Role::King) & !well_defended).any());

    let hanging = ours.all & !theirs.all;
    sink.add_each(us, Term::Hanging, 0, hanging & pawns);
    sink.add_each(us, Term::Hanging, 1, hanging & pieces);

    let empty = !position.occupied();
    let steps = position.pieces(us, Role::Pawn).forward(us) & empty;
    let leaps = (steps & relative(us, Rank::Third.into())).forward(us) & empty;
    let safe_pushes = (steps | leaps) & !theirs.by(Role::Pawn) & (ours.all | !theirs.all);
    sink.add_each(us, Term::PawnPushThreat, 0, attacks::pawns(us, safe_pushes) & pieces);

    for queen in position.pieces(!us, Role::Queen) {
        // A slider that attacks the queen is attacked in turn, so it needs a defender.
        let sliders = attacks::bishop(queen, position.occupied()) & ours.by(Role::Bishop)
            | attacks::rook(queen, position.occupied()) & ours.by(Role::Rook);
        let posts = attacks::knight(queen) & ours.by(Role::Knight) | sliders & ours.twice;
        sink.add_each(us, Term::QueenHarassment, 0, posts & empty & !well_defended);
    }
    sink.add_each(us, Term::Pin, 0, pinned(position, !us) & pieces);
}

#[inline(always)]
fn threaten(
    position: &Position,
    us: Color,
    term: Term,
    attacked: Bitboard,
    well_defended: Bitboard,
    sink: &mut impl Sink,
) {
    for square in attacked {
        if let Some(victim) = position.piece_at(square) {
            let row = usize::from(!well_defended.contains(square));
            sink.add_one(us, term, 5 * row + victim.role().index());
        }
    }
}

/// Whatever stands alone between the king of `color` and an enemy slider.
#[inline(always)]
fn pinned(position: &Position, color: Color) -> Bitboard {
    let king = position.king(color);
    let enemies = position.by_color(!color);
    let queens = position.by_role(Role::Queen);
    let pinners = attacks::bishop(king, enemies) & (position.by_role(Role::Bishop) | queens)
        | attacks::rook(king, enemies) & (position.by_role(Role::Rook) | queens);
    let mut pinned = Bitboard::EMPTY;
    for pinner in pinners & enemies {
        let screen = attacks::between(king, pinner) & position.occupied();
        if !screen.has_several() {
            pinned |= screen;
        }
    }
    pinned
}
