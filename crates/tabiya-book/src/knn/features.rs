//! The distance between two positions.

use tabiya_board::{Bitboard, Color, Position, Role, Square};

/// Each role with its worth in pawns, by which a difference in its number counts.
const WORTHS: [(Role, f64); 5] = [
    (Role::Pawn, 1.0),
    (Role::Knight, 3.0),
    (Role::Bishop, 3.0),
    (Role::Rook, 5.0),
    (Role::Queen, 9.0),
];
const CENTER: [Square; 4] = [Square::D4, Square::E4, Square::D5, Square::E5];

/// The distance that each of these makes by itself.
const PAWN_OF_MATERIAL: f64 = 0.25;
const ATTACK_ON_CENTER: f64 = 0.1;
const PAWN_OF_PHASE: f64 = 0.05;
/// Most opening positions agree in all the above, so placement must tell them apart.
const PIECE_ON_SQUARE: f64 = 0.2;

/// What two positions are compared by.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Features {
    /// White's lead in each role and in the centre, and the phase, in units of distance.
    summary: [f64; 7],
    placement: [[Bitboard; 6]; 2],
}

impl Features {
    pub(super) fn of(position: &Position) -> Self {
        let lead = |squares: Bitboard| {
            let of = |color| f64::from((squares & position.by_color(color)).count());
            of(Color::White) - of(Color::Black)
        };
        let mut summary = [0.0; 7];
        for (value, (role, worth)) in summary.iter_mut().zip(WORTHS) {
            *value = PAWN_OF_MATERIAL * worth * lead(position.by_role(role));
        }
        for square in CENTER {
            summary[5] += ATTACK_ON_CENTER * lead(position.attackers(square, position.occupied()));
        }
        for &(role, worth) in &WORTHS[1..] {
            summary[6] += PAWN_OF_PHASE * worth * f64::from(position.by_role(role).count());
        }
        let placement = Color::ALL.map(|color| Role::ALL.map(|role| position.pieces(color, role)));
        Self { summary, placement }
    }

    /// Euclidean, with one dimension for each piece on each square.
    pub(super) fn distance(&self, other: &Self) -> f64 {
        let summary: f64 =
            self.summary.iter().zip(other.summary).map(|(a, b)| (a - b) * (a - b)).sum();
        let boards = self.placement.as_flattened().iter().zip(other.placement.as_flattened());
        let misplaced: u32 = boards.map(|(&a, &b)| (a ^ b).count()).sum();
        (summary + PIECE_ON_SQUARE * PIECE_ON_SQUARE * f64::from(misplaced)).sqrt()
    }
}
