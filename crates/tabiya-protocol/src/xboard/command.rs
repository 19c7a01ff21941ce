//! What a client says to an engine.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::time::Duration;

use tabiya_board::GameResult;

use super::{CENTISECOND, unbrace};
use crate::words::{OneLine, Words, duration};
use crate::{MoveText, ParseError};

const SECOND: Duration = Duration::from_secs(1);

/// A time control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    /// Moves in each period, or zero if one period lasts the game.
    pub moves: u32,
    /// Time for each period.
    pub base: Duration,
    /// Time added for each move.
    pub increment: Duration,
}

/// A message to an engine.
///
/// ```
/// use tabiya_protocol::xboard::Command;
///
/// let Command::Level(level) = "level 40 5 0".parse()? else { panic!() };
/// assert_eq!((level.moves, level.base.as_secs()), (40, 300));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// Chooses this protocol.
    Xboard,
    /// Asks for the engine's features.
    ProtocolVersion(u32),
    /// The client supports this feature.
    Accepted(String),
    /// The client does not support this feature.
    Rejected(String),
    /// Starts a game in which the engine plays Black.
    New,
    /// Chooses the rules, after `new`.
    Variant(String),
    /// Ends the program.
    Quit,
    /// Toggles random play.
    Random,
    /// The engine plays neither side.
    Force,
    /// The engine plays the side to move.
    Go,
    /// The engine plays the side that is not to move.
    PlayOther,
    /// Sets the time control.
    Level(Level),
    /// `st`: sets a fixed time for each move.
    MoveTime(Duration),
    /// `sd`: limits the depth.
    Depth(u32),
    /// `nps`: time is to be measured in nodes, at this rate.
    NodeRate(u64),
    /// Sets the engine's clock.
    Time(Duration),
    /// `otim`: sets the opponent's clock.
    OpponentTime(Duration),
    /// A move; coordinates and castling are also read without the keyword.
    UserMove(String),
    /// `?`: move now.
    MoveNow,
    /// Asks for `pong` with the same number once everything before it is done.
    Ping(i64),
    /// The opponent offers a draw.
    Draw,
    /// The game is over.
    Result {
        /// How it ended; none if it was left unfinished.
        result: Option<GameResult>,
        /// Why.
        comment: String,
    },
    /// Sets up a FEN.
    SetBoard(String),
    /// Asks for a move to suggest.
    Hint,
    /// `bk`: asks for the book's moves.
    Book,
    /// Takes back one move.
    Undo,
    /// Takes back a move of each side.
    Remove,
    /// `hard` or `easy`: think on the opponent's time, or do not.
    Ponder(bool),
    /// `post` or `nopost`: show thinking, or do not.
    Post(bool),
    /// Starts analysing.
    Analyze,
    /// Stops analysing.
    Exit,
    /// `.`: asks how the analysis is going.
    Status,
    /// Leaves a move, or `all`, out of the analysis.
    Exclude(String),
    /// Puts a move, or `all`, back in the analysis.
    Include(String),
    /// The opponent's name.
    Name(String),
    /// The engine's rating and the opponent's.
    Rating(u32, u32),
    /// The chess server's name, or `-`.
    Server(String),
    /// The opponent is a program.
    Computer,
    /// Megabytes for tables.
    Memory(u64),
    /// Threads for searching.
    Cores(u32),
    /// `egtpath`: where endgame tables are.
    TablePath {
        /// Their kind, such as `syzygy`.
        kind: String,
        /// Their folders.
        path: String,
    },
    /// Sets an option that the engine declared.
    Option {
        /// The option's name.
        name: String,
        /// Its new value; a button has none.
        value: Option<String>,
    },
}

impl Level {
    fn read(mut words: Words<'_>) -> Result<Self, ParseError> {
        let moves = words.small_amount("level")?;
        let base = words.value("level", "minutes or minutes:seconds", |word| {
            // The protocol reserves whatever follows the time for later periods.
            let time = word.split(|c: char| !c.is_ascii_digit() && !":.".contains(c)).next()?;
            let (minutes, seconds) = time.split_once(':').unwrap_or((time, "0"));
            Some(duration(minutes, 60 * SECOND)? + duration(seconds, SECOND)?)
        })?;
        Ok(Self { moves, base, increment: words.duration("level", SECOND)? })
    }
}

impl FromStr for Command {
    type Err = ParseError;

