//! The attack on the enemy king.

use tabiya_board::{Color, Position, Role, attacks};

use super::pieces::AttackInfo;
use crate::sink::Sink;
use crate::terms::Term;

const PRESSURE_LEVELS: usize = 6;

/// Counts attackers, weak squares and checks, each at the weight for the present pressure.
///
/// Danger grows faster than the number of attackers. Choosing the weights by pressure captures that
/// and keeps the score linear in them, which is what the tuner needs.
#[inline(always)]
pub(super) fn attack(
    position: &Position,
    us: Color,
    ours: &AttackInfo,
    theirs: &AttackInfo,
    sink: &mut impl Sink,
) {
    let [knights, bishops, rooks, queens] = ours.king_attackers;
    let attackers = knights + bishops + rooks + queens;
    let queen_bonus = if position.pieces(us, Role::Queen).any() { 1 } else { -1 };
    let pressure = (attackers + queen_bonus).clamp(0, PRESSURE_LEVELS as i32 - 1) as usize;

    let lightly_held = !theirs.all | theirs.by(Role::King) | theirs.by(Role::Queen);
    let weak = ours.all & !theirs.twice & lightly_held;
    sink.add(us, Term::KingZoneAttack, pressure, ours.king_attacks);
    sink.add_each(us, Term::KingWeakSquare, pressure, weak & ours.king_zone);

    let king = position.king(!us);
    let diagonals = attacks::bishop(king, position.occupied());
    let lines = attacks::rook(king, position.occupied());
    let knight_checks = attacks::knight(king) & ours.by(Role::Knight);
    let bishop_checks = diagonals & ours.by(Role::Bishop);
    let rook_checks = lines & ours.by(Role::Rook);
    // A queen that checks where the other queen can take her only offers a trade.
    let queen_checks = (diagonals | lines) & ours.by(Role::Queen) & !theirs.by(Role::Queen);

    let available = !position.by_color(us);
    let safe = available & (!theirs.all | weak & ours.twice);
    let checks_by_row = [knight_checks, bishop_checks, rook_checks, queen_checks];
    for (row, &checks) in checks_by_row.iter().enumerate() {
        let entry = row * PRESSURE_LEVELS + pressure;
        sink.add(us, Term::KingAttacker, entry, ours.king_attackers[row]);
        sink.add_if(us, Term::SafeCheck, entry, (checks & safe).any());
    }
    let lesser_checks = knight_checks | bishop_checks | rook_checks;
    sink.add_each(us, Term::UnsafeCheck, pressure, lesser_checks & available & !safe);
}
