//! A position as the rules see it: from the stronger side, which plays up the board.

use tabiya_board::{Bitboard, Color, File, Position, Rank, Role, Square};

use crate::geometry::distance;

/// What a known win scores, in centipawns, before material and progress are added. It is more than
/// an ordinary advantage, so that the search simplifies into such wins.
pub(crate) const KNOWN_WIN: i32 = 600;

/// Centipawns by role.
const VALUES: [i32; 6] = [100, 300, 310, 500, 900, 0];

#[derive(Clone, Copy)]
pub(crate) struct Ending<'a> {
    pub(crate) position: &'a Position,
    pub(crate) strong: Color,
    pub(crate) strong_king: Square,
    pub(crate) weak_king: Square,
}

impl<'a> Ending<'a> {
    pub(crate) fn new(position: &'a Position, strong: Color) -> Self {
        let king = |color| position.king(color).relative_to(strong);
        Self { position, strong, strong_king: king(strong), weak_king: king(!strong) }
    }

    /// From the side with more material, or the side to move if they are level.
    pub(crate) fn of(position: &'a Position) -> Self {
        let us = position.side_to_move();
        Self::new(
            position,
            if material(position, us) >= material(position, !us) { us } else { !us },
        )
    }

    /// The same position from the other side.
    pub(crate) fn reversed(self) -> Self {
        Self::new(self.position, !self.strong)
    }

    pub(crate) fn is_strong_to_move(self) -> bool {
        self.position.side_to_move() == self.strong
    }

    /// The strong side's material less the weak side's, in centipawns.
    pub(crate) fn lead(self) -> i32 {
        material(self.position, self.strong) - material(self.position, !self.strong)
    }

    /// The strong side's men of this role.
    pub(crate) fn men(self, role: Role) -> Bitboard {
        let men = self.position.pieces(self.strong, role);
        if self.strong == Color::White { men } else { men.flip_ranks() }
    }

    /// The role and square of one man of `color` other than the king.
    pub(crate) fn man(self, color: Color) -> Option<(Role, Square)> {
        let square =
            (self.position.by_color(color) & !self.position.by_role(Role::King)).first()?;
        Some((self.position.piece_at(square)?.role(), square.relative_to(self.strong)))
    }

    /// The promotion square, if all the strong side's pawns are on one rook's file, and it has no
    /// piece that could drive a king from there: none at all, or only the wrong bishop.
    pub(crate) fn safe_corner(self) -> Option<Square> {
        let pawns = self.men(Role::Pawn);
        let file = pawns.first()?.file();
        let corner = Square::new(file, Rank::Eighth);
        let wrong_shade = if corner.is_light() { Bitboard::DARK } else { Bitboard::LIGHT };
        let harmless = pawns & Bitboard::from(file) | self.men(Role::Bishop) & wrong_shade;
        let has_nothing_else = harmless.count() + 1 == self.position.by_color(self.strong).count();
        (matches!(file, File::A | File::H) && has_nothing_else).then_some(corner)
    }

    /// Whether the weak king has reached a [safe corner](Self::safe_corner).
    pub(crate) fn is_rook_pawn_fortress(self) -> bool {
        self.safe_corner().is_some_and(|corner| distance(self.weak_king, corner) <= 1)
    }
}

fn material(position: &Position, color: Color) -> i32 {
    let value = |role: Role| VALUES[role.index()] * position.pieces(color, role).count() as i32;
    Role::ALL.into_iter().map(value).sum()
}
