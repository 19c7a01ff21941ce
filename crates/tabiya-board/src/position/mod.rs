//! The position, and questions about it that need no move generation.

mod exchange;
mod generate;
mod legality;
mod play;
mod polyglot;
mod polyglot_numbers;
mod setup;
mod start;

use core::fmt;
use core::hash::{Hash, Hasher};

pub use play::IllegalMove;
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
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Position {
    /// The squares of each role, then of each colour: one array, which a move updates as a vector.
    sets: [Bitboard; 8],
    board: [Option<Piece>; 64],
    key: Key,
    checkers: Bitboard,
    /// Pieces of the side to move that alone shield their king from a slider.
    pinned: Bitboard,
    /// The rooks that may still castle, and their kings.
    castlers: Bitboard,
    halfmove_clock: u16,
    fullmove_number: u16,
    en_passant: EnPassant,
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
    #[inline(always)]
    pub const fn piece_at(&self, square: Square) -> Option<Piece> {
        self.board[square.index()]
    }

    /// The squares of all pieces.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color(Color::White) | self.by_color(Color::Black)
    }

    /// The squares of one side's pieces.
    #[inline(always)]
    pub const fn by_color(&self, color: Color) -> Bitboard {
        self.sets[Role::ALL.len() + color.index()]
    }

    /// The squares of both sides' pieces of one role.
    #[inline(always)]
    pub const fn by_role(&self, role: Role) -> Bitboard {
        self.sets[role.index()]
    }

    /// The squares of one side's pieces of one role.
    #[inline(always)]
    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.by_color(color) & self.by_role(role)
    }

    /// The square of a side's king.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        Square::from_low_bits(self.pieces(color, Role::King).0.trailing_zeros() as usize)
    }

    /// Whether a side has anything besides its king and pawns.
    #[inline(always)]
    pub fn has_pieces(&self, color: Color) -> bool {
        (self.by_color(color) & !(self.by_role(Role::Pawn) | self.by_role(Role::King))).any()
    }

    /// The rook with which `color` has the right to castle on `side`.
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
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn(Color::Black, square) & self.pieces(Color::White, Role::Pawn)
            | attacks::pawn(Color::White, square) & self.pieces(Color::Black, Role::Pawn)
            | attacks::knight(square) & self.by_role(Role::Knight)
            | attacks::king(square) & self.by_role(Role::King)
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders()
    }

    /// Every square that a piece of `color` attacks, pinned or not.
    #[inline(always)]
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
    #[inline(always)]
    pub fn mover(&self, mv: Move) -> Piece {
        self.piece_at(mv.from()).unwrap_or(Piece::WhitePawn)
    }

    /// The role that a move captures, en passant included. Castling captures nothing.
    #[inline(always)]
    pub fn captured(&self, mv: Move) -> Option<Role> {
        match mv.kind() {
            MoveKind::Normal | MoveKind::Promotion => self.piece_at(mv.to()).map(Piece::role),
            MoveKind::EnPassant => Some(Role::Pawn),
            MoveKind::Castle => None,
        }
    }

    /// Whether a move captures, or promotes to a queen.
    #[inline(always)]
    pub fn is_noisy(&self, mv: Move) -> bool {
        self.captured(mv).is_some() || mv.promotion() == Some(Role::Queen)
    }

    /// Where the king and the rook stand after a castling move.
    #[inline(always)]
    pub fn castling_targets(&self, mv: Move) -> (Square, Square) {
        castling::targets(mv.from(), mv.to())
    }

    /// Whether the side to move is in check and has no move.
    pub fn is_checkmate(&self) -> bool {
        self.in_check() && !self.has_legal_move()
    }

    /// Whether the side to move is not in check and has no move.
    pub fn is_stalemate(&self) -> bool {
        !self.in_check() && !self.has_legal_move()
    }

    /// Whether the material rules out any mate: besides the kings there is at most one knight, or
    /// there are only bishops on squares of one colour.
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

    /// Whether the repetition rule counts the two as one position: all but the counters are equal.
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
