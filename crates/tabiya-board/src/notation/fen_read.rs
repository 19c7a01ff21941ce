//! Reading FEN, X-FEN and Shredder-FEN.

use alloc::string::String;
use core::fmt::{self, Display};
use core::str::FromStr;

use super::excerpt;
use crate::{
    Bitboard, CastlingMode, CastlingSide, Color, File, Piece, Position, Rank, Role, Setup,
    SetupError, Square,
};

/// One of the six fields of a FEN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants' names say it all")]
pub enum FenField {
    Placement,
    SideToMove,
    Castling,
    EnPassant,
    HalfmoveClock,
    FullmoveNumber,
}

impl FenField {
    fn expected(self) -> &'static str {
        match self {
            Self::Placement => "a piece letter or a digit from 1 to 8",
            Self::SideToMove => "w or b",
            Self::Castling => "- or letters from KQkq, A-H and a-h",
            Self::EnPassant => "- or a square",
            Self::HalfmoveClock => "a whole number from 0 to 65535",
            Self::FullmoveNumber => "a whole number from 1 to 65535",
        }
    }

    fn malformed(self, text: &str) -> FenError {
        FenError::Malformed { field: self, text: excerpt(text) }
    }
}

impl Display for FenField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Placement => "piece placement",
            Self::SideToMove => "side to move",
            Self::Castling => "castling rights",
            Self::EnPassant => "en-passant square",
            Self::HalfmoveClock => "halfmove clock",
            Self::FullmoveNumber => "fullmove number",
        })
    }
}

/// Why a text is not a FEN. Each message starts with the field at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// The text ends before this field.
    #[error("{0}: the field is missing")]
    Missing(FenField),
    /// A field holds something that does not belong there.
    #[error("{field}: expected {}, found {text:?}", field.expected())]
    Malformed {
        /// The field.
        field: FenField,
        /// The start of what was found.
        text: String,
    },
    /// The board has this number of ranks, not eight.
    #[error("piece placement: expected 8 ranks, found {0}")]
    RankCount(usize),
    /// A rank has this number of squares, not eight.
    #[error("piece placement: expected 8 squares on rank {0}, found {1}")]
    RankLength(Rank, usize),
    /// In strict reading, this castling letter repeats a right or does not fit the board.
    #[error("castling rights: {0:?} is repeated, or its king or rook is not in place")]
    CastlingRight(char),
    /// This text follows the last field.
    #[error("fullmove number: expected nothing after it, found {0:?}")]
    Trailing(String),
    /// The fields are well formed, but describe no valid position.
    #[error("{field}: {0}", field = self.field())]
    Invalid(SetupError),
}

impl FenError {
    /// The field at fault.
    pub fn field(&self) -> FenField {
        match self {
            Self::Missing(field) | Self::Malformed { field, .. } => *field,
            Self::CastlingRight(_) | Self::Invalid(SetupError::Castling(_)) => FenField::Castling,
            Self::Invalid(SetupError::EnPassant(_)) => FenField::EnPassant,
            Self::Invalid(SetupError::OpponentInCheck(_)) => FenField::SideToMove,
            Self::RankCount(_) | Self::RankLength(..) | Self::Invalid(_) => FenField::Placement,
            Self::Trailing(_) => FenField::FullmoveNumber,
        }
    }
}

impl Position {
    /// Reads FEN, X-FEN or Shredder-FEN, and repairs what GUIs and web pages leave behind: missing
    /// fields after the side to move, castling rights and en-passant squares that do not fit the
    /// board, counters out of range, stray white space and typographic dashes.
    ///
    /// `mode` says what `KQkq` mean. A castling field with file letters is always read as Chess960.
    ///
    /// ```
    /// use tabiya_board::{CastlingMode, Position};
    ///
    /// let position = Position::from_fen("r3k3/8/8/8/8/8/8/4K2R w KQkq", CastlingMode::Standard)?;
    /// assert_eq!(position.to_string(), "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1");
    /// # Ok::<(), tabiya_board::FenError>(())
    /// ```
    ///
    /// # Errors
    /// If a field is malformed or the position is not valid.
    pub fn from_fen(fen: &str, mode: CastlingMode) -> Result<Self, FenError> {
        let is_gap = |c: char| c.is_whitespace() || c == '\u{feff}';
        Reader { mode, repairs: true }.read(fen.split(is_gap).filter(|field| !field.is_empty()))
    }

    /// Reads six fields, separated by single spaces, and repairs nothing. An en-passant square
    /// needs a pawn that has just passed it, but no pawn that can capture.
    ///
    /// ```
    /// use tabiya_board::{CastlingMode, Position};
    ///
    /// let fen = "4k3/8/8/8/8/8/8/4K3 w K - 0 1"; // No rook can castle.
    /// assert!(Position::from_fen_strict(fen, CastlingMode::Standard).is_err());
    /// ```
    ///
    /// # Errors
    /// As [`from_fen`](Self::from_fen), and for everything that it repairs.
    pub fn from_fen_strict(fen: &str, mode: CastlingMode) -> Result<Self, FenError> {
        Reader { mode, repairs: false }.read(fen.split(' '))
    }
}

/// Reads as [`Position::from_fen`] does with [`CastlingMode::Standard`]. To keep the rights of a
/// Chess960 position written as `KQkq`, call that function with the other mode.
impl FromStr for Position {
    type Err = FenError;

