//! Grades for moves that give away winning chances.

use std::fmt;

use tabiya_pgn::Nag;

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
        Self { inaccuracy: 0.1, mistake: 0.2, blunder: 0.3 }
    }
}

impl Thresholds {
    /// The grade for losing this many expected points.
    pub fn judge(&self, loss: f64) -> Option<Judgement> {
        let grades = Judgement::ALL.into_iter().zip([self.inaccuracy, self.mistake, self.blunder]);
        grades.rev().find(|&(_, least)| loss > 0.0 && loss >= least).map(|(grade, _)| grade)
    }
}
