//! Arrows and circles drawn on a board.

use core::fmt::{self, Display};
use core::str::FromStr;

use crate::Square;

/// The four colours that PGN has for arrows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the variants' names say it all")]
pub enum ArrowColor {
    Green,
    Red,
    Yellow,
    Blue,
}

impl ArrowColor {
    const ALL: [Self; 4] = [Self::Green, Self::Red, Self::Yellow, Self::Blue];

    const fn letter(self) -> char {
        b"GRYB"[self as usize] as char
    }
}

/// An arrow between two squares, or a circle if they are the same. It displays and parses as in
/// PGN's `[%cal]` and `[%csl]` commands.
///
/// ```
/// use tabiya_board::{Arrow, ArrowColor, Square};
///
/// assert_eq!("Ge2e4".parse(), Ok(Arrow::new(ArrowColor::Green, Square::E2, Square::E4)));
/// assert_eq!(Arrow::circle(ArrowColor::Red, Square::F7).to_string(), "Rf7");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arrow {
    /// Its colour.
    pub color: ArrowColor,
    /// The square of its tail.
    pub from: Square,
    /// The square of its head.
    pub to: Square,
}

impl Arrow {
    /// An arrow from one square to another.
    pub const fn new(color: ArrowColor, from: Square, to: Square) -> Self {
        Self { color, from, to }
    }

    /// A circle round a square.
    pub const fn circle(color: ArrowColor, square: Square) -> Self {
        Self::new(color, square, square)
    }

    /// Whether it marks a single square.
    pub fn is_circle(self) -> bool {
        self.from == self.to
    }
}

impl Display for Arrow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.color.letter(), self.from)?;
        if self.is_circle() { Ok(()) } else { write!(f, "{}", self.to) }
    }
}

/// The text is not an [`Arrow`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an arrow is G, R, Y or B followed by one or two squares, such as Ge2e4")]
#[non_exhaustive]
pub struct ParseArrowError;

impl FromStr for Arrow {
    type Err = ParseArrowError;

    fn from_str(text: &str) -> Result<Self, ParseArrowError> {
        let read = || {
            let color =
                ArrowColor::ALL.into_iter().find(|color| text.starts_with(color.letter()))?;
            let (from, to) = text[1..].split_at_checked(2)?;
            let to = if to.is_empty() { from } else { to };
            Some(Self::new(color, from.parse().ok()?, to.parse().ok()?))
        };
        read().ok_or(ParseArrowError)
    }
}
