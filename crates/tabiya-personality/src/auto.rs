//! How the class of each position in a search, and signs of trouble in it, change its score and its pruning.

use tabiya_board::{Position, Role};
use tabiya_eval::{Score, Selectivity};

use crate::Class;
use crate::features::pieces;

/// The largest score of the class [`Class::Capablanca`], in centipawns.
const LEVEL: i32 = Class::Capablanca.max_score().raw();
/// The [`pieces`] halfway between a pawn ending and a full board.
const HALF_OF_THE_PIECES: i32 = 9;
/// The plies without a capture or pawn move that any plan may take.
const MANOEUVRE: i32 = 10;
/// A fortress seldom holds against more centipawns than this.
const FORTRESS: i32 = 300;
/// A side with one piece and no more moves than this may be in zugzwang.
const FEW_MOVES: usize = 8;

/// A lead counts for more the more pieces there are, so the side ahead keeps its attackers and the
/// side behind exchanges them.
///
/// Only the part beyond a level score changes, which leaves no jump between classes for the search
/// to chase.
#[inline(always)]
pub(crate) fn press_or_simplify(position: &Position, score: Score) -> Score {
    let lead = score.raw() - score.raw().clamp(-LEVEL, LEVEL);
    Score::cp(score.raw() + lead * (pieces(position) - HALF_OF_THE_PIECES) / 256)
}

/// A lead that makes no progress may be up against a fortress, so up to half of it is disbelieved.
#[inline(always)]
pub(crate) fn doubt_fortress(position: &Position, score: Score) -> Score {
    let idle = (position.halfmove_clock().min(100) as i32 - MANOEUVRE).clamp(0, 64);
    Score::cp(score.raw() - score.raw().clamp(-FORTRESS, FORTRESS) * idle / 128)
}

/// Whether passing might be better than any move, which a null move would then hide.
#[inline(always)]
pub(crate) fn fears_zugzwang(position: &Position) -> bool {
    let men = position.by_color(position.side_to_move()) & !position.by_role(Role::Pawn);
    men.count() == 2 && has_few_moves(position)
}

/// Few positions get here, so the move generator stays out of the search's code.
#[inline(never)]
fn has_few_moves(position: &Position) -> bool {
    position.count_moves() <= FEW_MOVES
}

/// How a side of this class spends its search, if it is the one to move at the root and if it is not.
///
/// Tal looks deeper into checks and captures. Petrosian looks deeper into quiet defences and trusts
/// static scores less. Capablanca, in no hurry, drops late quiet moves sooner.
///
/// A hard move looks bad at first, so it is searched deeper than its place in the order suggests,
/// and the opponent's lead after it is slow to be believed.
pub(crate) fn selectivity(class: Class, is_ours: bool) -> Selectivity {
    let (margin, quiet_depth, forcing_depth) = match class {
        Class::Petrosian => (2, 12, 0),
        Class::PetrosianCapablanca => (1, 0, 0),
        Class::Capablanca => (0, -12, 0),
        Class::CapablancaTal => (0, -6, 48),
        Class::Tal => (0, 0, 96),
    };
    let (lead_margin, quiet_care) = if is_ours { (0, 150) } else { (14, -100) };
    let mut selectivity = Selectivity::default();
    selectivity.margin = margin;
    selectivity.lead_margin = lead_margin;
    selectivity.quiet_depth = quiet_depth + quiet_care;
    selectivity.forcing_depth = forcing_depth;
    selectivity.root_depth = 1280;
    selectivity
}
