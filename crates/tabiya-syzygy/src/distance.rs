//! The distance to zeroing (DTZ), and the fifty-move counter that it serves.

use tabiya_board::{Move, Position, Role};
use tabiya_eval::TableResult::{self, BlessedLoss, CursedWin, Draw, Loss, Win};

/// The value of the fifty-move counter at which a game is drawn.
pub(crate) const FIFTY_MOVES: u32 = 100;

/// How far best play is from the next capture, pawn move or mate: the DTZ of a position.
///
/// ```
/// use tabiya_eval::TableResult;
/// use tabiya_syzygy::Tablebases;
///
/// // A game that is over needs no file.
/// let mated = "R1k5/8/2K5/8/8/8/8/8 b - - 0 1".parse()?;
/// let distance = Tablebases::default().distance(&mated)?;
/// assert_eq!((distance.result, distance.plies), (TableResult::Loss, 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "dtz")]
#[non_exhaustive]
pub struct Distance {
    /// The result for the side to move, with the fifty-move counter taken as zero.
    pub result: TableResult,
    /// Plies up to and including that move: 0 for a draw or if the side to move is mated. It
    /// exceeds 100 for a cursed win or blessed loss, by adding 100 if the curse lies in a later phase.
    pub plies: u32,
    /// Whether the table counts in whole moves, so that the truth may be one ply more.
    pub rounded: bool,
}

impl Distance {
    /// The distance when the best move itself zeroes the counter.
    pub(crate) fn at_once(result: TableResult) -> Self {
        let plies = match result {
            Draw => 0,
            Win | Loss => 1,
            CursedWin | BlessedLoss => FIFTY_MOVES + 1,
        };
        Self { result, plies, rounded: false }
    }

    /// The same distance for the other side, before a move that does not zero the counter.
    pub(crate) fn one_ply_earlier(self) -> Self {
        let plies = if self.result == Draw { 0 } else { self.plies + 1 };
        Self { result: opposite(self.result), plies, ..self }
    }
}

pub(crate) fn opposite(result: TableResult) -> TableResult {
    match result {
        Loss => Win,
        BlessedLoss => CursedWin,
        Draw => Draw,
        CursedWin => BlessedLoss,
        Win => Loss,
    }
}

pub(crate) fn is_zeroing(position: &Position, mv: Move) -> bool {
    position.captured(mv).is_some() || position.mover(mv).role() == Role::Pawn
}
