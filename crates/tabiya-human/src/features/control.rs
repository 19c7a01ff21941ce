//! Who attacks what.

use tabiya_board::{Bitboard, Color, Position, Role, attacks};

/// One side's attacks, and its pieces in danger.
pub(super) struct Control {
    pub(super) attacked: Bitboard,
    pub(super) by_pawns: Bitboard,
    /// Its men that are attacked and undefended, or attacked by a cheaper man.
    pub(super) en_prise: Bitboard,
}

impl Control {
    pub(super) fn of_both(position: &Position) -> [Self; 2] {
        let reach = Color::ALL.map(|side| reach(position, side));
        Color::ALL.map(|side| {
            let ([by_pawns, .., attacked], [pawns, minors, rooks, all]) =
                (reach[side.index()], reach[(!side).index()]);
            let role = |role| position.by_role(role);
            let in_danger = all & !attacked
                | pawns & !role(Role::Pawn)
                | minors & role(Role::Rook)
                | rooks & role(Role::Queen);
            let en_prise = in_danger & position.by_color(side) & !role(Role::King);
            Self { attacked, by_pawns, en_prise }
        })
    }
}

/// The squares attacked by pawns, by those or minor pieces, by those or rooks, and by anything.
fn reach(position: &Position, side: Color) -> [Bitboard; 4] {
    let (men, occupied) = (|role| position.pieces(side, role), position.occupied());
    let pawns = attacks::pawns(side, men(Role::Pawn));
    let minors = pawns | attacks::knights(men(Role::Knight));
    let minors =
        men(Role::Bishop).into_iter().fold(minors, |all, at| all | attacks::bishop(at, occupied));
    let rooks =
        men(Role::Rook).into_iter().fold(minors, |all, at| all | attacks::rook(at, occupied));
    let queens =
        men(Role::Queen).into_iter().fold(rooks, |all, at| all | attacks::queen(at, occupied));
    [pawns, minors, rooks, queens | attacks::king(position.king(side))]
}

pub(super) fn cheapest(position: &Position, men: Bitboard) -> Option<Role> {
    Role::ALL.into_iter().find(|&role| (position.by_role(role) & men).any())
}

pub(super) fn dearest(position: &Position, men: Bitboard) -> Option<Role> {
    Role::ALL.into_iter().rfind(|&role| (position.by_role(role) & men).any())
}
