//! Recognises an ending by its material, and applies its rule.

use tabiya_board::{Color, Position, Role};
use tabiya_eval::Score;

use crate::ending::Ending;
use crate::{lone_king, one_each};

/// An evaluator's `score` of `position`, for the side to move, corrected by what is known of the
/// ending. Other positions keep their score, at the cost of a few bit operations.
///
/// ```
/// use tabiya_endgame::correct;
/// use tabiya_eval::Score;
///
/// let wrong_bishop = "k7/8/P7/P7/8/2K1B3/8/8 w - - 0 1".parse()?;
/// assert_eq!(correct(&wrong_bishop, Score::cp(430)), Score::ZERO);
/// # Ok::<(), tabiya_board::FenError>(())
/// ```
#[inline(always)]
pub fn correct(position: &Position, score: Score) -> Score {
    let others = position.by_role(Role::Knight)
        | position.by_role(Role::Rook)
        | position.by_role(Role::Queen);
    if has_lone_king(position) || position.occupied().count() <= 4 || others.is_empty() {
        apply_rule(position, score)
    } else {
        score
    }
}

#[inline(always)]
fn has_lone_king(position: &Position) -> bool {
    !position.by_color(Color::White).has_several() || !position.by_color(Color::Black).has_several()
}

#[inline(never)]
fn apply_rule(position: &Position, score: Score) -> Score {
    let us = position.side_to_move();
    if !has_lone_king(position) && position.occupied().count() > 4 {
        // The defender's own men may spoil a fortress, so a little of the score is left.
        let leader = if score > Score::ZERO { us } else { !us };
        let is_fortress = Ending::new(position, leader).is_rook_pawn_fortress();
        return if is_fortress { Score::cp(score.raw() / 16) } else { score };
    }
    let ending = Ending::of(position);
    let sign = if ending.is_strong_to_move() { 1 } else { -1 };
    let for_strong = if has_lone_king(position) {
        lone_king::evaluate(ending)
    } else {
        one_each::evaluate(ending, sign * score.raw())
    };
    Score::cp(sign * for_strong)
}
