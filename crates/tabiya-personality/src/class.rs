use std::fmt;

use tabiya_eval::Score;

/// The way of playing that a position calls for, from the most defensive to the most aggressive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    /// Behind: defend.
    Petrosian,
    /// A little behind.
    PetrosianCapablanca,
    /// Level: manoeuvre.
    Capablanca,
    /// A little ahead.
    CapablancaTal,
    /// Ahead: attack.
    Tal,
}

impl Class {
    /// Every class, in order.
    pub const ALL: [Self; 5] = [
        Self::Petrosian,
        Self::PetrosianCapablanca,
        Self::Capablanca,
        Self::CapablancaTal,
        Self::Tal,
    ];

    /// A pawn, in the units of [`BOUNDARIES`](Self::BOUNDARIES).
    pub const PAWN: i32 = 208;

    /// The least score of each class after the first, as ShashChess has them.
    pub const BOUNDARIES: [i32; 4] = [-74, -31, 31, 74];

    /// The class of a score in units of which [`PAWN`](Self::PAWN) make a pawn.
    #[inline]
    pub fn from_units(units: i32) -> Self {
        // Counting needs no branch, and a search's scores are too erratic to predict one.
        Self::ALL[Self::BOUNDARIES.iter().filter(|&&least| units >= least).count()]
    }

    /// The class of a score, for the side that has it. In centipawns the classes begin at -35,
    /// -14, 15 and 36.
    #[inline]
    pub fn of(score: Score) -> Self {
        Self::from_units((score.raw() * Self::PAWN).div_euclid(100))
    }

    /// The other side's class in the same position.
    #[inline]
    #[must_use]
    pub const fn opposite(self) -> Self {
        Self::ALL[Self::Tal as usize - self as usize]
    }

    /// The champion's name, or two with a hyphen.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Petrosian => "Petrosian",
            Self::PetrosianCapablanca => "Petrosian-Capablanca",
            Self::Capablanca => "Capablanca",
            Self::CapablancaTal => "Capablanca-Tal",
            Self::Tal => "Tal",
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
