//! Moves as a protocol spells them.

use std::fmt::{self, Display};
use std::str::FromStr;

use tabiya_board::{CastlingMode, Move, Position, UciMoveError};

use crate::ParseError;

/// A move in coordinates, such as `e2e4` or `e7e8q`, that has not been checked against a position.
///
/// ```
/// use tabiya_board::Position;
/// use tabiya_protocol::MoveText;
///
/// let (text, start): (MoveText, _) = ("g1f3".parse()?, Position::start());
/// assert_eq!(start.san(text.to_move(&start)?).to_string(), "Nf3");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MoveText {
    /// ASCII; the last byte is zero unless the move promotes.
    bytes: [u8; 5],
}

impl MoveText {
    /// Spells a legal move of `position`.
    pub fn new(position: &Position, mv: Move, mode: CastlingMode) -> Self {
        use std::io::Write;
        let mut bytes = [0; 5];
        let written = write!(&mut bytes[..], "{}", position.uci(mv, mode));
        debug_assert!(written.is_ok(), "a move has at most five letters");
        Self { bytes }
    }

    /// Spells the moves of a line that starts at `position`, as far as they are legal.
    pub fn line(position: &Position, moves: &[Move], mode: CastlingMode) -> Vec<Self> {
        let mut position = *position;
        let spell = |&mv| {
            let next = position.play(mv).ok()?;
            Some(Self::new(&std::mem::replace(&mut position, next), mv, mode))
        };
        moves.iter().map_while(spell).collect()
    }

    /// The move that this text names in `position`. Castling may be spelled either way.
    ///
    /// # Errors
    /// When there is no such legal move.
    pub fn to_move(self, position: &Position) -> Result<Move, UciMoveError> {
        position.parse_uci(self.as_str())
    }

    /// The text, in lower case.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap_or_default().trim_end_matches('\0')
    }

    pub(crate) fn read(word: &str) -> Option<Self> {
        let mut bytes = [0; 5];
        bytes.get_mut(..word.len())?.copy_from_slice(word.as_bytes());
        bytes.make_ascii_lowercase();
        let squares = matches!(bytes, [b'a'..=b'h', b'1'..=b'8', b'a'..=b'h', b'1'..=b'8', _]);
        (squares && (word.len() == 4 || b"nbrq".contains(&bytes[4]))).then_some(Self { bytes })
    }

    pub(crate) const EXPECTED: &'static str = "a move such as e2e4";
}

impl FromStr for MoveText {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::read(text)
            .ok_or_else(|| ParseError::expected("move", "coordinates such as e2e4", Some(text)))
    }
}

impl Display for MoveText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for MoveText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
