//! Scores as a protocol spells them.

use tabiya_eval::Score;

/// A score for the side to move, exactly as an engine stated it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScoreText {
    /// Hundredths of a pawn.
    Centipawns(i32),
    /// Moves to mate: positive when mating, negative when being mated, zero when mated already.
    Mate(i32),
}

impl ScoreText {
    /// The nearest score on Tabiya's scale.
    pub fn to_score(self) -> Score {
        match self {
            Self::Centipawns(centipawns) => Score::cp(centipawns),
            Self::Mate(moves) => Score::from_mate_moves(moves),
        }
    }
}

impl From<Score> for ScoreText {
    /// Neither protocol has a word for a win in the endgame tables, so that becomes a very large number.
    fn from(score: Score) -> Self {
        score.mate_moves().map_or(Self::Centipawns(score.raw()), Self::Mate)
    }
}

pub(crate) fn saturate(number: i64) -> i32 {
    number.clamp((-i32::MAX).into(), i32::MAX.into()) as i32
}
