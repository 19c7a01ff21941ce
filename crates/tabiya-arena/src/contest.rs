//! The settings of a match, and what it tells its caller.

use std::collections::HashSet;
use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use tabiya_board::CastlingMode;
use tabiya_protocol::ClientError;

use crate::schedule::Schedule;
use crate::text::printable;
use crate::{
    Adjudication, Format, GameSummary, JournalError, MAX_PLAYERS, Openings, Player, Sprt,
    Standings, Warning,
};

/// A head-to-head match, gauntlet or round robin. [`Match::run`] plays it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Match {
    /// At least two.
    pub players: Vec<Player>,
    /// Who meets whom.
    pub format: Format,
    /// Games for each pairing, an even number; 100 by default.
    pub games: u32,
    /// Where games start.
    pub openings: Openings,
    /// Whether to play Chess960 even if no opening needs it.
    pub chess960: bool,
    /// When games end early.
    pub adjudication: Adjudication,
    /// Games played at once. Each has its own process of every player.
    pub concurrency: NonZeroUsize,
    /// How far a move may overrun its time without losing; zero by default.
    pub time_margin: Duration,
    /// How long an engine may take over anything that no clock limits; a minute by default.
    pub patience: Duration,
    /// Ends a match of two players as soon as it is decided.
    pub sprt: Option<Sprt>,
    /// The file that games are appended to. Those that it already holds are not played again.
    pub pgn: Option<PathBuf>,
    /// Whether to resume from `pgn` even if a player's executable has changed.
    pub allow_rebuilt: bool,
}

/// News from a running match.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The settings are good and the PGN file has been read.
    #[non_exhaustive]
    Started {
        /// The number of games in the whole match.
        total: u64,
        /// The games that were in the file.
        standings: &'a Standings,
        /// Whether a half-written game was cut from the file's end.
        repaired: bool,
    },
    /// An engine refused a setting or commented on one. Each text is told once.
    #[non_exhaustive]
    Remark {
        /// The engine.
        player: &'a str,
        /// What it is about.
        text: &'a str,
    },
    /// A game is over and in the file.
    #[non_exhaustive]
    Finished {
        /// The game.
        game: &'a GameSummary,
        /// How it ended, in words.
        reason: &'a str,
        /// The first warning of each kind about each side.
        warnings: &'a [Warning],
        /// The totals, with this game.
        standings: &'a Standings,
    },
}

/// Why a match could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MatchError {
    /// Too few or too many players.
    #[error("a match takes 2 to {MAX_PLAYERS} engines, and a gauntlet at least one on each side")]
    Players,
    /// A name cannot stand in a PGN tag or a table.
    #[error(
        "{0:?} cannot be a name: it must be up to 200 printable characters, with no space at either end"
    )]
    BadName(String),
    /// Two players have one name.
    #[error("two engines are called {0:?}; tell them apart with name=")]
    SameName(String),
    /// A player would think for ever.
    #[error("{0} has no limit; give it a clock, a move time, nodes or a depth")]
    NoLimit(String),
    /// Games cannot be paired.
    #[error(
        "each opening is played with both colours, so the number of games must be even and above zero, not {0}"
    )]
    Games(u32),
    /// More games at once than [`Match::MAX_CONCURRENCY`].
    #[error("at most {} games can be played at once", Match::MAX_CONCURRENCY)]
    Concurrency,
    /// A test was asked of more than two players.
    #[error("an SPRT compares exactly two engines")]
    SprtPlayers,
    /// A program could not be started, or does not play the game.
    #[error("{player}: {cause}")]
    Engine {
        /// Its name.
        player: String,
        /// What went wrong.
        cause: ClientError,
    },
    /// The PGN file cannot be resumed or written.
    #[error("{}: {cause}", path.display())]
    Pgn {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: JournalError,
    },
    /// The system has no thread to spare.
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
}

impl Match {
    /// The most games played at once.
    pub const MAX_CONCURRENCY: usize = 1024;

    /// A round robin from the start position, one game at a time, with no file.
    pub fn new(players: Vec<Player>) -> Self {
        Self {
            players,
            format: Format::default(),
            games: 100,
            openings: Openings::default(),
            chess960: false,
            adjudication: Adjudication::default(),
            concurrency: NonZeroUsize::MIN,
            time_margin: Duration::ZERO,
            patience: Duration::from_mins(1),
            sprt: None,
            pgn: None,
            allow_rebuilt: false,
        }
    }

    /// Checks the settings, and returns the schedule that they describe.
    pub(crate) fn schedule(&self) -> Result<Schedule, MatchError> {
        let mut names = HashSet::new();
        for Player { name, limits, .. } in &self.players {
            if name.is_empty() || printable(name).trim() != name {
                return Err(MatchError::BadName(name.clone()));
            } else if !names.insert(name) {
                return Err(MatchError::SameName(name.clone()));
            } else if limits.is_empty() {
                return Err(MatchError::NoLimit(name.clone()));
            }
        }
        if self.games == 0 || self.games % 2 == 1 {
            Err(MatchError::Games(self.games))
        } else if self.concurrency.get() > Self::MAX_CONCURRENCY {
            Err(MatchError::Concurrency)
        } else if self.sprt.is_some() && self.players.len() != 2 {
            Err(MatchError::SprtPlayers)
        } else if self.players.len() > MAX_PLAYERS {
            Err(MatchError::Players)
        } else {
            Schedule::new(self.format, self.players.len()).ok_or(MatchError::Players)
        }
    }

    pub(crate) fn castling_mode(&self) -> CastlingMode {
        if self.chess960 { CastlingMode::Chess960 } else { CastlingMode::Standard }
    }
}
