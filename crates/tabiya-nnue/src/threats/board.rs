//! Where the men stand, and the squares that they attack.

use tabiya_board::Role::{Bishop, King, Knight, Pawn, Queen, Rook};
use tabiya_board::{Bitboard, Color, Piece, Position, Role, Square, attacks};

/// The men alone. Unlike a `Position` it need not be legal, so that any man can be taken off.
#[derive(Clone, Copy, Default)]
pub(crate) struct Board {
    colors: [Bitboard; 2],
    roles: [Bitboard; 6],
}

impl Board {
    #[inline(always)]
    pub(super) fn occupied(&self) -> Bitboard {
        self.colors[0] | self.colors[1]
    }

    #[inline(always)]
    pub(super) fn men(&self, color: Color) -> Bitboard {
        self.colors[color.index()]
    }

    #[inline(always)]
    pub(super) fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.men(color) & self.roles[role.index()]
    }

    #[inline(always)]
    pub(super) fn king(&self, color: Color) -> Square {
        self.pieces(color, King).first().unwrap_or(Square::A1)
    }

    /// The [`Role::index`] of the man on `square`, put together bit by bit to avoid branches.
    #[inline(always)]
    pub(super) fn role_at(&self, square: Square) -> usize {
        let [_, knights, bishops, rooks, queens, kings] = self.roles;
        bits(square, [knights | rooks | kings, bishops | rooks, queens | kings])
    }
}

impl From<&Position> for Board {
    #[inline(always)]
    fn from(position: &Position) -> Self {
        let mut board = Self::default();
        for color in Color::ALL {
            board.colors[color.index()] = position.by_color(color);
        }
        for role in Role::ALL {
            board.roles[role.index()] = position.by_role(role);
        }
        board
    }
}

impl FromIterator<(Piece, Square)> for Board {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = (Piece, Square)>>(men: I) -> Self {
        let mut board = Self::default();
        for (piece, square) in men {
            board.colors[piece.color().index()] |= Bitboard::from(square);
            board.roles[piece.role().index()] |= Bitboard::from(square);
        }
        board
    }
}

/// The number whose binary digits, lowest first, say which of `sets` contain `square`.
#[inline(always)]
pub(super) fn bits(square: Square, [ones, twos, fours]: [Bitboard; 3]) -> usize {
    usize::from(ones.contains(square))
        + 2 * usize::from(twos.contains(square))
        + 4 * usize::from(fours.contains(square))
}

/// What one side attacks.
#[derive(Clone, Copy, Default)]
pub(super) struct Attacks {
    roles: [Bitboard; 6],
    pub(super) once: Bitboard,
    pub(super) twice: Bitboard,
}

impl Attacks {
    /// Also notes each piece's own attacks in `reach`, by its square. Bishops and rooks look
    /// through their queen, and rooks through each other, so that a battery counts twice.
    #[inline(always)]
    pub(super) fn of(board: &Board, us: Color, reach: &mut [Bitboard; 64]) -> Self {
        let mut all = Self::default();
        let pushed = board.pieces(us, Pawn).forward(us);
        all.add(Pawn, pushed.east());
        all.add(Pawn, pushed.west());
        all.add(King, attacks::king(board.king(us)));

        let occupied = board.occupied();
        let without_queens = occupied ^ board.pieces(us, Queen);
        let without_majors = without_queens ^ board.pieces(us, Rook);
        for square in board.pieces(us, Knight) {
            reach[square.index()] = all.add(Knight, attacks::knight(square));
        }
        for square in board.pieces(us, Bishop) {
            reach[square.index()] = all.add(Bishop, attacks::bishop(square, without_queens));
        }
        for square in board.pieces(us, Rook) {
            reach[square.index()] = all.add(Rook, attacks::rook(square, without_majors));
        }
        for square in board.pieces(us, Queen) {
            reach[square.index()] = all.add(Queen, attacks::queen(square, occupied));
        }
        all
    }

    #[inline(always)]
    pub(super) fn by(&self, role: Role) -> Bitboard {
        self.roles[role.index()]
    }

    #[inline(always)]
    fn add(&mut self, role: Role, squares: Bitboard) -> Bitboard {
        self.roles[role.index()] |= squares;
        self.twice |= self.once & squares;
        self.once |= squares;
        squares
    }
}
