//! Inside the search, scores are the plain integers of [`Score::raw`]: windows and margins
//! pass through numbers that are no score.

use tabiya_eval::{MAX_PLY, Score};

pub(crate) const DRAW: i32 = 0;
pub(crate) const INFINITE: i32 = Score::mate_in(0).raw() + 1;
/// Stands for a score that is not known.
pub(crate) const NONE: i32 = INFINITE + 1;

#[inline(always)]
pub(crate) const fn mate_in(ply: usize) -> i32 {
    Score::mate_in(0).raw() - ply as i32
}

#[inline(always)]
pub(crate) const fn is_win(value: i32) -> bool {
    value > Score::MAX_CP
}

#[inline(always)]
pub(crate) const fn is_loss(value: i32) -> bool {
    value < -Score::MAX_CP
}

/// Also true of [`NONE`] and [`INFINITE`].
#[inline(always)]
pub(crate) const fn is_decisive(value: i32) -> bool {
    value.abs() > Score::MAX_CP
}

/// Counts a proven result from the node at `ply`, as the table must: it is reached at many plies.
#[inline(always)]
pub(crate) const fn relative_to_node(value: i32, ply: usize) -> i32 {
    if is_decisive(value) && value != NONE { value + value.signum() * ply as i32 } else { value }
}

/// The reverse of [`relative_to_node`].
#[inline(always)]
pub(crate) const fn relative_to_root(value: i32, ply: usize) -> i32 {
    if is_decisive(value) && value != NONE { value - value.signum() * ply as i32 } else { value }
}

/// Moves an estimate by `centipawns`, and leaves a proven result alone.
pub(crate) const fn shift(value: i32, centipawns: i32) -> i32 {
    if is_decisive(value) { value } else { Score::cp(value.saturating_add(centipawns)).raw() }
}

/// A bound that fell between the kinds of score becomes the slowest result of its sign.
pub(crate) fn to_score(value: i32) -> Score {
    Score::from_raw(value).unwrap_or_else(|| {
        let win = Score::table_win_in(MAX_PLY as u32);
        if value > 0 { win } else { -win }
    })
}
