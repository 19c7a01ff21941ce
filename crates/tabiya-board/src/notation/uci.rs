//! Moves as the UCI protocol writes them.

use alloc::string::String;
use core::fmt::Display;

use super::excerpt;
use crate::{CastlingMode, Move, MoveKind, Position, Role, Square};

/// Why a text is not a legal move in UCI notation. Each variant holds the start of the text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UciMoveError {
    /// The text is not two squares and an optional promotion letter.
    #[error("{0:?} is not a move such as e2e4 or e7e8q")]
    Malformed(String),
    /// The position has no such move.
    #[error("{0:?} is not a legal move")]
    Illegal(String),
}

impl Position {
    /// A move in UCI notation. Castling that standard chess lacks is written king onto rook in
    /// either mode, because the king's two squares could read as another move.
    ///
    /// ```
    /// use tabiya_board::{CastlingMode, Position};
    ///
    /// let position: Position = "4k3/8/8/8/8/8/8/4K2R w K".parse()?;
    /// let castle = position.parse_san("O-O")?;
    /// assert_eq!(position.uci(castle, CastlingMode::Standard).to_string(), "e1g1");
    /// assert_eq!(position.uci(castle, CastlingMode::Chess960).to_string(), "e1h1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn uci(&self, mv: Move, mode: CastlingMode) -> impl Display + use<> {
        use Square::{A1, A8, E1, E8, H1, H8};
        match (mv.kind(), mode, mv.from(), mv.to()) {
            (MoveKind::Castle, CastlingMode::Standard, E1 | E8, A1 | H1 | A8 | H8) => {
                Move::new(mv.from(), self.castling_targets(mv).0, MoveKind::Normal)
            }
            _ => mv,
        }
    }

    /// Reads a move in UCI notation, with castling in either spelling.
    ///
    /// ```
    /// use tabiya_board::{Position, Role};
    ///
    /// let position: Position = "4k3/P7/8/8/8/8/8/4K3 w".parse()?;
    /// assert_eq!(position.parse_uci("a7a8n")?.promotion(), Some(Role::Knight));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the text is malformed or the move is not legal.
    pub fn parse_uci(&self, text: &str) -> Result<Move, UciMoveError> {
        let (from, to, promotion) =
            parts(text.as_bytes()).ok_or_else(|| UciMoveError::Malformed(excerpt(text)))?;
        self.find_move(from, to, promotion).ok_or_else(|| UciMoveError::Illegal(excerpt(text)))
    }
}

fn parts(text: &[u8]) -> Option<(Square, Square, Option<Role>)> {
    let (&[from_file, from_rank, to_file, to_rank], rest) = text.split_first_chunk()?;
    let promotion = match *rest {
        [] => None,
        [letter] => Some(Role::from_letter(letter.into())?),
        _ => return None,
    };
    Some((
        Square::from_ascii(from_file, from_rank)?,
        Square::from_ascii(to_file, to_rank)?,
        promotion,
    ))
}
