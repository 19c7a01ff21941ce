//! Starting positions.

use crate::{Color, File, Piece, Position, Rank, Role, Setup, Square};

/// Scharnagl's number for the standard array.
const STANDARD: u32 = 518;

impl Position {
    /// The starting position of standard chess.
    pub fn start() -> Self {
        Self::from_back_ranks([back_rank(STANDARD); 2])
    }

    /// The Chess960 starting position with Scharnagl's number, from 0 to 959; 518 is the standard.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// assert!(Position::chess960(0).unwrap().to_string().starts_with("bbqnnrkr/"));
    /// ```
    #[doc(alias = "FRC")]
    pub fn chess960(number: u32) -> Option<Self> {
        Self::double_chess960(number, number)
    }

    /// The starting position in which each side has its own Chess960 array.
    ///
    /// ```
    /// use tabiya_board::{Color, Position, Square};
    ///
    /// let position = Position::double_chess960(518, 0).unwrap();
    /// assert_eq!((position.king(Color::White), position.king(Color::Black)), (Square::E1, Square::G8));
    /// ```
    #[doc(alias = "DFRC")]
    pub fn double_chess960(white: u32, black: u32) -> Option<Self> {
        (white < 960 && black < 960).then(|| Self::from_back_ranks([white, black].map(back_rank)))
    }

    /// Scharnagl's number, if this is a starting position of Chess960 with all its rights.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// assert_eq!(Position::start().chess960_number(), Some(518));
    /// ```
    pub fn chess960_number(&self) -> Option<u32> {
        let home = |file| self.piece_at(Square::new(file, Rank::First)).map(Piece::role);
        let roles = File::ALL.map(home);
        let number = (0..960).find(|&number| back_rank(number).map(Some) == roles)?;
        self.repeats(&Self::chess960(number)?).then_some(number)
    }

    fn from_back_ranks(back_ranks: [[Role; 8]; 2]) -> Self {
        let mut setup = Setup::empty();
        for (color, roles) in Color::ALL.into_iter().zip(back_ranks) {
            for (file, role) in File::ALL.into_iter().zip(roles) {
                let home = Square::new(file, Rank::First).relative_to(color);
                let in_front = Square::new(file, Rank::Second).relative_to(color);
                setup.board[home.index()] = Some(Piece::new(color, role));
                setup.board[in_front.index()] = Some(Piece::new(color, Role::Pawn));
                if role == Role::Rook {
                    setup.castling_rooks |= home.into();
                }
            }
        }
        Self::assemble(&setup)
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::start()
    }
}

/// Reads `number` as mixed-radix digits that place the bishops, the queen and the knights. The
/// king goes between the rooks on the three files that remain.
fn back_rank(number: u32) -> [Role; 8] {
    const KNIGHTS: [(usize, usize); 10] =
        [(0, 1), (0, 2), (0, 3), (0, 4), (1, 2), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)];
    let number = number as usize;
    let (left_knight, right_knight) = KNIGHTS[number / 96];

    // Rooks stand in for the files that are still free.
    let mut roles = [Role::Rook; 8];
    roles[2 * (number % 4) + 1] = Role::Bishop;
    roles[2 * (number / 4 % 4)] = Role::Bishop;
    for (role, nth_free) in [
        (Role::Queen, number / 16 % 6),
        (Role::Knight, right_knight),
        (Role::Knight, left_knight),
        (Role::King, 1),
    ] {
        if let Some(free) = roles.iter_mut().filter(|role| **role == Role::Rook).nth(nth_free) {
            *free = role;
        }
    }
    roles
}
