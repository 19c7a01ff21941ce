//! What is said about a move.

use std::fmt;
use std::ops::Deref;
use std::time::Duration;

use crate::commands::{self, Eval};
use crate::spelling::is_blank;

/// A numeric annotation glyph, written `$1`.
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

/// The words of a comment, with one space between each two.
///
/// Programs wrap comments anywhere, so line breaks and spacing are not part of one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Comment(String);

impl Comment {
    /// Appends the words of `text`, which may hold any characters.
    pub fn push(&mut self, text: &str) {
        for word in text.split(is_blank).filter(|word| !word.is_empty()) {
            if self.0.is_empty() {
                self.0.reserve(text.len());
            } else {
                self.0.push(' ');
            }
            self.0.push_str(word);
        }
    }

    /// The text, which is empty if there is no comment.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Comment {
    fn from(text: &str) -> Self {
        let mut comment = Self::default();
        comment.push(text);
        comment
    }
}

impl Deref for Comment {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Comment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The glyphs and comments that follow a move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notes {
    /// The glyphs, in order.
    pub nags: Vec<Nag>,
    /// The `[%eval]` command. By convention it scores the position after the move.
    pub eval: Option<Eval>,
    /// The `[%clk]` command: the mover's time left.
    pub clock: Option<Duration>,
    /// The rest of the comments, including any other commands.
    pub comment: Comment,
}

impl Notes {
    /// Takes in the inside of a `{}` comment. A repeated command stays text.
    pub(crate) fn absorb(&mut self, text: &str) {
        // The text between `copied` and `at` is prose that waits to be added.
        let (mut copied, mut at) = (0, 0);
        let mut has_prose = false;
        while let Some(&byte) = text.as_bytes().get(at) {
            let command = if byte == b'[' { self.take_command(&text[at..]) } else { None };
            let Some(length) = command else {
                has_prose |= byte != b' ';
                at += 1;
                continue;
            };
            if has_prose {
                self.comment.push(&text[copied..at]);
            }
            at += length;
            copied = at;
        }
        if has_prose {
            self.comment.push(&text[copied..]);
        }
    }

    /// Keeps the command that `text` starts with, if it is the first of its kind, and returns its
    /// length.
    #[inline(always)]
    fn take_command(&mut self, text: &str) -> Option<usize> {
        if self.eval.is_none()
            && let Some((eval, length)) = commands::eval(text)
        {
            self.eval = Some(eval);
            Some(length)
        } else {
            let (clock, length) = commands::clock(text).filter(|_| self.clock.is_none())?;
            self.clock = Some(clock);
            Some(length)
        }
    }
}
