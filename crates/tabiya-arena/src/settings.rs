//! The settings of a match.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use tabiya_board::CastlingMode;

use crate::schedule::Schedule;
use crate::text::printable;
use crate::{Adjudication, Format, MAX_PLAYERS, MatchError, Openings, Player, Sprt};

/// A head-to-head match, gauntlet or round robin. [`Match::run`] plays it.
///
/// ```
/// use std::sync::atomic::AtomicBool;
/// use tabiya_arena::{Match, MatchError, Player};
///
/// let player = |program| Player::with_settings(program, &["nodes=5000"], &["option.Hash=16"]);
/// let mut settings = Match::new(vec![player("./no-such-engine")?, player("./old")?]);
/// settings.games = 20;
/// // Every engine is started and set up before the first game.
/// let outcome = settings.run(&AtomicBool::new(false), |_event| {});
/// assert!(matches!(outcome, Err(MatchError::Engine { player, .. }) if player == "no-such-engine"));
/// # Ok::<(), tabiya_arena::PlayerError>(())
/// ```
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
    /// Whether to play on even if a player's executable, or a file that its settings name, has changed.
    pub allow_rebuilt: bool,
    /// The arguments that describe this match to the calling program. They are kept in `pgn`, where
    /// [`recorded_command`](crate::recorded_command) finds them.
    pub command: Vec<String>,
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
            command: Vec::new(),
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
            Err(MatchError::Concurrency(Self::MAX_CONCURRENCY))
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
