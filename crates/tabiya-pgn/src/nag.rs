//! Numeric annotation glyphs.

use std::fmt;

/// A numeric annotation glyph (NAG), written `$1`.
///
/// ```
/// use tabiya_pgn::{GameRecord, Nag};
///
/// let record: GameRecord = "1. g4?! $17".parse()?;
/// assert_eq!(record.line.plies()[0].notes().nags, [Nag::DUBIOUS, Nag::BLACK_BETTER]);
/// # Ok::<(), tabiya_pgn::ReadError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Nag(pub u8);

impl Nag {
    /// `!`
    pub const GOOD: Self = Self(1);
    /// `?`
    pub const MISTAKE: Self = Self(2);
    /// `!!`
    pub const BRILLIANT: Self = Self(3);
    /// `??`
    pub const BLUNDER: Self = Self(4);
    /// `!?`
    pub const INTERESTING: Self = Self(5);
    /// `?!`
    pub const DUBIOUS: Self = Self(6);
    /// `□`
    pub const FORCED: Self = Self(7);
    /// `=`
    pub const EQUAL: Self = Self(10);
    /// `∞`
    pub const UNCLEAR: Self = Self(13);
    /// `+=`
    pub const WHITE_SLIGHTLY_BETTER: Self = Self(14);
    /// `=+`
    pub const BLACK_SLIGHTLY_BETTER: Self = Self(15);
    /// `±`
    pub const WHITE_BETTER: Self = Self(16);
    /// `∓`
    pub const BLACK_BETTER: Self = Self(17);
    /// `+-`
    pub const WHITE_WINNING: Self = Self(18);
    /// `-+`
    pub const BLACK_WINNING: Self = Self(19);
    /// `N`
    pub const NOVELTY: Self = Self(146);

    /// Whether this is one of the six glyphs that grade a move.
    pub const fn grades_move(self) -> bool {
        matches!(self.0, 1..=6)
    }
}

impl fmt::Display for Nag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${}", self.0)
    }
}
