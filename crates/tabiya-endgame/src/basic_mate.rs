//! KXK: a lone king against enough pieces to force mate.

use tabiya_board::{Bitboard, Color, Position, Role, attacks};

use crate::geometry::{distance, file, from_centre, king_steps, on_both_shades, rank};

/// How near a lone king is to being mated, as counts for an evaluation to weigh.
///
/// ```
/// use tabiya_board::Color;
/// use tabiya_endgame::BasicMate;
///
/// let mate = BasicMate::of(&"k7/8/1K6/8/8/8/8/1R6 w - - 0 1".parse()?).unwrap();
/// assert_eq!((mate.winner, mate.edge, mate.king_distance), (Color::White, 6, 3));
///
/// let two_knights = "k7/8/1K6/8/8/8/8/1NN5 w - - 0 1".parse()?;
/// assert_eq!(BasicMate::of(&two_knights), None);
/// # Ok::<(), tabiya_board::FenError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BasicMate {
    /// The side that has the pieces.
    pub winner: Color,
    /// The lone king's files and ranks from the centre, up to 6. It is 0 where `corner` counts.
    pub edge: i32,
    /// If mate can be forced only in a corner of the bishop's colour, the diagonals by which the
    /// lone king has been driven towards one, up to 7. Otherwise 0.
    pub corner: i32,
    /// The files and ranks between the kings, added.
    pub king_distance: i32,
    /// The distances of all knights from the lone king, in king moves.
    pub knight_distance: i32,
    /// The squares that the lone king could walk to if nothing else moved.
    pub room: i32,
}

impl BasicMate {
    /// `None` unless a lone king faces a queen, a rook, bishops of both colours, bishop and knight,
    /// or three knights. Stalemate and hanging pieces are not considered.
    #[inline(always)]
    pub fn of(position: &Position) -> Option<Self> {
        let winner = if !position.by_color(Color::Black).has_several() {
            Color::White
        } else if !position.by_color(Color::White).has_several() {
            Color::Black
        } else {
            return None;
        };
        let (knights, bishops) = (position.by_role(Role::Knight), position.by_role(Role::Bishop));
        let majors = position.by_role(Role::Rook) | position.by_role(Role::Queen);
        let mates_anywhere = majors.any() || on_both_shades(bishops);
        if !(mates_anywhere || bishops.any() && knights.any() || knights.count() >= 3) {
            return None;
        }

        let (strong, weak) = (position.king(winner), position.king(!winner));
        let (edge, corner) = if mates_anywhere || bishops.is_empty() {
            (from_centre(weak), 0)
        } else if (bishops & Bitboard::DARK).any() {
            // The long diagonal that joins the two safe corners is as far as the king can get.
            (0, (file(weak) + rank(weak) - 7).abs())
        } else {
            (0, (file(weak) - rank(weak)).abs())
        };
        let mut knight_distance = 0;
        for knight in knights {
            knight_distance += distance(knight, weak);
        }
        let king_distance = (file(weak) - file(strong)).abs() + (rank(weak) - rank(strong)).abs();
        let room = room(position, !winner).count() as i32;
        Some(Self { winner, edge, corner, king_distance, knight_distance, room })
    }
}

#[inline(always)]
fn room(position: &Position, loser: Color) -> Bitboard {
    let attackers = position.by_color(!loser);
    // An undefended piece still closes its own fence: it can step along it when approached.
    let mut open = !attackers;
    for square in attackers {
        if let Some(piece) = position.piece_at(square) {
            open &= !attacks::of(piece, square, attackers);
        }
    }
    let mut room = position.by_color(loser);
    loop {
        let wider = room | king_steps(room) & open;
        if wider == room {
            return room;
        }
        room = wider;
    }
}
