//! What is kept of a finished game.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use tabiya_board::{Game, GameResult, Move, Position};

/// How an engine lost a game other than by being outplayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Forfeit {
    /// Its move came too late.
    Time,
    /// Its process ended.
    Crash,
    /// It stopped answering.
    Hang,
    /// Its move was not legal.
    IllegalMove,
}

impl Forfeit {
    const ALL: [Self; 4] = [Self::Time, Self::Crash, Self::Hang, Self::IllegalMove];
}

impl fmt::Display for Forfeit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Time => "on time",
            Self::Crash => "by crash",
            Self::Hang => "by hang",
            Self::IllegalMove => "by illegal move",
        })
    }
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Termination {
    /// By the rules of chess.
    Normal,
    /// By [`Adjudication`](crate::Adjudication).
    Adjudicated,
    /// By the loser's fault.
    Forfeit(Forfeit),
}

impl Termination {
    /// The value of PGN's `Termination` tag, as other match runners spell it.
    pub(crate) fn tag(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Adjudicated => "adjudication",
            Self::Forfeit(Forfeit::Time) => "time forfeit",
            Self::Forfeit(Forfeit::Crash) => "abandoned",
            Self::Forfeit(Forfeit::Hang) => "stalled connection",
            Self::Forfeit(Forfeit::IllegalMove) => "illegal move",
        }
    }

    pub(crate) fn from_tag(tag: &str) -> Self {
        let mut unusual = Forfeit::ALL.map(Self::Forfeit).into_iter().chain([Self::Adjudicated]);
        unusual.find(|kind| kind.tag().eq_ignore_ascii_case(tag)).unwrap_or(Self::Normal)
    }
}

/// A finished game without its moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameSummary {
    /// Its place in the schedule, counted from 1. Games played side by side may finish out of order.
    pub number: u64,
    /// The names of White and Black.
    pub players: [String; 2],
    /// Who won.
    pub result: GameResult,
    /// Why it ended.
    pub termination: Termination,
    /// How many warnings White and Black drew.
    pub warnings: [u32; 2],
    pub(crate) round: Option<u64>,
    /// Whether we scheduled the game, so that its partner is known to share its round.
    pub(crate) scheduled: bool,
    pub(crate) identity: Identity,
}

/// Tells games apart without keeping them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Identity {
    pub(crate) start: u64,
    moves: u64,
}

impl Identity {
    pub(crate) fn new(start: &Position, moves: impl Iterator<Item = Move>) -> Self {
        let mut hasher = DefaultHasher::new();
        moves.for_each(|mv| mv.to_bits().hash(&mut hasher));
        Self { start: start.key().0, moves: hasher.finish() }
    }

    pub(crate) fn of(game: &Game) -> Self {
        Self::new(game.start(), game.moves().iter().copied())
    }
}
