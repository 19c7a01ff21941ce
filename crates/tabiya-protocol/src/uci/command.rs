//! What a client says to an engine.

use std::fmt::{self, Display};
use std::str::FromStr;

use tabiya_board::{CastlingMode, FenError, Game, Position};

use super::Go;
use crate::option::boolean;
use crate::words::{OneLine, Words, write_field, write_list};
use crate::{MoveText, ParseError};

/// A message to an engine.
///
/// ```
/// use tabiya_protocol::uci::Command;
///
/// let Command::SetOption { name, value } = "setoption name Move Overhead value 100".parse()? else { panic!() };
/// assert_eq!((name.as_str(), value.as_deref()), ("Move Overhead", Some("100")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// Asks for the engine's name and options.
    Uci,
    /// Switches extra `info string` lines on or off.
    Debug(bool),
    /// Asks for `readyok` once everything before it is done.
    IsReady,
    /// Sets an option.
    SetOption {
        /// The option's name.
        name: String,
        /// Its new value; a button has none.
        value: Option<String>,
    },
    /// Registers a commercial engine; holds the rest of the line.
    Register(String),
    /// The next position belongs to another game.
    NewGame,
    /// Sets the game to search.
    Position(PositionText),
    /// Starts a search.
    Go(Go),
    /// Ends the search.
    Stop,
    /// The opponent played the expected move, so pondering becomes a timed search.
    PonderHit,
    /// Ends the program.
    Quit,
}

/// A game as the `position` command spells it, not yet checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PositionText {
    /// Where the game starts, if not at the usual position.
    pub fen: Option<String>,
    /// The moves since.
    pub moves: Vec<MoveText>,
}

/// Why a `position` command names no game.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// The starting position is refused.
    #[error(transparent)]
    Fen(#[from] FenError),
    /// One of the moves cannot be played.
    #[error("move {number} of the list, {text}, is illegal in {fen}")]
    IllegalMove {
        /// Its place in the list, from 1.
        number: usize,
        /// The move.
        text: MoveText,
        /// The position before it.
        fen: String,
    },
}

impl PositionText {
    /// Spells a game. Chess960 starts from a Shredder-FEN, which more engines read than X-FEN.
    pub fn new(game: &Game, mode: CastlingMode) -> Self {
        let positions = game.positions();
        let fen = match mode {
            CastlingMode::Chess960 => Some(positions[0].shredder_fen().to_string()),
            CastlingMode::Standard => {
                (positions[0] != Position::start()).then(|| positions[0].to_string())
            }
        };
        let moves = positions
            .iter()
            .zip(game.moves())
            .map(|(position, &mv)| MoveText::new(position, mv, mode));
        Self { fen, moves: moves.collect() }
    }

    /// Replays the game, repairing the FEN as [`Position::from_fen`] does.
    ///
    /// # Errors
    /// When the FEN is refused or a move is illegal.
    pub fn to_game(&self, mode: CastlingMode) -> Result<Game, PositionError> {
        let start =
            self.fen.as_ref().map_or(Ok(Position::start()), |fen| Position::from_fen(fen, mode))?;
        let mut game = Game::from(start);
        for (index, &text) in self.moves.iter().enumerate() {
            if game.play_uci(text.as_str()).is_err() {
                return Err(PositionError::IllegalMove {
                    number: index + 1,
                    text,
                    fen: game.position().to_string(),
                });
            }
        }
        Ok(game)
    }

    fn read(mut words: Words<'_>) -> Result<Self, ParseError> {
        let fen = match words.next() {
            Some("startpos") => None,
            Some("fen") => Some(words.until(&["moves"]).to_owned()),
            other => {
                return Err(ParseError::expected("position", "\"startpos\" or \"fen\"", other));
            }
        };
        if !words.eat("moves") && words.peek().is_some() {
            return Err(ParseError::expected(
                "position",
                "\"moves\" before its moves",
                words.peek(),
            ));
        }
        let read = |word| {
            MoveText::read(word)
                .ok_or_else(|| ParseError::expected("moves", MoveText::EXPECTED, Some(word)))
        };
        Ok(Self { fen, moves: words.map(read).collect::<Result<_, _>>()? })
    }
}

impl FromStr for Command {
    type Err = ParseError;

    fn from_str(line: &str) -> Result<Self, ParseError> {
        let mut words = Words::new(line);
        Ok(match words.next().ok_or(ParseError::Empty)? {
            "uci" => Self::Uci,
            "debug" => Self::Debug(words.value("debug", "on or off", boolean)?),
            "isready" => Self::IsReady,
            "setoption" => {
                let name = if words.eat("name") { words.until(&["value"]) } else { "" };
                if name.is_empty() {
                    return Err(ParseError::Missing {
                        field: "setoption",
                        expected: "\"name\" and an option's name",
                    });
                }
                Self::SetOption {
                    name: name.into(),
                    value: words.eat("value").then(|| words.rest().into()),
                }
            }
            "register" => Self::Register(words.rest().into()),
            "ucinewgame" => Self::NewGame,
            "position" => Self::Position(PositionText::read(words)?),
            "go" => Self::Go(Go::read(words)?),
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "quit" => Self::Quit,
            other => return Err(ParseError::Unknown(other.into())),
        })
    }
}

impl Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Uci => f.write_str("uci"),
            Self::Debug(on) => f.write_str(if *on { "debug on" } else { "debug off" }),
            Self::IsReady => f.write_str("isready"),
            Self::SetOption { name, value } => {
                write!(f, "setoption name {}", OneLine(name))?;
                write_field(f, "value", value.as_deref().map(OneLine))
            }
            Self::Register(text) => write!(f, "register {}", OneLine(text)),
            Self::NewGame => f.write_str("ucinewgame"),
            Self::Position(PositionText { fen, moves }) => {
                match fen {
                    Some(fen) => write!(f, "position fen {}", OneLine(fen))?,
                    None => f.write_str("position startpos")?,
                }
                write_list(f, "moves", moves)
            }
            Self::Go(go) => go.fmt(f),
            Self::Stop => f.write_str("stop"),
            Self::PonderHit => f.write_str("ponderhit"),
            Self::Quit => f.write_str("quit"),
        }
    }
}
