//! How the class of each position in a search changes its score and its pruning.

use tabiya_board::Position;
use tabiya_eval::{Score, Selectivity};

use crate::Class;
use crate::features::pieces;

/// The largest score of the class [`Class::Capablanca`], in centipawns.
const LEVEL: i32 = (Class::BOUNDARIES[2] * 100 - 1) / Class::PAWN;

/// The [`pieces`] halfway between a pawn ending and a full board.
const HALF_OF_THE_PIECES: i32 = 9;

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

/// How a side of this class spends its search.
///
/// Tal looks deeper into checks and captures. Petrosian looks deeper into quiet defences and trusts
/// static scores less. Capablanca, in no hurry, drops late quiet moves sooner.
pub(crate) fn selectivity(class: Class) -> Selectivity {
    let (margin, quiet_depth, forcing_depth) = match class {
        Class::Petrosian => (2, 12, 0),
        Class::PetrosianCapablanca => (1, 0, 0),
        Class::Capablanca => (0, -12, 0),
        Class::CapablancaTal => (0, -6, 48),
        Class::Tal => (0, 0, 96),
    };
    let mut selectivity = Selectivity::default();
    selectivity.margin = margin;
    selectivity.quiet_depth = quiet_depth;
    selectivity.forcing_depth = forcing_depth;
    selectivity
}
