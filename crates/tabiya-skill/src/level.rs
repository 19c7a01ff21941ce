//! The 16 levels.

use std::fmt;
use std::ops::RangeInclusive;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use tabiya_board::{Move, Position};
use tabiya_eval::Score;

use crate::{Choice, Skill, SkillStyle};

pub(crate) const LADDER: [(&str, u32); 16] = [
    ("Newcomer", 450),
    ("Beginner", 600),
    ("Learner", 750),
    ("Novice", 900),
    ("Casual", 1050),
    ("Improver", 1200),
    ("Regular", 1350),
    ("Club player", 1500),
    ("Team player", 1650),
    ("Team captain", 1800),
    ("Contender", 1950),
    ("Club champion", 2100),
    ("Specialist", 2250),
    ("Expert", 2400),
    ("Veteran", 2600),
    ("Full strength", 2800),
];

/// A step on the ladder from a beginner to full strength. It serialises as its number.
///
/// ```
/// use tabiya_skill::Level;
///
/// let level = Level::nearest(1_200);
/// assert_eq!(level.to_string(), "level 6 (Improver, about 1200)");
/// assert!(level.harder() > Some(level));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Level(u8);

impl Level {
    /// Level 1, which hangs pieces.
    pub const WEAKEST: Self = Self(1);
    /// The top level, which has no handicap.
    pub const FULL: Self = Self(LADDER.len() as u8);
    /// The ratings from the weakest level to the last with a handicap.
    pub const RATINGS: RangeInclusive<u32> = LADDER[0].1..=LADDER[LADDER.len() - 2].1;

    /// The level with this number, counted from 1.
    pub fn new(number: u32) -> Option<Self> {
        (1..=Self::FULL.number()).contains(&number).then_some(Self(number as u8))
    }

    /// Every level, weakest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (Self::WEAKEST.0..=Self::FULL.0).map(Self)
    }

    /// The level whose rating is nearest to `rating`.
    pub fn nearest(rating: u32) -> Self {
        Self::all().min_by_key(|level| level.rating().abs_diff(rating)).unwrap_or(Self::FULL)
    }

    /// The level's number, counted from 1.
    pub fn number(self) -> u32 {
        self.0.into()
    }

    /// A name for menus.
    pub fn name(self) -> &'static str {
        LADDER[usize::from(self.0) - 1].0
    }

    /// The Lichess rapid rating of the people who lose as much a move as this level does.
    /// That of [`FULL`](Self::FULL) is a lower bound, since it grows with the time given.
    pub fn rating(self) -> u32 {
        LADDER[usize::from(self.0) - 1].1
    }

    /// The level below, if there is one.
    pub fn easier(self) -> Option<Self> {
        Self::new(self.number() - 1)
    }

    /// The level above, if there is one.
    pub fn harder(self) -> Option<Self> {
        Self::new(self.number() + 1)
    }

    /// How this level plays in `style`. [`FULL`](Self::FULL) has no handicap.
    pub fn skill(self, style: SkillStyle) -> Option<Skill> {
        (self != Self::FULL).then(|| Skill::new(style, self.rating()))
    }

    /// [`Skill::nodes`] in the engine's style. [`FULL`](Self::FULL) has no limit, so its caller must set one.
    pub fn nodes(self, position: &Position) -> Option<u64> {
        Some(self.skill(SkillStyle::Engine)?.nodes(position))
    }

    /// [`Skill::lines`] in the engine's style.
    pub fn lines(self, position: &Position) -> usize {
        self.skill(SkillStyle::Engine).map_or(1, |skill| skill.lines(position))
    }

    /// See [`Skill::shows_technique`].
    pub fn shows_technique(self, position: &Position) -> bool {
        Skill::new(SkillStyle::Engine, self.rating()).shows_technique(position)
    }

    /// [`Skill::choose`] in the engine's style, which needs nothing but a search.
    pub fn choose(
        self,
        position: &Position,
        lines: impl IntoIterator<Item = (Move, Score)>,
        seed: u64,
    ) -> Option<Choice> {
        let lines = lines.into_iter().filter(|&(mv, _)| position.is_legal(mv));
        match self.skill(SkillStyle::Engine) {
            Some(skill) => skill.choose(position, lines, &[], seed),
            None => lines.min_by_key(|&(_, score)| -score).map(Choice::best),
        }
    }
}

/// As in `level 3 (Learner, about 750)`.
impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let roughly = if *self == Self::FULL { "over" } else { "about" };
        write!(f, "level {} ({}, {roughly} {})", self.0, self.name(), self.rating())
    }
}

impl<'de> Deserialize<'de> for Level {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = u8::deserialize(deserializer)?;
        Self::new(number.into()).ok_or_else(|| {
            D::Error::custom(format_args!("level {number} is not from 1 to {}", Self::FULL.0))
        })
    }
}
