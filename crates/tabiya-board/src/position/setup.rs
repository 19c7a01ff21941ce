//! Unchecked boards, and the checks that make one a position.

use super::EnPassant;
use crate::{Bitboard, CastlingSide, Color, Key, Piece, Position, Rank, Role, Square};

/// The parts of a position, unchecked and free to edit.
///
/// ```
/// use tabiya_board::{Position, Square};
///
/// let mut setup = Position::start().setup();
/// setup.board[Square::B1.index()] = None;
/// let knight_odds = Position::try_from(setup)?;
/// assert_eq!(knight_odds.occupied().count(), 31);
/// # Ok::<(), tabiya_board::SetupError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup {
    /// The pieces, by [`Square::index`].
    pub board: [Option<Piece>; 64],
    /// Whose turn it is.
    pub side_to_move: Color,
    /// The rooks that may still castle.
    pub castling_rooks: Bitboard,
    /// The square that a pawn has just passed, whether or not it can be captured.
    pub en_passant: Option<Square>,
    /// Plies since the last capture or pawn move. A position keeps at most 65,535.
    pub halfmove_clock: u32,
    /// The number of the move. A position keeps it between 1 and 65,535.
    pub fullmove_number: u32,
}

/// Why a [`Setup`] is not a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// A side has no king.
    #[error("{0} has no king")]
    NoKing(Color),
    /// A side has several kings.
    #[error("{0} has more than one king")]
    SeveralKings(Color),
    /// A pawn stands on the first or the eighth rank.
    #[error("the pawn on {0} stands on a back rank")]
    PawnOnBackRank(Square),
    /// A side's pawns and the pieces that must have been pawns are more than eight.
    #[error("{color} has more than 8 pawns and promoted pieces ({pawns} and {promoted})")]
    UnreachableMaterial {
        /// The side with too much.
        color: Color,
        /// Its pawns.
        pawns: u32,
        /// Its pieces beyond a queen, two rooks, two knights and a bishop of each colour.
        promoted: u32,
    },
    /// The side that has just moved is in check.
    #[error("{0} is in check but is not the side to move")]
    OpponentInCheck(Color),
    /// More pieces give check than one move can bring about.
    #[error("{0} is in check from more than two pieces")]
    TooManyCheckers(Color),
    /// A castling right has no rook or king at home, or shares its wing with another.
    #[error("no rook can have the right to castle from {0}")]
    Castling(Square),
    /// The en-passant square does not follow from a double step.
    #[error("no pawn can just have passed {0}")]
    EnPassant(Square),
}

impl Setup {
    /// An empty board, with White to make the first move.
    ///
    /// ```
    /// use tabiya_board::{Piece, Position, Setup, Square};
    ///
    /// let mut setup = Setup::empty();
    /// setup.board[Square::A1.index()] = Some(Piece::WhiteKing);
    /// assert_eq!(Position::try_from(setup).unwrap_err().to_string(), "Black has no king");
    /// ```
    pub const fn empty() -> Self {
        Self {
            board: [None; 64],
            side_to_move: Color::White,
            castling_rooks: Bitboard::EMPTY,
            en_passant: None,
            halfmove_clock: 0,
            fullmove_number: 1,
        }
    }

    /// The squares of `color`'s first rank on which it has this role.
    pub(crate) fn at_home(&self, color: Color, role: Role) -> Bitboard {
        let home = Bitboard::from(Rank::First.relative_to(color)).into_iter();
        home.filter(|square| self.board[square.index()] == Some(Piece::new(color, role))).collect()
    }

    /// Whether the last move can have been a pawn's double step over `square`.
    pub(crate) fn allows_en_passant(&self, square: Square) -> bool {
        let mover = !self.side_to_move;
        let on_rank =
            |rank: Rank| self.board[Square::new(square.file(), rank).relative_to(mover).index()];
        square.rank() == Rank::Third.relative_to(mover)
            && on_rank(Rank::Second).is_none()
            && on_rank(Rank::Third).is_none()
            && on_rank(Rank::Fourth) == Some(Piece::new(mover, Role::Pawn))
    }

