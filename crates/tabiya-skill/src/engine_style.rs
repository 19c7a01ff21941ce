//! Chessko's way to be weak: a temperature on the searched scores, and deliberate slips.

use tabiya_board::{Move, MoveKind, Position, Role, Square};
use tabiya_eval::Score;

use crate::choice::{Choice, ChoiceKind, share_out};

/// A smaller loss is a matter of taste, not a slip.
const LEAST_SLIP: f64 = 60.0;
/// Each centipawn of temperature adds this to the chance of a slip.
const SLIPS_PER_DEGREE: f64 = 0.0014;
const MOST_SLIPS: f64 = 0.5;
/// A slip loses at most this many temperatures more than the least.
const SLIP_RANGE: f64 = 6.0;

/// The chance of each of `lines`, which are sorted best first.
pub(crate) fn chances(
    position: &Position,
    lines: &[(Move, Score)],
    care: f64,
) -> Vec<(Choice, f64)> {
    let best = lines[0].1;
    if best.is_decisive() {
        return vec![(Choice::best(lines[0]), 1.0)];
    }
    // The loss, in centipawns, that makes a move e times less likely.
    let temperature = 100.0 * (-care).exp();
    let lines = lines.iter().copied().filter(|(_, score)| !score.is_decisive());
    let loss = |score: Score| f64::from(best.raw() - score.raw());

    let slip_losses = LEAST_SLIP..=LEAST_SLIP + SLIP_RANGE * temperature;
    let slips = lines.clone().filter(|&(_, score)| slip_losses.contains(&loss(score))).map(
        |(mv, score)| (Choice { mv, score, kind: ChoiceKind::Slip }, appeal(position, mv).into()),
    );
    let slip_chance = MOST_SLIPS.min(SLIPS_PER_DEGREE * temperature);
    let mut chances = share_out(slip_chance, slips);

    let sampled = lines.map(|(mv, score)| {
        let kind = if score == best { ChoiceKind::Best } else { ChoiceKind::Sampled };
        (Choice { mv, score, kind }, (-loss(score) / temperature).exp())
    });
    chances.extend(share_out(if chances.is_empty() { 1.0 } else { 1.0 - slip_chance }, sampled));
    chances
}

/// How tempting a move looks to someone who has not seen the reply.
fn appeal(position: &Position, mv: Move) -> u32 {
    let rank = |square: Square| square.relative_to(position.side_to_move()).rank().index();
    if mv.promotion().is_some_and(|role| role != Role::Queen) {
        0
    } else if position.is_noisy(mv) || position.play_unchecked(mv).in_check() {
        12
    } else if mv.kind() == MoveKind::Castle
        || position.mover(mv).role() != Role::King && rank(mv.to()) > rank(mv.from())
    {
        4
    } else {
        1
    }
}
