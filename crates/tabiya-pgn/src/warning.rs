//! What a reader reports about text that it did not take as written.

use std::fmt;

use tabiya_board::Color;

use crate::ReadErrorKind;

/// A fault in a game that was read all the same.
///
/// ```
/// use tabiya_pgn::Reader;
///
/// let mut reader = Reader::new("1. e4 (1. Ke2) e5 *".as_bytes());
/// let record = reader.next().unwrap()?;
/// assert_eq!(record.to_string().trim(), "1. e4 {(1. Ke2)} 1... e5 *");
/// assert_eq!(
///     reader.warnings()[0].to_string(),
///     r#"game 1, line 1: at move 1., "Ke2" is not a legal move; the variation is kept as a comment"#,
/// );
/// # Ok::<(), tabiya_pgn::ReadError>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Warning {
    /// The game's number in its file, from 1.
    pub game: u64,
    /// The line of the fault, from 1.
    pub line: u64,
    /// The fault.
    pub kind: WarningKind,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "game {}, line {}: {}", self.game, self.line, self.kind)
    }
}

/// A fault that does not cost the game.
#[derive(Debug)]
#[non_exhaustive]
pub enum WarningKind {
    /// A variation could not be read for this reason, and its text has become a comment.
    BadVariation(ReadErrorKind),
    /// A move is numbered as one side's, but it is the other's turn, and that side can play it.
    ChangedSides {
        /// The move as it is written.
        text: String,
        /// The side that it was given to.
        mover: Color,
    },
}

impl fmt::Display for WarningKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadVariation(cause) => write!(f, "{cause}; the variation is kept as a comment"),
            &Self::ChangedSides { ref text, mover } => write!(
                f,
                "{text:?} changed sides: it is numbered as {}'s move, but it is {mover}'s turn",
                !mover
            ),
        }
    }
}

/// Text that belongs to no game, such as a title.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SkippedText {
    /// Its first line, from 1.
    pub first_line: u64,
    /// Its last line.
    pub last_line: u64,
    /// How it starts.
    pub excerpt: String,
}

impl fmt::Display for SkippedText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first_line, last_line, excerpt } = self;
        if first_line == last_line {
            write!(f, "line {first_line}")?;
        } else {
            write!(f, "lines {first_line} to {last_line}")?;
        }
        write!(f, ": skipped text that is in no game: {excerpt:?}")
    }
}