    fn check_rights(&self) -> Result<(), SetupError> {
        let mut unexplained = self.castling_rooks;
        for color in Color::ALL {
            let Some(king) = self.at_home(color, Role::King).first() else { continue };
            let rooks = self.castling_rooks & self.at_home(color, Role::Rook);
            for side in CastlingSide::ALL {
                unexplained ^= (rooks & side.wing(king)).first().into_iter().collect();
            }
        }
        if let Some(square) = unexplained.first() {
            return Err(SetupError::Castling(square));
        }
        match self.en_passant {
            Some(square) if !self.allows_en_passant(square) => Err(SetupError::EnPassant(square)),
            _ => Ok(()),
        }
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self::empty()
    }
}

impl Position {
    /// The parts of this position, to edit.
    pub fn setup(&self) -> Setup {
        Setup {
            board: self.board,
            side_to_move: self.side_to_move,
            castling_rooks: self.castlers & self.by_role(Role::Rook),
            en_passant: self.en_passant.attacked(),
            halfmove_clock: self.halfmove_clock(),
            fullmove_number: self.fullmove_number(),
        }
    }

    /// The same position with the colours swapped and the ranks mirrored.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let position: Position = "4k3/8/8/8/8/8/4P3/4K3 w".parse()?;
    /// assert_eq!(position.flipped().to_string(), "4k3/4p3/8/8/8/8/8/4K3 b - - 0 1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    #[doc(alias = "mirror")]
    pub fn flipped(&self) -> Self {
        let setup = self.setup();
        Self::assemble(&Setup {
            board: Square::ALL.map(|square| {
                let piece = self.piece_at(square.flip_rank())?;
                Some(Piece::new(!piece.color(), piece.role()))
            }),
            side_to_move: !setup.side_to_move,
            castling_rooks: setup.castling_rooks.flip_ranks(),
            en_passant: setup.en_passant.map(Square::flip_rank),
            ..setup
        })
    }

    /// Derives the bitboards, the key and the checks, without judging whether the setup is valid.
    pub(super) fn assemble(setup: &Setup) -> Self {
        let mut position = Self {
            sets: [Bitboard::EMPTY; 8],
            board: [None; 64],
            key: if setup.side_to_move == Color::Black { Key::BLACK_TO_MOVE } else { Key(0) },
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            castlers: Bitboard::EMPTY,
            halfmove_clock: setup.halfmove_clock.try_into().unwrap_or(u16::MAX),
            fullmove_number: setup.fullmove_number.max(1).try_into().unwrap_or(u16::MAX),
            en_passant: EnPassant::NONE,
            side_to_move: setup.side_to_move,
        };
        for (square, piece) in Square::ALL.into_iter().zip(setup.board) {
            if let Some(piece) = piece {
                position.put(piece, square);
            }
        }
        position.set_castling_rooks(setup.castling_rooks);
        position.key ^= Key::castling(position.castling_mask());
        position.find_checks_and_pins();
        if let Some(square) = setup.en_passant {
            position.offer_en_passant(square);
        }
        position
    }

    fn check_material(&self, color: Color) -> Result<(), SetupError> {
        let [pawns, knights, bishops, rooks, queens, kings] =
            Role::ALL.map(|role| self.pieces(color, role));
        if kings.is_empty() {
            return Err(SetupError::NoKing(color));
        }
        if kings.has_several() {
            return Err(SetupError::SeveralKings(color));
        }
        if let Some(square) = (pawns & Bitboard::BACK_RANKS).first() {
            return Err(SetupError::PawnOnBackRank(square));
        }
        let promoted = knights.count().saturating_sub(2)
            + (bishops & Bitboard::LIGHT).count().saturating_sub(1)
            + (bishops & Bitboard::DARK).count().saturating_sub(1)
            + rooks.count().saturating_sub(2)
            + queens.count().saturating_sub(1);
        if pawns.count() + promoted > 8 {
            return Err(SetupError::UnreachableMaterial { color, pawns: pawns.count(), promoted });
        }
        Ok(())
    }
}

impl TryFrom<Setup> for Position {
    type Error = SetupError;

    fn try_from(setup: Setup) -> Result<Self, SetupError> {
        let position = Self::assemble(&setup);
        position.check_material(Color::White)?;
        position.check_material(Color::Black)?;
        let (us, them) = (setup.side_to_move, !setup.side_to_move);
        if position.is_attacked(position.king(them), us, position.occupied()) {
            return Err(SetupError::OpponentInCheck(them));
        }
        if position.checkers.count() > 2 {
            return Err(SetupError::TooManyCheckers(us));
        }
        setup.check_rights()?;
        Ok(position)
    }
}
