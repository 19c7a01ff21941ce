//! The key of Polyglot opening books.

use super::polyglot_numbers::NUMBERS;
use crate::{Color, Position, Role};

const CASTLING: usize = 768;
const EN_PASSANT: usize = 772;
const WHITE_TO_MOVE: usize = 780;

impl Position {
    /// The key under which a Polyglot book files this position, computed on demand.
    ///
    /// It counts the en-passant square whenever a pawn attacks it, even a pinned one. FEN output
    /// omits such a square, so in that one case equal positions can differ in this key.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// assert_eq!(Position::start().polyglot_key(), 0x463b_9618_1691_fc9c);
    /// ```
    #[doc(alias = "zobrist_hash")]
    pub fn polyglot_key(&self) -> u64 {
        let mut key = 0;
        for role in Role::ALL {
            for color in Color::ALL {
                let kind = 2 * role.index() + (!color).index();
                for square in self.pieces(color, role) {
                    key ^= NUMBERS[64 * kind + square.index()];
                }
            }
        }
        let rights = self.castling_mask();
        for right in (0..4).filter(|right| rights >> right & 1 != 0) {
            key ^= NUMBERS[CASTLING + right];
        }
        if let Some(square) = self.en_passant.attacked() {
            key ^= NUMBERS[EN_PASSANT + square.file().index()];
        }
        if self.side_to_move == Color::White {
            key ^= NUMBERS[WHITE_TO_MOVE];
        }
        key
    }
}
