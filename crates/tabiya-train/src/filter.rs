//! Which scored positions are fit to train on.

use tabiya_board::Position;

use crate::shard::{Labelled, Record};

/// Scores are clamped to this many centipawns.
pub const SCORE_LIMIT: i32 = 1_500;

impl Labelled {
    /// The score to train on, in centipawns for the side to move and at most [`SCORE_LIMIT`].
    ///
    /// There is none in check, when the best move is a capture or queen promotion, or for a mate
    /// score: those scores come from tactics that a static evaluation is never asked to see.
    pub fn target(&self) -> Option<i32> {
        let quiet = !self.position.in_check() && !self.position.is_noisy(self.best_move);
        let score = self.score.centipawns().filter(|_| quiet)?;
        Some(score.clamp(-SCORE_LIMIT, SCORE_LIMIT))
    }
}

/// Chooses whole games for validation, from records visited in order.
///
/// The choice depends only on a game's first position, so a game stays on its side of the split
/// as data is added, and weights trained earlier have not seen today's validation games.
pub(crate) struct HoldOut {
    share: f64,
    current: bool,
}

impl HoldOut {
    pub(crate) fn new(percent: f32) -> Self {
        Self { share: f64::from(percent) / 100.0, current: false }
    }

    pub(crate) fn takes(&mut self, record: &Record) -> bool {
        if !record.same_game {
            self.current = fraction(record.start()) < self.share;
        }
        self.current
    }
}

/// A number from 0 up to 1 that is fixed for a position and evenly spread over all of them.
pub(crate) fn fraction(position: &Position) -> f64 {
    (position.key().0 >> 11) as f64 / (1u64 << 53) as f64
}

/// The points that a logit stands for.
#[inline(always)]
pub(crate) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
