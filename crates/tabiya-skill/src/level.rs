//! The ladder.

use std::fmt;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use tabiya_board::{MAX_MOVES, Position};

use Knowledge::{Basic, HandCrafted, Network};

/// The evaluation that a level searches with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Knowledge {
    /// The hand-crafted evaluation without its pawn-structure and king-safety terms.
    Basic,
    /// The whole hand-crafted evaluation.
    HandCrafted,
    /// The network.
    Network,
}

pub(crate) struct Parameters {
    name: &'static str,
    rating: u32,
    knowledge: Knowledge,
    nodes: u64,
    lines: usize,
    /// The loss, in centipawns, that makes a move e times less likely.
    pub(crate) temperature: u32,
    pub(crate) slip_percent: u32,
    /// The most centipawns that a slip loses.
    pub(crate) slip_limit: i32,
}

const fn row(
    name: &'static str,
    rating: u32,
    knowledge: Knowledge,
    (nodes, lines): (u64, usize),
    temperature: u32,
    (slip_percent, slip_limit): (u32, i32),
) -> Parameters {
    Parameters { name, rating, knowledge, nodes, lines, temperature, slip_percent, slip_limit }
}

const ALL: usize = MAX_MOVES;
const UNLIMITED: u64 = u64::MAX;

#[rustfmt::skip]
const LADDER: [Parameters; 16] = [
    //  name           rating  knowledge    nodes, lines  temp.  slips: %, cp
    row("Newcomer",       450, Basic,       (300, ALL),     145, (20, 900)),
    row("Beginner",       600, Basic,       (300, ALL),     112, (16, 700)),
    row("Learner",        800, Basic,       (300, ALL),      78, (12, 500)),
    row("Novice",         900, Basic,       (450, 22),       68, (10, 450)),
    row("Casual",        1050, HandCrafted, (600, 17),       62, (9, 400)),
    row("Improver",      1175, HandCrafted, (700, 13),       51, (8, 350)),
    row("Regular",       1350, HandCrafted, (900, 9),        37, (6, 300)),
    row("Club player",   1575, HandCrafted, (1_200, 6),      25, (4, 250)),
    row("Team player",   1675, HandCrafted, (1_400, 5),      19, (3, 200)),
    row("Team captain",  1725, HandCrafted, (1_750, 4),      15, (2, 180)),
    row("Contender",     1800, HandCrafted, (2_200, 3),      12, (2, 150)),
    row("Club champion", 1875, Network,     (2_600, 2),       8, (0, 0)),
    row("Specialist",    1950, Network,     (3_000, 1),       0, (0, 0)),
    row("Expert",        2025, Network,     (6_000, 1),       0, (0, 0)),
    row("Veteran",       2100, Network,     (12_000, 1),      0, (0, 0)),
    row("Full strength", 2150, Network,     (UNLIMITED, 1),   0, (0, 0)),
];

/// Levels up to this one may fail to mate a lone king.
const LAST_WITHOUT_TECHNIQUE: u8 = 2;
/// The nodes that the others take for it, at least.
const TECHNIQUE_NODES: u64 = 4_000;
/// The network has no terms for the drill, and must search its way through.
const NETWORK_TECHNIQUE_NODES: u64 = 40_000;

/// A step on the ladder from a beginner to full strength. It serialises as its number.
///
/// ```
/// use tabiya_skill::Level;
///
/// let level = Level::nearest(1_200);
/// assert_eq!(level.to_string(), "level 6 (Improver, about 1175)");
/// assert!(level.harder() > Some(level));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Level(u8);

impl Level {
    /// Level 1, which hangs pieces.
    pub const WEAKEST: Self = Self(1);
    /// The top level, which has no handicap.
    pub const FULL: Self = Self(LADDER.len() as u8);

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
        self.parameters().name
    }

    /// The rating that Tabiya's search has at this level, on the scale of Stockfish's `UCI_Elo`.
    /// That of [`FULL`](Self::FULL) is a lower bound, since it grows with the time given.
    pub fn rating(self) -> u32 {
        self.parameters().rating
    }

    /// The level below, if there is one.
    pub fn easier(self) -> Option<Self> {
        Self::new(self.number() - 1)
    }

    /// The level above, if there is one.
    pub fn harder(self) -> Option<Self> {
        Self::new(self.number() + 1)
    }

    /// The evaluation to search with, before [blending](Self::logistic_share).
    pub fn knowledge(self) -> Knowledge {
        self.parameters().knowledge
    }

    /// The share of the score, from 0 to 1, to take from the logistic evaluation.
    pub fn logistic_share(self) -> f32 {
        if self.knowledge() == Network { 0.0 } else { 0.25 }
    }

    /// Whether to play from a book in `position`, which weak levels do for a game's first four plies.
    pub fn uses_book(self, position: &Position) -> bool {
        self.knowledge() != Network && position.fullmove_number() <= 2
    }

    /// The nodes at which a search of `position` stops, once it has finished one ply.
    /// [`FULL`](Self::FULL) has no limit, so its caller must set one.
    pub fn nodes(self, position: &Position) -> Option<u64> {
        let least = match self.knowledge() {
            _ if !self.shows_technique(position) => 0,
            Network => NETWORK_TECHNIQUE_NODES,
            Basic | HandCrafted => TECHNIQUE_NODES,
        };
        Some(self.parameters().nodes.max(least)).filter(|&nodes| nodes != UNLIMITED)
    }

    /// How many of the best moves in `position` need an exact score.
    pub fn lines(self, position: &Position) -> usize {
        if self.shows_technique(position) { 1 } else { self.parameters().lines }
    }

    /// Whether this level plays `position` without lapses. Mating a lone king is a drill, which all
    /// but the weakest carry out so.
    pub fn shows_technique(self, position: &Position) -> bool {
        self.0 > LAST_WITHOUT_TECHNIQUE
            && !position.by_color(!position.side_to_move()).has_several()
    }

    pub(crate) fn parameters(self) -> &'static Parameters {
        &LADDER[usize::from(self.0) - 1]
    }
}

/// As in `level 3 (Learner, about 800)`.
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
