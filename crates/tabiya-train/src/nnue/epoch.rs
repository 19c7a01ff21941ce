//! The losses of an epoch.

/// The mean squared error of each head, on a scale where a win is 1 and a loss 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loss {
    /// Against the search's score.
    pub score: f64,
    /// Against the game's result, if any game has one.
    pub result: Option<f64>,
}

/// How one pass over the data went.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Epoch {
    /// Counted from 1.
    pub number: u32,
    /// The loss on the training games, averaged while the weights changed.
    pub training: Loss,
    /// The loss on the games held out, if any were, at the epoch's end.
    pub validation: Option<Loss>,
}

impl Epoch {
    /// The loss that training minimises, on the held-out games.
    pub(super) fn held_out_loss(&self, result_weight: f32) -> Option<f64> {
        let Loss { score, result } = self.validation?;
        Some(score + f64::from(result_weight) * result.unwrap_or_default())
    }
}
