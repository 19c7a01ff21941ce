//! The squares that pieces attack, and lines between squares.
//!
//! ```
//! use tabiya_board::{Bitboard, Square, attacks};
//!
//! let reach = attacks::rook(Square::A1, Bitboard::from(Square::A3));
//! assert!(reach.contains(Square::A3) && !reach.contains(Square::A4));
//! ```

mod factors;
mod magic;
mod posts;
mod rays;

pub(crate) use posts::Posts;

use crate::{Bitboard, Color, Piece, Role, Square};
use rays::{BISHOP_STEPS, ROOK_STEPS, Step, walk};

const KING_STEPS: [Step; 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
const KNIGHT_STEPS: [Step; 8] =
    [(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)];

// On a full board a walk ends after one step, which is how these pieces move.
static PAWN: [[u64; 64]; 2] =
    [table(&[(-1, 1), (1, 1)], u64::MAX), table(&[(-1, -1), (1, -1)], u64::MAX)];
static KNIGHT: [u64; 64] = table(&KNIGHT_STEPS, u64::MAX);
static KING: [u64; 64] = table(&KING_STEPS, u64::MAX);

static BISHOP_RAYS: [u64; 64] = table(&BISHOP_STEPS, 0);
static ROOK_RAYS: [u64; 64] = table(&ROOK_STEPS, 0);
static RISING_DIAGONAL: [u64; 64] = table(&[(1, 1), (-1, -1)], 0);
static FALLING_DIAGONAL: [u64; 64] = table(&[(1, -1), (-1, 1)], 0);

/// By piece, the squares from which it would attack a square on an empty board.
static ORIGINS: [[u64; 64]; 12] = {
    let (queen, [white_pawn, black_pawn]) = (table(&KING_STEPS, 0), PAWN);
    let (bishop, rook) = (BISHOP_RAYS, ROOK_RAYS);
    [black_pawn, KNIGHT, bishop, rook, queen, KING, white_pawn, KNIGHT, bishop, rook, queen, KING]
};

static BETWEEN: [[u64; 64]; 64] = pair_table(false);
static LINE: [[u64; 64]; 64] = pair_table(true);

const fn table(steps: &[Step], occupied: u64) -> [u64; 64] {
    let mut table = [0; 64];
    let mut square = 0;
    while square < 64 {
        table[square] = walk(square, steps, occupied);
        square += 1;
    }
    table
}

/// For each pair of aligned squares, the whole line through them or only the part between them.
#[allow(clippy::large_stack_arrays, reason = "runs at compile time")]
const fn pair_table(whole_line: bool) -> [[u64; 64]; 64] {
    let mut table = [[0; 64]; 64];
    let mut index = 0;
    while index < 64 * KING_STEPS.len() {
        let (from, step) = (index % 64, KING_STEPS[index / 64]);
        let line = walk(from, &[step, (-step.0, -step.1)], 0) | 1 << from;
        let mut ray = walk(from, &[step], 0);
        while ray != 0 {
            let to = ray.trailing_zeros() as usize;
            table[from][to] =
                if whole_line { line } else { walk(from, &[step], 1 << to) ^ 1 << to };
            ray &= ray - 1;
        }
        index += 1;
    }
    table
}

/// The squares that a pawn of `color` attacks from `square`.
///
/// ```
/// use tabiya_board::{Color, Square, attacks};
///
/// assert_eq!(attacks::pawn(Color::Black, Square::A7), Square::B6.into());
/// ```
#[inline(always)]
pub fn pawn(color: Color, square: Square) -> Bitboard {
    Bitboard(PAWN[color.index()][square.index()])
}

/// The squares that any of these pawns of `color` attacks.
///
/// ```
/// use tabiya_board::{Color, Rank, attacks};
///
/// assert_eq!(attacks::pawns(Color::White, Rank::Second.into()), Rank::Third.into());
/// ```
#[inline(always)]
pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    (pawns.east() | pawns.west()).forward(color)
}

