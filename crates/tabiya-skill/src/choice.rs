//! The move that a level plays.

use tabiya_board::Move;
use tabiya_eval::Score;

/// How a move came to be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChoiceKind {
    /// No move scored better.
    Best,
    /// It was drawn with a chance that falls with its loss.
    Sampled,
    /// It is a deliberate mistake that looks natural.
    Slip,
    /// It was drawn from the moves that people play.
    Human,
}

/// The move that a level plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    pub mv: Move,
    /// Its score.
    pub score: Score,
    /// How it was chosen.
    pub kind: ChoiceKind,
}

impl Choice {
    pub(crate) fn best((mv, score): (Move, Score)) -> Self {
        Self { mv, score, kind: ChoiceKind::Best }
    }
}

/// Scales the weights so that they add up to `total`, and drops those of zero.
pub(crate) fn share_out(
    total: f64,
    weights: impl Iterator<Item = (Choice, f64)>,
) -> Vec<(Choice, f64)> {
    let weights: Vec<_> = weights.filter(|&(_, weight)| weight > 0.0).collect();
    let sum: f64 = weights.iter().map(|(_, weight)| weight).sum();
    weights.into_iter().map(|(choice, weight)| (choice, total * weight / sum)).collect()
}
