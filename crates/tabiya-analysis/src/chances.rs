//! What a score is worth between people, by the formulas that Lichess uses.

use tabiya_eval::Score;

/// Beyond this many centipawns, more does not make a win likelier.
const MAX_CENTIPAWNS: i32 = 1000;
const SLOPE: f64 = 0.003_682_08;

/// A search's centipawns on Stockfish's scale, for which the formulas were made.
pub(crate) fn rescale(score: Score, percent: u16) -> Score {
    score.centipawns().map_or(score, |centipawns| Score::cp(centipawns * i32::from(percent) / 100))
}

/// The points, from 0 to 1, that a person can expect from a score on Stockfish's scale.
pub(crate) fn expected_points(score: Score) -> f64 {
    let centipawns = score.raw().clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS);
    1.0 / (1.0 + (-SLOPE * f64::from(centipawns)).exp())
}

/// The expected points that a move scoring `played` gives away against one scoring `best`.
pub(crate) fn loss(best: Score, played: Score) -> f64 {
    (expected_points(best) - expected_points(played)).max(0.0)
}

/// The accuracy, from 0 to 100, of a move that gives away `loss` expected points.
pub(crate) fn move_accuracy(loss: f64) -> f64 {
    // The last point allows for the error of the search.
    (103.1668 * (-4.354 * loss).exp() - 3.1669 + 1.0).clamp(0.0, 100.0)
}

/// One weight for each move between the positions with these expected points: how much the game
/// swung around it.
pub(crate) fn volatilities(points: &[f64]) -> Vec<f64> {
    let plies = points.len().saturating_sub(1);
    let width = (plies / 10).clamp(2, 8);
    let deviation = |ply: usize| {
        let window = &points[(ply + 2).saturating_sub(width)..][..width];
        let mean = window.iter().sum::<f64>() / width as f64;
        let variance =
            window.iter().map(|points| (points - mean).powi(2)).sum::<f64>() / width as f64;
        (100.0 * variance.sqrt()).clamp(0.5, 12.0)
    };
    (0..plies).map(deviation).collect()
}

/// The accuracy of a side whose moves have these accuracies and weights. The harmonic mean keeps one
/// blunder from vanishing among many easy moves.
pub(crate) fn game_accuracy(moves: &[(f64, f64)]) -> Option<f64> {
    let sum = |term: fn(f64, f64) -> f64| {
        moves.iter().map(|&(accuracy, weight)| term(accuracy, weight)).sum::<f64>()
    };
    let weighted = sum(|accuracy, weight| accuracy * weight) / sum(|_, weight| weight);
    let harmonic = moves.len() as f64 / sum(|accuracy, _| accuracy.max(1.0).recip());
    (!moves.is_empty()).then(|| f64::midpoint(weighted, harmonic))
}
