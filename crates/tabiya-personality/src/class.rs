//! Shashin's five classes of position.

use std::fmt;

use tabiya_eval::Score;

/// The way of playing that a position calls for, from the most defensive to the most aggressive.
///
/// ```
/// use tabiya_eval::Score;
/// use tabiya_personality::Class;
///
/// let class = Class::of(Score::cp(60));
/// assert_eq!((class, class.opposite()), (Class::Tal, Class::Petrosian));
/// ```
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
    pub const fn from_units(units: i32) -> Self {
        let mut passed = 0;
        while passed < Self::BOUNDARIES.len() && units >= Self::BOUNDARIES[passed] {
            passed += 1;
        }
        Self::ALL[passed]
    }

    /// The class of a score, for the side that has it. In centipawns the classes begin at -35,
    /// -14, 15 and 36.
    #[inline(always)]
    pub fn of(score: Score) -> Self {
        BY_CENTIPAWNS[(score.raw().clamp(-REACH, REACH) + REACH) as usize]
    }

    /// The highest score that has this class.
    pub const fn max_score(self) -> Score {
        match self {
            Self::Tal => Score::mate_in(0),
            _ => Score::cp((Self::BOUNDARIES[self as usize] * 100 - 1).div_euclid(Self::PAWN)),
        }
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

/// The centipawns, either way, beyond which the class no longer changes.
const REACH: i32 = Class::BOUNDARIES[3] * 100 / Class::PAWN + 1;

/// A search asks at every node, with scores too erratic for a branch to be predicted.
static BY_CENTIPAWNS: [Class; 2 * REACH as usize + 1] = {
    let mut classes = [Class::Capablanca; _];
    let mut index = 0;
    while index < classes.len() {
        classes[index] = Class::from_units(((index as i32 - REACH) * Class::PAWN).div_euclid(100));
        index += 1;
    }
    classes
};

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
