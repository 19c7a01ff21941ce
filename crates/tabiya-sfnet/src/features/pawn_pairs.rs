//! Pawn pair inputs: one for any two pawns on the same or adjacent files.

use tabiya_board::{Bitboard, Color, Position, Role, Square};

use super::list::InputLists;
use super::view::View;

/// Lists the pairs that have a pawn on one of `squares`, numbering them from `first`.
#[inline(always)]
pub(super) fn list(
    position: &Position,
    squares: Bitboard,
    first: u32,
    views: [View; 2],
    lists: &mut InputLists,
) {
    let mut unlisted = position.by_role(Role::Pawn);
    for pawn in unlisted & squares {
        unlisted ^= Bitboard::from(pawn);
        let file = Bitboard::from(pawn.file());
        for partner in unlisted & (file | file.east() | file.west()) {
            for viewer in Color::ALL {
                let view = views[viewer.index()];
                let (a, b) = (number(position, view, pawn), number(position, view, partner));
                let (high, low) = (a.max(b), a.min(b));
                lists.push_if(true, viewer, first + high * (high - 1) / 2 + low);
            }
        }
    }
}

/// From 0 to 95: the viewer's 48 squares for pawns, then the opponent's.
#[inline(always)]
fn number(position: &Position, view: View, pawn: Square) -> u32 {
    let is_black = position.by_color(Color::Black).contains(pawn);
    let color = if is_black { Color::Black } else { Color::White };
    (48 * view.side(color) + view.square(pawn) - 8) as u32
}
