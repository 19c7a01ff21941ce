//! The position, and questions about it that need no move generation.

mod exchange;
mod generate;
mod legality;
mod play;
mod polyglot;
mod polyglot_numbers;
mod replies;
mod setup;
mod start;
mod tactics;

use core::fmt;
use core::hash::{Hash, Hasher};

pub use play::IllegalMove;
pub(crate) use replies::Scratch;
pub use setup::{Setup, SetupError};

use crate::attacks::Posts;
use crate::{
    Bitboard, CastlingMode, CastlingSide, Color, File, Key, Move, MoveKind, Piece, Role, Square,
    attacks, castling,
};

/// A valid position of standard chess, Chess960 or double Chess960.
///
/// Each side has one king and material that a game can reach, the side that has just moved is not
/// in check, and the castling and en-passant rights fit the board. Two positions are equal when
/// their FENs are; [`repeats`](Self::repeats) leaves out the counters.
///
/// Methods that take a [`Move`] expect a legal one unless they say otherwise. Given another they
/// may return nonsense or panic, but they stay memory-safe.
///
/// ```
/// use tabiya_board::Position;
///
/// let start = Position::start();
/// let next = start.play(start.parse_san("e4")?)?;
/// assert_eq!(next.to_string(), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
#[repr(C)]
#[doc(alias = "Board")]
pub struct Position {
    /// The squares of each role, then of each colour: one array, which a move updates as a vector.
    ///
    /// ```
    /// use tabiya_board::Game;
    ///
    /// let (mut one, mut other) = (Game::default(), Game::default());
    /// for (a, b) in [("d4", "c4"), ("e6", "e6"), ("c4", "d4")] {
    ///     one.play_san(a)?;
    ///     other.play_san(b)?;
    /// }
    /// assert_eq!(one.position().key(), other.position().key());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// ```
    /// use tabiya_board::{Position, Square};
    ///
    /// let position: Position = "4k3/8/8/8/8/8/8/4K2r w".parse()?;
    /// assert!(position.in_check());
    /// assert_eq!(position.checkers(), Square::H1.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    sets: [Bitboard; 8],
    board: [Option<Piece>; 64],
    #[doc(alias = "zobrist", alias = "hash")]
    key: Key,
    checkers: Bitboard,
    /// Pieces of the side to move that alone shield their king from a slider.
    ///
    /// ```
    /// use tabiya_board::{Position, Square};
    ///
    /// let position: Position = "4k3/8/8/8/8/8/8/4KB1r w".parse()?;
    /// assert_eq!(position.pinned(), Square::F1.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pinned: Bitboard,
    /// The rooks that may still castle, and their kings.
    ///
    /// ```
    /// use tabiya_board::{Color, Position};
    ///
    /// assert_eq!(Position::start().side_to_move(), Color::White);
    /// ```
    ///
    /// ```
    /// use tabiya_board::{Position, Square};
    ///
    /// let position: Position = "4k3/8/8/3pP3/8/8/8/4K3 w - d6".parse()?;
    /// assert_eq!(position.en_passant(), Some(Square::D6));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let position: Position = "4k3/8/8/8/8/8/8/4K2R w - - 12 40".parse()?;
    /// assert_eq!((position.halfmove_clock(), position.fullmove_number()), (12, 40));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    castlers: Bitboard,
    #[doc(alias = "rule50")]
    halfmove_clock: u16,
    fullmove_number: u16,
    #[doc(alias = "ep_square")]
    en_passant: EnPassant,
    #[doc(alias = "turn")]
    side_to_move: Color,
}

const _: () = assert!(size_of::<Position>() == 168);

/// The square that a pawn has just passed, if an enemy pawn attacks it, and whether the capture is
/// legal. The rules care only for a legal capture, but Polyglot's key counts the others too.
#[derive(Clone, Copy)]
struct EnPassant(u8);

impl EnPassant {
    const NONE: Self = Self(0);
    const LEGAL: u8 = 64;

    #[inline(always)]
    fn new(square: Square, is_legal: bool) -> Self {
        Self(square as u8 | if is_legal { Self::LEGAL } else { 0 })
    }

    #[inline(always)]
    fn legal(self) -> Option<Square> {
        (self.0 & Self::LEGAL != 0).then_some(Square::from_low_bits(self.0.into()))
    }

    fn attacked(self) -> Option<Square> {
        (self.0 != 0).then_some(Square::from_low_bits(self.0.into()))
    }
}

impl Position {
    /// Whose turn it is.
    #[inline(always)]
    pub const fn side_to_move(&self) -> Color {
        self.side_to_move
    }

