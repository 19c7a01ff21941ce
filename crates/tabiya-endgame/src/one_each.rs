//! Endings of four men in which each side has one besides its king. Scores are centipawns for the
//! strong side.
//!
//! These are rules of thumb. A drawish ending scores next to nothing, with a slope towards where
//! its wins are: the search then finds those wins by the capture or promotion that ends them.

use tabiya_board::{File, Rank, Role, Square};

use crate::ending::{Ending, KNOWN_WIN};
use crate::geometry::{distance, file, from_centre, rank};
use crate::kpk;

/// `estimate` is the evaluator's score.
pub(crate) fn evaluate(ending: Ending<'_>, estimate: i32) -> i32 {
    let (Some((strong, strong_man)), Some((weak, weak_man))) =
        (ending.man(ending.strong), ending.man(!ending.strong))
    else {
        return estimate;
    };
    let (strong_king, weak_king) = (ending.strong_king, ending.weak_king);
    let pressure = 2 * from_centre(weak_king) + 7 - distance(strong_king, weak_king);
    match (strong, weak) {
        (Role::Pawn, Role::Pawn) => kpkp(ending, strong_man, weak_man, estimate),
        (Role::Knight | Role::Bishop, Role::Pawn) => -2 * (6 - rank(weak_man)),
        (Role::Rook, Role::Pawn) => krkp(ending, weak_man),
        (Role::Queen, Role::Pawn) => kqkp(ending, weak_man),
        (Role::Rook, Role::Bishop) => pressure / 2,
        // The knight is lost when it is cut off from its king.
        (Role::Rook, Role::Knight) => pressure / 2 + 2 * distance(weak_king, weak_man),
        // KQKR, KQKB and KQKN. The defence holds while the piece stays by its king.
        (Role::Queen, Role::Rook | Role::Bishop | Role::Knight) => {
            KNOWN_WIN + ending.lead() + 10 * (pressure + distance(weak_king, weak_man))
        }
        // KQKQ, KRKR, and minor pieces.
        _ => 0,
    }
}

/// The rook wins if its king gets back before the pawn and its own king have got through.
fn krkp(ending: Ending<'_>, pawn: Square) -> i32 {
    let (strong, weak) = (ending.strong_king, ending.weak_king);
    let goal = Square::new(pawn.file(), Rank::First);
    let tempo = i32::from(ending.is_strong_to_move());
    let is_blocked = strong.file() == pawn.file() && rank(strong) < rank(pawn);
    let is_abandoned = distance(weak, pawn) + tempo >= 4;
    let race = rank(pawn) + distance(weak, goal) + tempo - distance(strong, goal);
    if is_blocked || is_abandoned || race >= 3 {
        KNOWN_WIN - 200 + 10 * (rank(pawn) - distance(strong, goal))
    } else {
        (20 + 4 * race).max(0)
    }
}

/// The queen wins, unless a rook's or bishop's pawn is on its seventh rank with its king beside it,
/// and the other king is far. Stalemate then saves the defender.
fn kqkp(ending: Ending<'_>, pawn: Square) -> i32 {
    let approach = 7 - distance(ending.strong_king, pawn);
    let goal = Square::new(pawn.file(), Rank::First);
    let is_drawish = pawn.rank() == Rank::Second
        && matches!(pawn.file(), File::A | File::C | File::F | File::H)
        && distance(ending.weak_king, pawn) == 1
        && distance(ending.strong_king, goal) > 1;
    if is_drawish { 4 * approach } else { KNOWN_WIN + 300 + 20 * approach + 10 * rank(pawn) }
}

/// Drawn if neither pawn would win by itself. Otherwise the evaluator's score stands for a side
/// whose pawn would.
fn kpkp(ending: Ending<'_>, ours: Square, theirs: Square, estimate: i32) -> i32 {
    let wins_alone = |ending: Ending<'_>, pawn| {
        kpk::is_win(ending.strong_king, pawn, ending.weak_king, ending.is_strong_to_move())
    };
    let we_win = wins_alone(ending, ours);
    let they_win = wins_alone(ending.reversed(), theirs.flip_rank());
    let is_passed = (file(ours) - file(theirs)).abs() > 1 || rank(ours) >= rank(theirs);
    let may_win = if estimate > 0 { we_win } else { they_win };
    if may_win && is_passed && we_win != they_win { estimate } else { estimate / 8 }
}