    fn from_str(line: &str) -> Result<Self, ParseError> {
        let mut words = Words::new(line);
        let word = |words: &mut Words<'_>, field, expected| {
            words.value(field, expected, |word| Some(word.to_owned()))
        };
        Ok(match words.next().ok_or(ParseError::Empty)? {
            "xboard" => Self::Xboard,
            "protover" => Self::ProtocolVersion(words.small_amount("protover")?),
            "accepted" => Self::Accepted(words.rest().into()),
            "rejected" => Self::Rejected(words.rest().into()),
            "new" => Self::New,
            "variant" => Self::Variant(word(&mut words, "variant", "a name")?),
            "quit" => Self::Quit,
            "random" => Self::Random,
            "force" => Self::Force,
            "go" => Self::Go,
            "playother" => Self::PlayOther,
            "level" => Self::Level(Level::read(words)?),
            "st" => Self::MoveTime(words.duration("st", SECOND)?),
            "sd" => Self::Depth(words.small_amount("sd")?),
            "nps" => Self::NodeRate(words.amount("nps")?),
            "time" => Self::Time(words.duration("time", CENTISECOND)?),
            "otim" => Self::OpponentTime(words.duration("otim", CENTISECOND)?),
            "usermove" => Self::UserMove(word(&mut words, "usermove", MoveText::EXPECTED)?),
            "?" => Self::MoveNow,
            "ping" => Self::Ping(words.integer("ping")?),
            "draw" => Self::Draw,
            "result" => {
                let read =
                    |word: &str| if word == "*" { Some(None) } else { word.parse().ok().map(Some) };
                let result = words.value("result", "1-0, 0-1, 1/2-1/2 or *", read)?;
                Self::Result { result, comment: unbrace(words.rest()) }
            }
            "setboard" => Self::SetBoard(words.rest().into()),
            "hint" => Self::Hint,
            "bk" => Self::Book,
            "undo" => Self::Undo,
            "remove" => Self::Remove,
            "hard" => Self::Ponder(true),
            "easy" => Self::Ponder(false),
            "post" => Self::Post(true),
            "nopost" => Self::Post(false),
            "analyze" => Self::Analyze,
            "exit" => Self::Exit,
            "." => Self::Status,
            "exclude" => Self::Exclude(word(&mut words, "exclude", "a move or \"all\"")?),
            "include" => Self::Include(word(&mut words, "include", "a move or \"all\"")?),
            "name" => Self::Name(words.rest().into()),
            "rating" => Self::Rating(words.small_amount("rating")?, words.small_amount("rating")?),
            "ics" => Self::Server(words.rest().into()),
            "computer" => Self::Computer,
            "memory" => Self::Memory(words.amount("memory")?),
            "cores" => Self::Cores(words.small_amount("cores")?),
            "egtpath" => Self::TablePath {
                kind: word(&mut words, "egtpath", "a kind")?,
                path: words.rest().into(),
            },
            "option" => {
                let text = words.rest();
                let (name, value) =
                    text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
                Self::Option { name: name.trim_end().into(), value: value.map(Into::into) }
            }
            bare if MoveText::read(bare).is_some() || matches!(bare, "O-O" | "O-O-O") => {
                Self::UserMove(bare.into())
            }
            other => return Err(ParseError::Unknown(other.into())),
        })
    }
}

impl Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: &Duration| time.as_millis() as f64 / 1000.0;
        match self {
            Self::Xboard => f.write_str("xboard"),
            Self::ProtocolVersion(version) => write!(f, "protover {version}"),
            Self::Accepted(feature) => write!(f, "accepted {}", OneLine(feature)),
            Self::Rejected(feature) => write!(f, "rejected {}", OneLine(feature)),
            Self::New => f.write_str("new"),
            Self::Variant(name) => write!(f, "variant {}", OneLine(name)),
            Self::Quit => f.write_str("quit"),
            Self::Random => f.write_str("random"),
            Self::Force => f.write_str("force"),
            Self::Go => f.write_str("go"),
            Self::PlayOther => f.write_str("playother"),
            Self::Level(Level { moves, base, increment }) => {
                write!(
                    f,
                    "level {moves} {}:{:02} {}",
                    base.as_secs() / 60,
                    base.as_secs() % 60,
                    seconds(increment)
                )
            }
            Self::MoveTime(time) => write!(f, "st {}", seconds(time)),
            Self::Depth(depth) => write!(f, "sd {depth}"),
            Self::NodeRate(rate) => write!(f, "nps {rate}"),
            Self::Time(time) => write!(f, "time {}", time.as_millis() / 10),
            Self::OpponentTime(time) => write!(f, "otim {}", time.as_millis() / 10),
            Self::UserMove(mv) => write!(f, "usermove {}", OneLine(mv)),
            Self::MoveNow => f.write_str("?"),
            Self::Ping(number) => write!(f, "ping {number}"),
            Self::Draw => f.write_str("draw"),
            Self::Result { result: Some(result), comment } => {
                write!(f, "result {result} {{{}}}", OneLine(comment))
            }
            Self::Result { result: None, comment } => {
                write!(f, "result * {{{}}}", OneLine(comment))
            }
            Self::SetBoard(fen) => write!(f, "setboard {}", OneLine(fen)),
            Self::Hint => f.write_str("hint"),
            Self::Book => f.write_str("bk"),
            Self::Undo => f.write_str("undo"),
            Self::Remove => f.write_str("remove"),
            Self::Ponder(on) => f.write_str(if *on { "hard" } else { "easy" }),
            Self::Post(on) => f.write_str(if *on { "post" } else { "nopost" }),
            Self::Analyze => f.write_str("analyze"),
            Self::Exit => f.write_str("exit"),
            Self::Status => f.write_str("."),
            Self::Exclude(mv) => write!(f, "exclude {}", OneLine(mv)),
            Self::Include(mv) => write!(f, "include {}", OneLine(mv)),
            Self::Name(name) => write!(f, "name {}", OneLine(name)),
            Self::Rating(own, opponent) => write!(f, "rating {own} {opponent}"),
            Self::Server(name) => write!(f, "ics {}", OneLine(name)),
            Self::Computer => f.write_str("computer"),
            Self::Memory(megabytes) => write!(f, "memory {megabytes}"),
            Self::Cores(cores) => write!(f, "cores {cores}"),
            Self::TablePath { kind, path } => {
                write!(f, "egtpath {} {}", OneLine(kind), OneLine(path))
            }
            Self::Option { name, value: Some(value) } => {
                write!(f, "option {}={}", OneLine(name), OneLine(value))
            }
            Self::Option { name, value: None } => write!(f, "option {}", OneLine(name)),
        }
    }
}
