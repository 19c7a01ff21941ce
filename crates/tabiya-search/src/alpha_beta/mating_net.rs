//! How near a king is to being mated: what the [mate hunt](super::mate_hunt) goes by.

use tabiya_board::cpu::Cpu;
use tabiya_board::{Color, Move, Position, attacks};

use super::picker::checking_squares;
use super::thread_data::Logarithms;

/// A side with no more moves than this may well be in zugzwang.
pub(super) const FEW_MOVES: i32 = 12;
/// A side with this many moves is not confined at all.
const MANY_MOVES: i32 = 40;
/// Centipawns by the number of the king's flight squares.
const CONFINEMENT: [i32; 9] = [480, 300, 180, 120, 60, 0, 0, 0, 0];
/// The ordinary evaluation counts for little, so that sacrifices are not pruned.
const MATERIAL_DIVISOR: i32 = 8;

/// The static evaluation for the side to move while `hunter` looks for mate.
pub(super) fn evaluate(
    cpu: impl Cpu,
    position: &Position,
    hunter: Color,
    raw_eval: i32,
    logarithms: &Logarithms,
) -> i32 {
    let is_hunters_turn = position.side_to_move() == hunter;
    let flights = attacks::king(position.king(!hunter))
        & !position.by_color(!hunter)
        & !position.attacked_by(hunter);
    let defender = if is_hunters_turn { position.play_null() } else { Some(*position) };
    let moves = defender.map_or(MANY_MOVES, |defender| count_moves(cpu, &defender));
    let immobility = (logarithms.of(MANY_MOVES) - logarithms.of(moves + 1)).max(0) * 3 / 2;
    let net = CONFINEMENT[flights.count() as usize] + immobility;
    raw_eval / MATERIAL_DIVISOR + if is_hunters_turn { net } else { -net }
}

/// The number of legal answers to `mv`.
pub(super) fn count_replies(cpu: impl Cpu, position: &Position, mv: Move) -> i32 {
    count_moves(cpu, &position.play_unchecked(mv))
}

pub(super) fn count_moves(cpu: impl Cpu, position: &Position) -> i32 {
    cpu.run(
        #[inline(always)]
        move || position.count_moves() as i32,
    )
}

/// A direct check that mates.
pub(super) fn mating_move(cpu: impl Cpu, position: &Position) -> Option<Move> {
    let checking = checking_squares(position);
    position.legal_moves().into_iter().find(|&mv| {
        checking[position.mover(mv).role().index()].contains(mv.to())
            && count_replies(cpu, position, mv) == 0
            && position.gives_check(mv)
    })
}
