//! Move numbers, which say whose move follows.

use std::fmt;

use tabiya_board::{Color, Position};

/// The `12.` or `12...` before a move.
#[derive(Clone, Copy)]
pub(crate) struct MoveNumber {
    pub(crate) fullmove: i64,
    has_ellipsis: bool,
}

impl MoveNumber {
    /// The number of the move to be played in `position`.
    pub(crate) fn of(position: &Position) -> Self {
        let has_ellipsis = position.side_to_move() == Color::Black;
        Self { fullmove: position.fullmove_number().into(), has_ellipsis }
    }

    /// Reads the number that `text` starts with. An ellipsis may be typed as `. ...` or `…`.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
        let marks = &rest[..rest.find(|c| !matches!(c, '.' | '…' | ' '))?];
        let has_ellipsis = marks.matches('.').count() > 1 || marks.contains('…');
        Some(Self { fullmove: digits.parse::<u32>().ok()?.into(), has_ellipsis })
    }

    /// Whether this is exactly the number of the move in `position`.
    pub(crate) fn names(self, position: &Position) -> bool {
        let right = Self::of(position);
        (self.fullmove, self.has_ellipsis) == (right.fullmove, right.has_ellipsis)
    }

    /// Whether this can mean the side to move. People miscount, and give Black's move a single dot.
    pub(crate) fn fits_side(self, position: &Position) -> bool {
        match position.side_to_move() {
            Color::White => !self.has_ellipsis,
            Color::Black => self.has_ellipsis || self.fullmove == position.fullmove_number().into(),
        }
    }
}

impl fmt::Display for MoveNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.fullmove, if self.has_ellipsis { "..." } else { "." })
    }
}
