//! Why a match cannot start or go on.

use std::io;
use std::path::PathBuf;

use tabiya_pgn::WriteError;
use tabiya_protocol::ClientError;

use crate::MAX_PLAYERS;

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
    /// More games at once than this limit.
    #[error("at most {0} games can be played at once")]
    Concurrency(usize),
    /// A test was asked of more than two players.
    #[error("an SPRT compares exactly two engines")]
    SprtPlayers,
    /// Tuning was asked of several players, or together with a test.
    #[error("SPSA takes exactly one engine, which plays itself, and no SPRT")]
    SpsaPlayers,
    /// A player's program or another of its files changed, so a restart would bring in another engine.
    #[error("{player}: {} has changed during the match; restore it, or allow rebuilt engines", path.display())]
    Replaced {
        /// Its name.
        player: String,
        /// The file.
        path: PathBuf,
    },
    /// A program could not be started, does not play the game, or did not take an option.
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

/// Why a match's PGN file cannot be used. A refused file is left untouched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JournalError {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A game could not be written.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// It is a pipe, a device or a folder.
    #[error("it is not a regular file")]
    NotAFile,
    /// Another match has it open.
    #[error("another match is writing to it")]
    Busy,
    /// It holds something other than the games of a match.
    #[error("line {0} does not start a game of this match; choose another file")]
    Foreign(u64),
    /// A game before the last is damaged or repeated.
    #[error("the game at line {line} {cause}; delete it to have it played again")]
    Damaged {
        /// Where it starts.
        line: u64,
        /// What is wrong.
        cause: String,
    },
    /// Its games were played under other settings, which the text names.
    #[error("its games were played with other {0}; repeat those or choose another file")]
    OtherSettings(String),
    /// Its games were played with another version of the program or file that the text names.
    #[error(
        "{0} has changed since its games were played; choose another file, or allow rebuilt engines"
    )]
    Rebuilt(String),
    /// A later release wrote it.
    #[error("its settings are of version {0}, which only a later release reads")]
    Version(String),
    /// It does not record a command.
    #[error("it does not record its match's command; repeat that command to resume")]
    NoCommand,
}
