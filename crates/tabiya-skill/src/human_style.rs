//! Drawing among the moves that people play, with a search to check them.

use tabiya_board::{Move, Position};
use tabiya_eval::Score;

use crate::choice::{Choice, ChoiceKind, share_out};

/// A move that is this much less likely than the likeliest is not considered.
const TAIL: f32 = 0.02;
/// The power of the model's probabilities, which favours the moves that most people agree on.
const SHARPNESS: f64 = 1.3;
/// Captures are often the likeliest moves, so sharpening alone would play more of them than people do.
const CAPTURE_WEIGHT: f64 = 0.75;
/// Losses well below this many centipawns are a matter of taste, and the search has no say in them.
const TOLERANCE: f64 = 50.0;
/// Beyond about this lead, in centipawns, a pawn more or less matters ever less.
const CLEAR_LEAD: f64 = 300.0;
/// What a mate counts as, less a pawn for each ply until it.
const MATE: i32 = 5_000;
/// Up to this move, the openings keep the shares that they have among people.
const OPENING_MOVES: u32 = 4;
/// With fewer men it is no opening, whatever move number a FEN gives.
const OPENING_MEN: u32 = 30;

/// The likeliest of `moves`, at most `most`.
pub(crate) fn shortlist(mut moves: Vec<(Move, f32)>, most: usize) -> Vec<(Move, f32)> {
    moves.sort_by(|a, b| b.1.total_cmp(&a.1));
    let least = moves.first().map_or(0.0, |&(_, likeliest)| TAIL * likeliest);
    moves.truncate(moves.partition_point(|&(_, probability)| probability >= least).min(most));
    moves
}

/// The chance of each of `lines`, which are sorted best first, if it is on the shortlist.
///
/// Sharpening and the shortlist take away more mistakes than weak players can spare. Their `care` is
/// negative, which gives the mistakes back among the natural moves.
pub(crate) fn chances(
    position: &Position,
    lines: &[(Move, Score)],
    shortlist: &[(Move, f32)],
    care: f64,
) -> Vec<(Choice, f64)> {
    let is_opening =
        position.fullmove_number() <= OPENING_MOVES && position.occupied().count() >= OPENING_MEN;
    let care = if is_opening { care.max(0.0) } else { care };
    let appeal = |mv, probability: f64| match position.captured(mv) {
        _ if is_opening => probability,
        Some(_) => CAPTURE_WEIGHT * probability.powf(SHARPNESS),
        None => probability.powf(SHARPNESS),
    };
    let weights = lines.iter().filter_map(|&(mv, score)| {
        let &(_, probability) = shortlist.iter().find(|listed| listed.0 == mv)?;
        let loss = (worth(lines[0].1) - worth(score)) / TOLERANCE;
        // A power and not an exponential, since strong players too blunder now and then.
        let weight = appeal(mv, probability.into()) * loss.hypot(1.0).powf(-care);
        Some((Choice { mv, score, kind: ChoiceKind::Human }, weight))
    });
    share_out(1.0, weights)
}

/// A score as it feels: in centipawns near equality, and flatter far from it.
fn worth(score: Score) -> f64 {
    let centipawns = match score.mate_plies() {
        Some(plies) => score.raw().signum() * (MATE - 100 * plies.abs().min(20)),
        None => score.raw().clamp(-MATE / 2, MATE / 2),
    };
    CLEAR_LEAD * (f64::from(centipawns) / CLEAR_LEAD).asinh()
}