    /// The piece on a square.
    ///
    /// ```
    /// use tabiya_board::{Piece, Position, Square};
    ///
    /// assert_eq!(Position::start().piece_at(Square::D8), Some(Piece::BlackQueen));
    /// ```
    #[inline(always)]
    pub const fn piece_at(&self, square: Square) -> Option<Piece> {
        self.board[square.index()]
    }

    /// Each piece with its square, from a1 to h8.
    ///
    /// ```
    /// use tabiya_board::{Piece, Position, Square};
    ///
    /// let position: Position = "4k3/8/8/8/8/8/8/4K3 w".parse()?;
    /// let pieces: Vec<_> = position.piece_map().collect();
    /// assert_eq!(pieces, [(Square::E1, Piece::WhiteKing), (Square::E8, Piece::BlackKing)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn piece_map(&self) -> impl Iterator<Item = (Square, Piece)> + use<> {
        let board = self.board;
        self.occupied().into_iter().filter_map(move |square| Some((square, board[square.index()]?)))
    }

    /// The squares of all pieces.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// assert_eq!(Position::start().occupied().count(), 32);
    /// ```
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color(Color::White) | self.by_color(Color::Black)
    }

    /// The squares of one side's pieces.
    ///
    /// ```
    /// use tabiya_board::{Color, Position, Square};
    ///
    /// assert!(Position::start().by_color(Color::Black).contains(Square::A7));
    /// ```
    #[inline(always)]
    pub const fn by_color(&self, color: Color) -> Bitboard {
        self.sets[Role::ALL.len() + color.index()]
    }

    /// The squares of both sides' pieces of one role.
    ///
    /// ```
    /// use tabiya_board::{Position, Role};
    ///
    /// assert_eq!(Position::start().by_role(Role::Rook).count(), 4);
    /// ```
    #[inline(always)]
    pub const fn by_role(&self, role: Role) -> Bitboard {
        self.sets[role.index()]
    }

    /// The squares of one side's pieces of one role.
    ///
    /// ```
    /// use tabiya_board::{Color, Position, Rank, Role};
    ///
    /// assert_eq!(Position::start().pieces(Color::White, Role::Pawn), Rank::Second.into());
    /// ```
    #[inline(always)]
    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.by_color(color) & self.by_role(role)
    }

    /// The square of a side's king.
    ///
    /// ```
    /// use tabiya_board::{Color, Position, Square};
    ///
    /// assert_eq!(Position::start().king(Color::Black), Square::E8);
    /// ```
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        Square::from_low_bits(self.pieces(color, Role::King).0.trailing_zeros() as usize)
    }

    /// Whether a side has anything besides its king and pawns.
    ///
    /// ```
    /// use tabiya_board::{Color, Position};
    ///
    /// let position: Position = "4k3/4p3/8/8/8/8/8/4KN2 w".parse()?;
    /// assert!(position.has_pieces(Color::White) && !position.has_pieces(Color::Black));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    #[doc(alias = "non_pawn_material")]
    pub fn has_pieces(&self, color: Color) -> bool {
        (self.by_color(color) & !(self.by_role(Role::Pawn) | self.by_role(Role::King))).any()
    }

    /// The rook with which `color` has the right to castle on `side`.
    ///
    /// ```
    /// use tabiya_board::{CastlingSide, Color, Position, Square};
    ///
    /// let rook = Position::start().castling_rook(Color::Black, CastlingSide::Queen);
    /// assert_eq!(rook, Some(Square::A8));
    /// ```
    #[inline(always)]
    pub fn castling_rook(&self, color: Color, side: CastlingSide) -> Option<Square> {
        (self.castling_rooks(color) & side.wing(self.king(color))).first()
    }

    /// The rooks with which `color` has the right to castle.
    #[inline(always)]
    fn castling_rooks(&self, color: Color) -> Bitboard {
        self.castlers & self.pieces(color, Role::Rook)
    }

    /// Whether either side has a right to castle.
    #[inline(always)]
    pub const fn has_castling_rights(&self) -> bool {
        self.castlers.any()
    }

    /// The castling rights as bits: 1 for `K`, 2 for `Q`, 4 for `k` and 8 for `q`.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let position: Position = "r3k3/8/8/8/8/8/8/4K2R w Kq".parse()?;
    /// assert_eq!(position.castling_mask(), 1 | 8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn castling_mask(&self) -> u8 {
        let mut mask = 0;
        for color in Color::ALL {
            let (rooks, king) = (self.castling_rooks(color).0, self.pieces(color, Role::King).0);
            let sides = u8::from(rooks > king) | u8::from(rooks & king.wrapping_sub(1) != 0) << 1;
            mask |= sides << (2 * color.index());
        }
        mask
    }

    /// [`CastlingMode::Chess960`] if a right to castle involves a king off the e-file or a rook
    /// outside its corner, and otherwise [`CastlingMode::Standard`].
    ///
    /// ```
    /// use tabiya_board::{CastlingMode, Position};
    ///
    /// assert_eq!(Position::chess960(0).unwrap().castling_mode(), CastlingMode::Chess960);
    /// ```
    pub fn castling_mode(&self) -> CastlingMode {
        let is_standard = Color::ALL.into_iter().all(|color| {
            self.castling_rooks(color).into_iter().all(|rook| {
                self.king(color).file() == File::E && matches!(rook.file(), File::A | File::H)
            })
        });
        if is_standard { CastlingMode::Standard } else { CastlingMode::Chess960 }
    }

    /// The square on which a pawn can capture en passant, only if that capture is legal.
    #[inline(always)]
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant.legal()
    }

    /// Plies since the last capture or pawn move. It stops at 65,535.
    #[inline(always)]
    pub const fn halfmove_clock(&self) -> u32 {
        self.halfmove_clock as u32
    }

    /// The number of the move, which starts at 1 and grows after Black's. It stops at 65,535.
    #[inline(always)]
    pub const fn fullmove_number(&self) -> u32 {
        self.fullmove_number as u32
    }

    /// The position's hash, which is kept up to date move by move.
    #[inline(always)]
    pub const fn key(&self) -> Key {
        self.key
    }

    /// The pieces that give check.
    #[inline(always)]
    pub const fn checkers(&self) -> Bitboard {
        self.checkers
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub const fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// The pieces of the side to move that are pinned to their king.
    #[inline(always)]
    pub const fn pinned(&self) -> Bitboard {
        self.pinned
    }

    /// Both sides' bishops and queens.
    #[inline(always)]
    fn diagonal_sliders(&self) -> Bitboard {
        self.by_role(Role::Bishop) | self.by_role(Role::Queen)
    }

    /// Both sides' rooks and queens.
    #[inline(always)]
    fn straight_sliders(&self) -> Bitboard {
        self.by_role(Role::Rook) | self.by_role(Role::Queen)
    }

    /// The pieces of both sides that attack `square` when only `occupied` blocks sliders. Pieces
    /// outside `occupied` still attack.
    ///
    /// ```
    /// use tabiya_board::{Position, Square};
    ///
    /// let position: Position = "3rk3/8/8/8/8/8/3R4/3RK3 w".parse()?;
    /// // Lifting the front rook shows the one behind it.
    /// let occupied = position.occupied() ^ Square::D2.into();
    /// assert!(position.attackers(Square::D8, occupied).contains(Square::D1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    #[doc(alias = "attackers_to", alias = "x-ray")]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn(Color::Black, square) & self.pieces(Color::White, Role::Pawn)
            | attacks::pawn(Color::White, square) & self.pieces(Color::Black, Role::Pawn)
            | attacks::knight(square) & self.by_role(Role::Knight)
            | attacks::king(square) & self.by_role(Role::King)
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders()
    }

    /// Every square that a piece of `color` attacks, pinned or not.
    ///
    /// ```
    /// use tabiya_board::{Color, Position, Square};
    ///
    /// let threats = Position::start().attacked_by(Color::Black);
    /// assert!(threats.contains(Square::E6) && !threats.contains(Square::E5));
    /// ```
    #[inline(always)]
    #[doc(alias = "threats")]
    pub fn attacked_by(&self, color: Color) -> Bitboard {
        self.attacks_from(color, Posts::ANYWHERE, self.occupied())
    }

    /// What `color` attacks when only `occupied` blocks, leaving out the knights, diagonal sliders
    /// and straight sliders that are not `among` these squares.
    #[inline(always)]
    fn attacks_from(&self, color: Color, among: &Posts, occupied: Bitboard) -> Bitboard {
        let ours = self.by_color(color);
        let mut attacked =
            attacks::pawns(color, self.pieces(color, Role::Pawn)) | attacks::king(self.king(color));
        for square in self.by_role(Role::Knight) & ours & among.knights {
            attacked |= attacks::knight(square);
        }
        for square in self.diagonal_sliders() & ours & among.diagonal {
            attacked |= attacks::bishop(square, occupied);
        }
        for square in self.straight_sliders() & ours & among.straight {
            attacked |= attacks::rook(square, occupied);
        }
        attacked
    }

    /// The piece that a move moves: the king for castling, the pawn for a promotion.
    ///
    /// ```
    /// use tabiya_board::{Piece, Position};
    ///
    /// let start = Position::start();
    /// assert_eq!(start.mover(start.parse_san("Nf3")?), Piece::WhiteKnight);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    #[doc(alias = "moved_piece")]
    pub fn mover(&self, mv: Move) -> Piece {
        self.piece_at(mv.from()).unwrap_or(Piece::WhitePawn)
    }

    /// The role that a move captures, en passant included. Castling captures nothing.
    ///
    /// ```
    /// use tabiya_board::{Position, Role};
    ///
    /// let position: Position = "4k3/8/8/3pP3/8/8/8/4K3 w - d6".parse()?;
    /// assert_eq!(position.captured(position.parse_san("exd6")?), Some(Role::Pawn));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    #[doc(alias = "is_capture")]
    pub fn captured(&self, mv: Move) -> Option<Role> {
        match mv.kind() {
            MoveKind::Normal | MoveKind::Promotion => self.piece_at(mv.to()).map(Piece::role),
            MoveKind::EnPassant => Some(Role::Pawn),
            MoveKind::Castle => None,
        }
    }

    /// Whether a move captures, or promotes to a queen.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let position: Position = "4k3/P7/8/8/8/8/8/4K3 w".parse()?;
    /// assert!(position.is_noisy(position.parse_san("a8=Q")?));
    /// assert!(!position.is_noisy(position.parse_san("a8=N")?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    #[doc(alias = "tactical")]
    pub fn is_noisy(&self, mv: Move) -> bool {
        self.captured(mv).is_some() || mv.promotion() == Some(Role::Queen)
    }

    /// Where the king and the rook stand after a castling move.
    ///
    /// ```
    /// use tabiya_board::{Position, Square};
    ///
    /// let position: Position = "4k3/8/8/8/8/8/8/4K2R w K".parse()?;
    /// let castle = position.parse_san("O-O")?;
    /// assert_eq!(position.castling_targets(castle), (Square::G1, Square::F1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn castling_targets(&self, mv: Move) -> (Square, Square) {
        castling::targets(mv.from(), mv.to())
    }

    /// Whether the side to move is in check and has no move.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// assert!("R3k3/8/4K3/8/8/8/8/8 b".parse::<Position>()?.is_checkmate());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_checkmate(&self) -> bool {
        self.in_check() && !self.has_legal_move()
    }

    /// Whether the side to move is not in check and has no move.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// assert!("4k3/4P3/4K3/8/8/8/8/8 b".parse::<Position>()?.is_stalemate());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_stalemate(&self) -> bool {
        !self.in_check() && !self.has_legal_move()
    }

    /// Whether the material rules out any mate: besides the kings there is at most one knight, or
    /// there are only bishops on squares of one colour.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// assert!("4k3/8/8/8/8/8/8/4KN2 w".parse::<Position>()?.is_insufficient_material());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn is_insufficient_material(&self) -> bool {
        if (self.by_role(Role::Pawn) | self.straight_sliders()).any() {
            return false;
        }
        let (knights, bishops) = (self.by_role(Role::Knight), self.by_role(Role::Bishop));
        if knights.any() {
            !(knights | bishops).has_several()
        } else {
            (bishops & Bitboard::LIGHT).is_empty() || (bishops & Bitboard::DARK).is_empty()
        }
    }

    /// Whether the material rules out that `color` mates, even with the opponent's help. A loss on
    /// time against such a side is a draw.
    ///
    /// ```
    /// use tabiya_board::{Color, Position};
    ///
    /// let position: Position = "4k3/8/8/8/8/8/8/R3K3 w".parse()?;
    /// assert!(position.has_insufficient_material(Color::Black));
    /// assert!(!position.has_insufficient_material(Color::White));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn has_insufficient_material(&self, color: Color) -> bool {
        let [pawns, knights, bishops, rooks, queens, kings] =
            Role::ALL.map(|role| self.by_role(role));
        let ours = self.by_color(color) & !kings;
        if (ours & (pawns | rooks | queens)).any() {
            false
        } else if (ours & knights).any() {
            // A lone knight needs a piece that hems in the king, and a queen there would take it.
            !ours.has_several() && (self.by_color(!color) & !(kings | queens)).is_empty()
        } else {
            // So do bishops of one colour, and a rook or queen there would block the check.
            let has_both = (bishops & Bitboard::LIGHT).any() && (bishops & Bitboard::DARK).any();
            ours.is_empty() || !has_both && (pawns | knights).is_empty()
        }
    }

    /// Whether the repetition rule counts the two as one position: all but the counters are equal.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let early: Position = "4k3/8/8/8/8/8/8/R3K3 w - - 0 1".parse()?;
    /// let late: Position = "4k3/8/8/8/8/8/8/R3K3 w - - 4 3".parse()?;
    /// assert!(late.repeats(&early) && late != early);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn repeats(&self, other: &Self) -> bool {
        self.key == other.key
            && self.board == other.board
            && self.side_to_move == other.side_to_move
            && self.castlers == other.castlers
            && self.en_passant() == other.en_passant()
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.repeats(other)
            && self.halfmove_clock == other.halfmove_clock
            && self.fullmove_number == other.fullmove_number
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}
