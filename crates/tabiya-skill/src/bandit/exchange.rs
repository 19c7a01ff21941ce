//! An exchange, the opponent's move and the player's reply, as a small game with a result of its own.

use tabiya_eval::Score;

use crate::{Estimate, Level};

/// Beyond this many centipawns a game is decided, and more or less of an advantage means nothing.
pub(super) const DECIDED: f64 = 1_000.0;
/// The loss, in centipawns, that halves a move's quality.
const HALVING_LOSS: f64 = 100.0;
/// A move better by this much quality wins its exchange outright, so one blunder weighs no more
/// than the loss of a piece.
const WINNING_MARGIN: f64 = 0.75;
/// The mean outcome for each point of rating that the player has over the opponent.
const SLOPE: f64 = 1.5e-4;
/// An outcome's variance, widened since the moves and the game's result tell much of the same.
const VARIANCE: f64 = 0.8;

/// A move's quality: 1 if it is as good as the best, 1/2 if it loses a pawn, and towards 0 for
/// more. Both scores are for the side that moved, and should come from equal searches.
pub fn quality(best: Score, played: Score) -> f64 {
    HALVING_LOSS / (HALVING_LOSS + (centipawns(best) - centipawns(played)).max(0.0))
}

pub(super) fn centipawns(score: Score) -> f64 {
    f64::from(score.raw()).clamp(-DECIDED, DECIDED)
}

/// The centipawns that a move of this quality lost.
pub(super) fn loss(quality: f64) -> f64 {
    (HALVING_LOSS / quality - HALVING_LOSS).min(2.0 * DECIDED)
}

/// From -1, lost by the player, to 1, won.
pub(super) fn outcome(player_quality: f64, opponent_quality: f64) -> f64 {
    ((player_quality - opponent_quality) / WINNING_MARGIN).clamp(-1.0, 1.0)
}

/// Adds `count` exchanges against `opponent`, whose outcomes add up to `sum`, as normally distributed.
pub(super) fn weigh(estimate: &mut Estimate, opponent: Level, count: f64, sum: f64) {
    estimate.add_outcomes(|rating| {
        let expected = SLOPE * (rating - f64::from(opponent.rating()));
        expected * (sum - count * expected / 2.0) / VARIANCE
    });
}