    fn from_str(fen: &str) -> Result<Self, FenError> {
        Self::from_fen(fen, CastlingMode::Standard)
    }
}

#[derive(Clone, Copy)]
struct Reader {
    mode: CastlingMode,
    repairs: bool,
}

impl Reader {
    fn read<'a>(self, mut fields: impl Iterator<Item = &'a str>) -> Result<Position, FenError> {
        let mut next = |field, default: Option<&'a str>| {
            fields.next().or(default.filter(|_| self.repairs)).ok_or(FenError::Missing(field))
        };
        let mut setup = Setup::empty();
        setup.board = placement(next(FenField::Placement, None)?)?;
        setup.side_to_move = match next(FenField::SideToMove, None)? {
            "w" => Color::White,
            "b" => Color::Black,
            other => return Err(FenField::SideToMove.malformed(other)),
        };
        setup.castling_rooks = self.castling(next(FenField::Castling, Some("-"))?, &setup)?;
        setup.en_passant = self.en_passant(next(FenField::EnPassant, Some("-"))?, &setup)?;
        setup.halfmove_clock =
            self.counter(FenField::HalfmoveClock, next(FenField::HalfmoveClock, Some("0"))?, 0)?;
        setup.fullmove_number =
            self.counter(FenField::FullmoveNumber, next(FenField::FullmoveNumber, Some("1"))?, 1)?;
        match fields.next() {
            Some(extra) => Err(FenError::Trailing(excerpt(extra))),
            None => Position::try_from(setup).map_err(FenError::Invalid),
        }
    }

    fn is_dash(self, text: &str) -> bool {
        let is_typographic = |c| matches!(c, '\u{2010}'..='\u{2015}' | '\u{2212}');
        text == "-" || self.repairs && text.strip_prefix(is_typographic) == Some("")
    }

    fn castling(self, text: &str, setup: &Setup) -> Result<Bitboard, FenError> {
        let mut rooks = Bitboard::EMPTY;
        if self.is_dash(text) {
            return Ok(rooks);
        }
        let is_file = |letter: char| File::from_letter(letter.to_ascii_lowercase()).is_some();
        if text.is_empty() || !text.chars().all(|c| is_file(c) || "KQkq".contains(c)) {
            return Err(FenField::Castling.malformed(text));
        }
        let mode = if text.contains(is_file) { CastlingMode::Chess960 } else { self.mode };
        for letter in text.chars() {
            match castling_rook(letter, mode, setup) {
                Some((rook, wing)) if (rooks & wing).is_empty() => rooks |= rook.into(),
                _ if self.repairs => {}
                _ => return Err(FenError::CastlingRight(letter)),
            }
        }
        Ok(rooks)
    }

    fn en_passant(self, text: &str, setup: &Setup) -> Result<Option<Square>, FenError> {
        if self.is_dash(text) {
            return Ok(None);
        }
        let square = text.parse().map_err(|_| FenField::EnPassant.malformed(text))?;
        Ok((!self.repairs || setup.allows_en_passant(square)).then_some(square))
    }

    fn counter(self, field: FenField, text: &str, least: u16) -> Result<u32, FenError> {
        let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        match text.parse::<u16>() {
            Ok(count) if is_number && (self.repairs || count >= least) => Ok(count.into()),
            Err(_) if is_number && self.repairs => Ok(u16::MAX.into()),
            _ => Err(field.malformed(text)),
        }
    }
}

fn placement(text: &str) -> Result<[Option<Piece>; 64], FenError> {
    let ranks = text.split('/').count();
    if ranks != 8 {
        return Err(FenError::RankCount(ranks));
    }
    let mut board = [None; 64];
    for (rank, row) in Rank::ALL.into_iter().rev().zip(text.split('/')) {
        let mut squares = 0;
        for letter in row.chars() {
            if let Some(gap @ 1..=8) = letter.to_digit(10) {
                squares += gap as usize;
                continue;
            }
            let piece = Piece::from_letter(letter)
                .ok_or_else(|| FenField::Placement.malformed(letter.encode_utf8(&mut [0; 4])))?;
            if let Some(file) = File::from_index(squares) {
                board[Square::new(file, rank).index()] = Some(piece);
            }
            squares += 1;
        }
        if squares != 8 {
            return Err(FenError::RankLength(rank, squares));
        }
    }
    Ok(board)
}

/// The rook that a castling letter names, with its wing, if it and its king are in place.
fn castling_rook(letter: char, mode: CastlingMode, setup: &Setup) -> Option<(Square, Bitboard)> {
    let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
    let king = setup.at_home(color, Role::King).first()?;
    let rooks = setup.at_home(color, Role::Rook);
    let on_file = |file: File| (rooks & file.into()).first();
    let in_corner = |side: CastlingSide| on_file(side.corner()).filter(|_| king.file() == File::E);
    let rook = match (letter.to_ascii_lowercase(), mode) {
        ('k', CastlingMode::Standard) => in_corner(CastlingSide::King),
        ('q', CastlingMode::Standard) => in_corner(CastlingSide::Queen),
        ('k', CastlingMode::Chess960) => (rooks & CastlingSide::King.wing(king)).last(),
        ('q', CastlingMode::Chess960) => (rooks & CastlingSide::Queen.wing(king)).first(),
        (file, _) => on_file(File::from_letter(file)?),
    }?;
    Some((rook, CastlingSide::of(king, rook).wing(king)))
}
