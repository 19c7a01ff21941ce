//! What a learner has to tell.

use std::fmt;

use tabiya_board::Position;

use crate::entry::Entry;
use crate::error::Error;
use crate::file::Damage;

/// Something that a [`Learner`](crate::Learner) did or met. It displays as a line for the user.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// A search's result is in the file.
    #[non_exhaustive]
    Stored {
        /// Where it was searched.
        position: Box<Position>,
        /// What is now known of its best move.
        entry: Entry,
    },
    /// A game was backed up.
    #[non_exhaustive]
    BackedUp {
        /// The moves that learned from it.
        moves: usize,
        /// Whether a process that was killed had played it.
        was_interrupted: bool,
    },
    /// A game was not backed up, since nobody won it.
    Undecided,
    /// The file was compacted.
    #[non_exhaustive]
    Compacted {
        /// The records that were dropped to fit its size.
        dropped: usize,
    },
    /// A part of the file is unreadable.
    Damaged(Damage),
    /// The file could not be read or written. The same failure is told once in a row.
    Failed(Error),
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stored { position, entry } => {
                let Entry { mv, score, depth, .. } = *entry;
                write!(f, "stored {} {score} at depth {depth}", position.san(mv))
            }
            Self::BackedUp { moves, was_interrupted } => {
                let game = if *was_interrupted { "an interrupted game" } else { "the game" };
                write!(f, "learned from {game}: {moves} moves backed up")
            }
            Self::Undecided => {
                write!(f, "the game was not decisive, so it is not backed up")
            }
            Self::Compacted { dropped: 0 } => write!(f, "compacted the file"),
            Self::Compacted { dropped } => {
                write!(f, "compacted the file, and dropped {dropped} records to fit its size")
            }
            Self::Damaged(damage) => write!(f, "the file has {damage}; the rest was read"),
            Self::Failed(error) => write!(f, "failed: {error}"),
        }
    }
}
