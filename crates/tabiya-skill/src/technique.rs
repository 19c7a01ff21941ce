//! Endings that are plainly won, and need only be finished.

use tabiya_board::{Color, Position, Role};

/// A lead of this many pawns wins an ending.
const WINNING_LEAD: u32 = 3;
/// With pieces worth more than a rook, the defender still has play.
const MOST_DEFENCE: u32 = 5;
/// Plies without a capture or a pawn's move. After two more, a position could stand a third time.
const SHUFFLING: u32 = 6;

/// Whether the mover is far ahead, and the defender has little left.
pub(crate) fn is_won(position: &Position) -> bool {
    let us = position.side_to_move();
    let material = |side| pieces(position, side) + count(position, side, Role::Pawn);
    pieces(position, !us) <= MOST_DEFENCE && material(us) >= material(!us) + WINNING_LEAD
}

/// Whether the mover faces a lone king, or is getting nowhere.
pub(crate) fn is_drill(position: &Position) -> bool {
    !position.by_color(!position.side_to_move()).has_several()
        || position.halfmove_clock() >= SHUFFLING
}

/// Whether the mover would have to mate with the help of a knight, which few club players can.
pub(crate) fn is_hard(position: &Position) -> bool {
    let has = |role| count(position, position.side_to_move(), role) > 0;
    has(Role::Knight) && ![Role::Pawn, Role::Rook, Role::Queen].into_iter().any(has)
}

/// The worth of a side's pieces, in pawns.
fn pieces(position: &Position, side: Color) -> u32 {
    let values = [(Role::Knight, 3), (Role::Bishop, 3), (Role::Rook, 5), (Role::Queen, 9)];
    values.iter().map(|&(role, value)| value * count(position, side, role)).sum()
}

fn count(position: &Position, side: Color, role: Role) -> u32 {
    position.pieces(side, role).count()
}
