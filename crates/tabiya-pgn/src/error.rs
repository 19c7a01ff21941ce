//! What can go wrong in reading and writing PGN.

use std::io;

use tabiya_board::{FenError, GameResult, SanError};
use tabiya_files::FileKind;
use thiserror::Error;

use crate::InputError;
use crate::limits::{MAX_BYTES, MAX_MOVES, MAX_NESTING};

/// A game that could not be read.
///
/// ```
/// use tabiya_pgn::GameRecord;
///
/// let error = "1. e4 e5\n2. Ke3".parse::<GameRecord>().unwrap_err();
/// assert_eq!(error.to_string(), r#"game 1, line 2: at move 2., "Ke3" is not a legal move"#);
/// ```
#[derive(Debug, Error)]
#[error("game {game}, line {line}: {kind}")]
#[non_exhaustive]
pub struct ReadError {
    /// The game's number in its file, from 1. Bad games count too.
    pub game: u64,
    /// The line of the fault, from 1.
    pub line: u64,
    /// The cause.
    pub kind: ReadErrorKind,
}

impl ReadError {
    /// Whether the rest of the file is out of reach, and not only this game.
    pub fn is_fatal(&self) -> bool {
        matches!(
            self.kind,
            ReadErrorKind::Input(InputError::Io(_))
                | ReadErrorKind::NoGames
                | ReadErrorKind::WrongFile(_)
        )
    }
}

/// Why a game could not be read.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// The text itself could not be had.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The file holds text, but no game.
    #[error("this is not PGN: it has neither tags nor moves")]
    NoGames,
    /// The file holds no game, and is of another known kind.
    #[error("this is {0}, not PGN")]
    WrongFile(FileKind),
    /// A text that was parsed as one game holds another.
    #[error("a second game starts here; use a Reader for a text with several")]
    SeveralGames,
    /// A malformed tag pair.
    #[error("{0:?} is not a tag; write [Name \"value\"] on one line")]
    Tag(String),
    /// The game is not chess or Chess960.
    #[error("the variant {0:?} is not supported, only standard chess and Chess960")]
    Variant(String),
    /// The `FEN` tag holds no valid position.
    #[error("bad FEN tag: {0}")]
    Fen(FenError),
    /// Two `FEN` tags disagree.
    #[error("the game has two different FEN tags")]
    TwoStarts,
    /// A game without tags does not begin with the first move.
    #[error("these moves start at move {0}, with no FEN tag to give the position")]
    NoStart(String),
    /// A move is malformed, illegal or ambiguous.
    #[error("at move {number}, {cause}")]
    Move {
        /// The move's number, as `12.` or `12...`.
        number: String,
        /// What is wrong with it.
        cause: SanError,
    },
    /// A null move by a side that is in check.
    #[error("a null move is played in check")]
    NullMoveInCheck,
    /// Text that has no meaning among moves.
    #[error("{0:?} is out of place among the moves")]
    Unexpected(String),
    /// A `{` without its `}`.
    #[error("the comment that starts here has no closing brace")]
    UnclosedComment,
    /// A `(` without its `)`.
    #[error("the variation that starts here has no closing parenthesis")]
    UnclosedVariation,
    /// A variation with no move before it.
    #[error("a variation must follow the move that it replaces")]
    VariationWithoutMove,
    /// The `Result` tag and the end of the moves name different results.
    #[error("the Result tag says {tag}, but the moves end with {marker}")]
    TwoResults {
        /// The result in the tag.
        tag: GameResult,
        /// The result after the moves.
        marker: GameResult,
    },
    /// Past [`MAX_BYTES`].
    #[error("the game is longer than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLong,
    /// Past [`MAX_MOVES`].
    #[error("the game has more than the limit of {MAX_MOVES} moves and variations")]
    TooManyMoves,
    /// Past [`MAX_NESTING`].
    #[error("variations are nested deeper than the limit of {MAX_NESTING}")]
    TooDeep,
}

/// Why a game was not written. Apart from [`Io`](Self::Io), nothing of it has been.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The destination failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The `FEN` and `Variant` tags were changed to something other than the game's start.
    #[error("the FEN and Variant tags do not describe the position that the moves start from")]
    WrongStart,
    /// The first tag occurs again, which would read as the start of another game.
    #[error("the first tag, {0}, occurs twice")]
    RepeatedTag(String),
    /// There is nothing that a reader would take for a game.
    #[error("the game has neither tags nor moves")]
    Empty,
    /// The game is past one of the [`limits`](crate::limits).
    #[error("the game is too long or too deeply nested to be read back")]
    TooLarge,
}

/// A cause and its line, before the reader adds the game's number.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) line: u64,
    pub(crate) kind: ReadErrorKind,
}

impl Fault {
    // Boxed, so that the result of reading a token stays small.
    #[cold]
    #[expect(clippy::unnecessary_box_returns)]
    pub(crate) fn at(line: u64, kind: impl Into<ReadErrorKind>) -> Box<Self> {
        Box::new(Self { line, kind: kind.into() })
    }
}

/// The start of `text`, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
