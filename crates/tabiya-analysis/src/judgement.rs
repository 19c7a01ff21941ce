//! Grades for moves that give away winning chances.

use std::fmt;

use tabiya_eval::Score;
use tabiya_pgn::Nag;

use crate::chances;

/// How bad a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Judgement {
    /// `?!`
    Inaccuracy,
    /// `?`
    Mistake,
    /// `??`
    Blunder,
}

impl Judgement {
    /// From the mildest to the worst.
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// The glyph in PGN.
    pub const fn nag(self) -> Nag {
        match self {
            Self::Inaccuracy => Nag::DUBIOUS,
            Self::Mistake => Nag::MISTAKE,
            Self::Blunder => Nag::BLUNDER,
        }
    }

    /// The mark in print.
    pub const fn mark(self) -> &'static str {
        match self {
            Self::Inaccuracy => "?!",
            Self::Mistake => "?",
            Self::Blunder => "??",
        }
    }

    /// Its colour and radius in a graph. Sizes differ for readers who cannot tell the colours apart.
    pub(crate) const fn dot(self) -> (&'static str, u32) {
        match self {
            Self::Inaccuracy => ("#56b4e9", 4),
            Self::Mistake => ("#e69f00", 5),
            Self::Blunder => ("#d7263d", 7),
        }
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Inaccuracy => "Inaccuracy",
            Self::Mistake => "Mistake",
            Self::Blunder => "Blunder",
        })
    }
}

/// The expected points, of the 1 that a win is worth, that a move must lose to earn each grade.
///
/// Centipawns would be a poor measure: a pawn matters in a level game and not at all a queen up.
/// The defaults are Lichess's.
///
/// ```
/// use tabiya_analysis::{Judgement, Thresholds};
/// use tabiya_eval::Score;
///
/// let grade = |best, played| Thresholds::default().grade(best, played);
/// assert_eq!(grade(Score::cp(0), Score::cp(-120)), Some(Judgement::Mistake));
/// assert_eq!(grade(Score::cp(900), Score::cp(780)), None);
/// assert_eq!(grade(Score::mate_in(3), Score::cp(1200)), Some(Judgement::Inaccuracy));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thresholds {
    /// For [`Judgement::Inaccuracy`].
    pub inaccuracy: f64,
    /// For [`Judgement::Mistake`].
    pub mistake: f64,
    /// For [`Judgement::Blunder`].
    pub blunder: f64,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { inaccuracy: 0.05, mistake: 0.1, blunder: 0.15 }
    }
}

impl Thresholds {
    /// The grade for a move that scores `played` where another scores `best`, both for the mover and
    /// in Stockfish's centipawns.
    ///
    /// Losing a forced mate, or allowing one, is a blunder. It is a mistake if the game was decided by
    /// over 700 centipawns anyway, and an inaccuracy if by 1,000. A slower mate is not marked,
    /// except that giving up a mate in one for one that takes over three more moves is an inaccuracy.
    pub fn grade(&self, best: Score, played: Score) -> Option<Judgement> {
        let by_lead = |lead: Score| match lead.raw() {
            1000.. => Judgement::Inaccuracy,
            701.. => Judgement::Mistake,
            _ => Judgement::Blunder,
        };
        let is_won = |score: Score| score.is_decisive() && score > Score::ZERO;
        if best.is_mate() && is_won(best) && !is_won(played) {
            Some(by_lead(played))
        } else if played.is_mate() && is_won(-played) && !is_won(-best) {
            Some(by_lead(-best))
        } else if best.mate_plies() == Some(1) && played < Score::mate_in(7) {
            Some(Judgement::Inaccuracy)
        } else {
            self.judge(chances::loss(best, played))
        }
    }

    /// The grade for losing this many expected points.
    pub fn judge(&self, loss: f64) -> Option<Judgement> {
        let grades = Judgement::ALL.into_iter().zip([self.inaccuracy, self.mistake, self.blunder]);
        grades.rev().find(|&(_, least)| loss > 0.0 && loss >= least).map(|(grade, _)| grade)
    }
}
