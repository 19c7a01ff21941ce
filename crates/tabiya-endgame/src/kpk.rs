//! The KPK bitbase: whether king and pawn beat a lone king, by retrograde analysis.
//!
//! White has the pawn. For each square of the pawn and of White's king, a bitboard holds the squares
//! on which Black's king loses. Solving 64 positions at once is quick enough to do on first use.

use std::sync::LazyLock;

use tabiya_board::{Bitboard, Color, Rank, Square, attacks};

use crate::geometry::{forced_into, king_steps, king_zone};

/// The positions with the pawn on one square, by the square of White's king.
#[derive(Clone, PartialEq)]
struct Slice {
    white_to_move: [Bitboard; 64],
    black_to_move: [Bitboard; 64],
}

/// By the square of the pawn.
static BITBASE: LazyLock<Vec<Slice>> = LazyLock::new(solve);

/// Whether White wins this legal position.
pub(crate) fn is_win(white: Square, pawn: Square, black: Square, is_whites_move: bool) -> bool {
    let slice = &BITBASE[pawn.index()];
    let lost = if is_whites_move { &slice.white_to_move } else { &slice.black_to_move };
    lost[white.index()].contains(black)
}

/// A pawn never goes back, so each rank needs only the results of those ahead of it.
fn solve() -> Vec<Slice> {
    let drawn = Slice { white_to_move: [Bitboard::EMPTY; _], black_to_move: [Bitboard::EMPTY; _] };
    let mut slices = vec![drawn; 64];
    for &pawn in Square::ALL[8..56].iter().rev() {
        let mut slice = slices[pawn.index()].clone();
        let kings = !Bitboard::from(pawn);
        let attacked = attacks::pawn(Color::White, pawn);
        for king in kings {
            slice.white_to_move[king.index()] = won_by_pawn_move(&slices, king, pawn);
        }
        loop {
            let before = slice.clone();
            for king in kings {
                let free = kings & !king_zone(king);
                let mut won = slice.white_to_move[king.index()];
                for step in attacks::king(king) {
                    won |= slice.black_to_move[step.index()];
                }
                won &= free & !attacked;
                slice.white_to_move[king.index()] = won;
                slice.black_to_move[king.index()] =
                    free & forced_into(won, !king_zone(king) & !attacked);
            }
            if slice == before {
                break;
            }
        }
        slices[pawn.index()] = slice;
    }
    slices
}

/// The squares of Black's king against which a pawn move wins.
fn won_by_pawn_move(slices: &[Slice], king: Square, pawn: Square) -> Bitboard {
    let ahead = |ranks: usize| Square::ALL[pawn.index() + 8 * ranks];
    let push = |ranks| slices[ahead(ranks).index()].black_to_move[king.index()];
    match pawn.rank() {
        _ if king == ahead(1) => Bitboard::EMPTY,
        Rank::Seventh => won_by_promotion(king, ahead(1)),
        Rank::Second => push(1) | push(2) & !Bitboard::from(ahead(1)),
        _ => push(1),
    }
}

/// A queen or a rook wins, unless it is captured at once or gives stalemate.
fn won_by_promotion(king: Square, square: Square) -> Bitboard {
    let captures = if king_zone(king).contains(square) { square.into() } else { king_zone(square) };
    let blocker = Bitboard::from(king);
    let goes_on = |attacked: Bitboard| attacked | king_steps(!king_zone(king) & !attacked);
    (goes_on(attacks::queen(square, blocker)) | goes_on(attacks::rook(square, blocker))) & !captures
}