/// The squares that a knight attacks from `square`.
///
/// ```
/// use tabiya_board::{Square, attacks};
///
/// assert_eq!(Vec::from_iter(attacks::knight(Square::A1)), [Square::C2, Square::B3]);
/// ```
#[inline(always)]
pub fn knight(square: Square) -> Bitboard {
    Bitboard(KNIGHT[square.index()])
}

/// The squares that any of these knights attacks.
#[inline(always)]
pub fn knights(knights: Bitboard) -> Bitboard {
    let one_file = knights.east() | knights.west();
    let two_files = knights.east().east() | knights.west().west();
    one_file.north().north() | one_file.south().south() | two_files.north() | two_files.south()
}

/// The squares that a king attacks from `square`.
///
/// ```
/// use tabiya_board::{Square, attacks};
///
/// assert_eq!(attacks::king(Square::E1).count(), 5);
/// ```
#[inline(always)]
pub fn king(square: Square) -> Bitboard {
    Bitboard(KING[square.index()])
}

/// The squares that a bishop attacks from `square`, the first occupied one of each ray included.
///
/// ```
/// use tabiya_board::{Square, attacks};
///
/// let reach = attacks::bishop(Square::A1, Square::C3.into());
/// assert_eq!(Vec::from_iter(reach), [Square::B2, Square::C3]);
/// ```
#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    magic::BISHOP[square.index()].attacks(occupied)
}

/// The squares that a rook attacks from `square`, the first occupied one of each ray included.
#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    magic::ROOK[square.index()].attacks(occupied)
}

/// The squares that a queen attacks from `square`, the first occupied one of each ray included.
///
/// ```
/// use tabiya_board::{Bitboard, Square, attacks};
///
/// assert_eq!(attacks::queen(Square::D4, Bitboard::EMPTY).count(), 27);
/// ```
#[inline(always)]
pub fn queen(square: Square, occupied: Bitboard) -> Bitboard {
    bishop(square, occupied) | rook(square, occupied)
}

/// The squares that `piece` attacks from `square`.
#[inline(always)]
pub fn of(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    match piece.role() {
        Role::Pawn => pawn(piece.color(), square),
        Role::Knight => knight(square),
        Role::Bishop => bishop(square, occupied),
        Role::Rook => rook(square, occupied),
        Role::Queen => queen(square, occupied),
        Role::King => king(square),
    }
}

/// The squares strictly between two that share a rank, file or diagonal; otherwise none.
///
/// ```
/// use tabiya_board::{Square, attacks};
///
/// assert_eq!(attacks::between(Square::A1, Square::C3), Square::B2.into());
/// ```
#[inline(always)]
pub fn between(a: Square, b: Square) -> Bitboard {
    Bitboard(BETWEEN[a.index()][b.index()])
}

/// The whole rank, file or diagonal through two different squares; empty if there is none.
///
/// ```
/// use tabiya_board::{File, Square, attacks};
///
/// assert_eq!(attacks::line(Square::E2, Square::E4), File::E.into());
/// ```
#[inline(always)]
#[doc(alias = "ray")]
pub fn line(a: Square, b: Square) -> Bitboard {
    Bitboard(LINE[a.index()][b.index()])
}

/// The squares from which `piece` would attack `target` on an empty board.
#[inline(always)]
pub(crate) fn origins(piece: Piece, target: Square) -> Bitboard {
    Bitboard(ORIGINS[piece.index()][target.index()])
}

/// A bishop's attacks on an empty board.
#[inline(always)]
pub(crate) fn bishop_rays(square: Square) -> Bitboard {
    Bitboard(BISHOP_RAYS[square.index()])
}

/// A rook's attacks on an empty board.
#[inline(always)]
pub(crate) fn rook_rays(square: Square) -> Bitboard {
    Bitboard(ROOK_RAYS[square.index()])
}

/// The diagonals through `square` along which pawns of `color` capture to the east and the west.
#[inline(always)]
pub(crate) fn capture_diagonals(color: Color, square: Square) -> (Bitboard, Bitboard) {
    let rising = Bitboard(RISING_DIAGONAL[square.index()]);
    let falling = Bitboard(FALLING_DIAGONAL[square.index()]);
    match color {
        Color::White => (rising, falling),
        Color::Black => (falling, rising),
    }
}
