//! What is kept of a finished game.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use tabiya_board::{Color, GameResult, Move, Position};
use tabiya_pgn::GameRecord;

use crate::tags;

/// Another program's game of fewer plies is taken for a result whose moves were left out.
const MIN_FOREIGN_PLIES: usize = 20;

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

    /// Its name in JSON.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::IllegalMove => "illegal_move",
        }
    }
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
    /// Whether the loser stopped working. One that was merely late has still answered.
    pub(crate) fn is_failure(self) -> bool {
        matches!(self, Self::Forfeit(kind) if kind != Forfeit::Time)
    }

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

    fn from_tag(tag: &str) -> Self {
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
    /// The key of the start position.
    pub(crate) start: u64,
    /// Tells the game from others without keeping it. Unknown if its moves are.
    pub(crate) identity: Option<u64>,
}

impl GameSummary {
    /// Sums up a game, or says why it cannot be rated. `place` numbers a game that is not ours.
    pub(crate) fn of(record: &GameRecord, place: u64) -> Result<Self, &'static str> {
        let (tag, line) = (|name| record.tags.get(name), &record.line);
        let number = tag(tags::SETTINGS).and(tag(tags::NUMBER)).and_then(|n| n.parse().ok());
        let scheduled = number.is_some();
        // PGN writes an unknown player as "?", but in our games that can only be a name.
        let is_name = |name: &&str| !name.is_empty() && (scheduled || *name != "?");
        let [Some(white), Some(black)] = tags::SIDES.map(|t| tag(t).map(str::trim).filter(is_name))
        else {
            return Err("a player has no name");
        };
        if white == black {
            return Err("both players have the same name");
        }
        let result = record.result().ok_or("it has no result")?;
        let has_moves = scheduled || line.plies().len() >= MIN_FOREIGN_PLIES;
        Ok(Self {
            number: number.unwrap_or(place),
            players: [white.to_owned(), black.to_owned()],
            result,
            termination: Termination::from_tag(tag("Termination").unwrap_or_default()),
            warnings: tags::WARNINGS.map(|t| tag(t).and_then(|n| n.parse().ok()).unwrap_or(0)),
            round: tag("Round").and_then(|round| round.split('.').next()?.parse().ok()),
            scheduled,
            start: line.start().key().0,
            identity: has_moves.then(|| identity(line.start(), line.moves(), result)),
        })
    }
}

/// A hash of a game's start, moves and result.
pub(crate) fn identity(
    start: &Position,
    moves: impl Iterator<Item = Move>,
    result: GameResult,
) -> u64 {
    let mut hasher = DefaultHasher::new();
    (start.key().0, result.winner().map(Color::index)).hash(&mut hasher);
    moves.for_each(|mv| mv.to_bits().hash(&mut hasher));
    hasher.finish()
}
