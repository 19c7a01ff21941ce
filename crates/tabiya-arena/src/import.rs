//! Counting the results in any program's PGN.

use std::fmt;
use std::ops::RangeInclusive;

use tabiya_pgn::{ReadError, Reader, SkippedText};

use crate::{GameSummary, Standings};

/// A part of a PGN file that was not counted.
#[derive(Debug)]
#[non_exhaustive]
pub enum Skipped {
    /// Text that is in no game.
    Text(SkippedText),
    /// A game that could not be read.
    Bad(ReadError),
    /// A game that has no result, or not two named players.
    Unrated {
        /// Its place in the file, from 1.
        game: u64,
        /// The line that it starts on.
        line: u64,
        /// What it lacks.
        cause: &'static str,
    },
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Bad(error) => error.fmt(f),
            Self::Unrated { game, line, cause } => write!(f, "game {game}, line {line}: {cause}"),
        }
    }
}

impl Standings {
    /// Counts the games of any PGN file whose numbers are in `range`, and reports the ones that cannot
    /// be counted. Our games keep the numbers of their match; others are numbered in order from 1.
    ///
    /// Two games form a pair if they have the same start position and the players exchanged.
    pub fn add_pgn(
        &mut self,
        mut reader: Reader<'_>,
        range: &RangeInclusive<u64>,
        mut skipped: impl FnMut(Skipped),
    ) {
        while let Some(record) = reader.next_noting(|text| skipped(Skipped::Text(text.clone()))) {
            let (game, line) = (reader.game_number(), reader.game_line());
            let unrated = |cause| Skipped::Unrated { game, line, cause };
            match record
                .map_err(Skipped::Bad)
                .and_then(|r| GameSummary::of(&r, game).map_err(unrated))
            {
                Ok(summary) if range.contains(&summary.number) => self.add(&summary),
                Ok(_) => {}
                Err(reason) => skipped(reason),
            }
        }
        self.settle();
    }
}
