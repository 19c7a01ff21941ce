//! How much of the clock one move may take.

use std::time::Duration;

use crate::{Limits, TimeLeft};

/// No move is given longer, which keeps the arithmetic far from overflow.
const A_YEAR: Duration = Duration::from_hours(24 * 365);
/// What stays on the clock whatever the increment, since a busy machine can stall a process for
/// a few hundred milliseconds.
const STALL_RESERVE: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TimeManager {
    /// No new depth starts after this, scaled by how settled the search is.
    soft: Option<Duration>,
    /// The search stops here, wherever it is.
    hard: Option<Duration>,
    /// The soft limit is never scaled below this.
    least: Duration,
}

/// How settled the choice of move is after a depth.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BestMoveStability {
    /// The share of all nodes that went into the best move.
    pub(crate) effort: f64,
    /// Depths in a row that chose this move.
    pub(crate) stability: u32,
    /// Centipawns by which the score is below its recent average.
    pub(crate) score_drop: i32,
    pub(crate) only_move: bool,
}

impl TimeManager {
    pub(crate) fn new(limits: &Limits) -> Self {
        let shares = limits.time_budget();
        // The overhead takes at most half, or a short fixed time would leave nothing to search in.
        let fixed = limits.move_time.map(|time| time.saturating_sub(limits.overhead.min(time / 2)));
        let hard = shares.map(|(_, hard)| hard).into_iter().chain(fixed).min();
        Self { soft: shares.map(|(soft, _)| soft), hard, least: limits.min_time }
    }

    pub(crate) fn is_timed(self) -> bool {
        self.hard.is_some()
    }

    pub(crate) fn is_spent(self, elapsed: Duration) -> bool {
        self.hard.is_some_and(|hard| elapsed >= hard)
    }

    pub(crate) fn allows_another_depth(
        self,
        elapsed: Duration,
        stability: BestMoveStability,
    ) -> bool {
        let scaled = |soft: Duration| soft.mul_f64(stability.time_scale()).max(self.least);
        !self.is_spent(elapsed) && self.soft.is_none_or(|soft| elapsed < scaled(soft))
    }
}

impl BestMoveStability {
    fn time_scale(self) -> f64 {
        if self.only_move {
            return 0.05;
        }
        let effort = 1.5 * (1.55 - self.effort);
        let stability = 1.3 - 0.06 * f64::from(self.stability.min(7));
        let trend = (1.0 + f64::from(self.score_drop) / 100.0).clamp(0.9, 1.5);
        effort * stability * trend
    }
}

/// The soft and the hard limit.
pub(crate) fn shares_of(clock: TimeLeft, overhead: Duration, percent: u32) -> (Duration, Duration) {
    let (remaining, increment) = (clock.remaining.min(A_YEAR), clock.increment.min(A_YEAR));
    let moves_to_go = clock.moves_to_go.filter(|&moves| moves > 0);
    let usable = remaining.saturating_sub(overhead);
    let above_reserve = usable.saturating_sub(STALL_RESERVE);
    // Every later move loses the overhead too, unless the increment pays for it.
    let later_moves = moves_to_go.map_or(50, |moves| moves.min(50) - 1);
    let later_lag = overhead.saturating_sub(increment).saturating_mul(later_moves);
    // With no control to reach, playing at once for the sake of moves that may never come loses.
    let later_lag =
        if moves_to_go.is_some() { later_lag } else { later_lag.min(above_reserve * 2 / 3) };
    // Inside the reserve, moves get ever quicker but are still searched.
    let least = (usable / 10).mul_f64(usable.div_duration_f64(STALL_RESERVE).min(1.0));
    let available = above_reserve.saturating_sub(later_lag).max(least);
    let (share, most) = match moves_to_go {
        None => (available / 28, available * 2 / 5),
        Some(moves) => {
            (available * 3 / (4 * moves.min(24) + 1), available * 4 / (moves.min(12) + 4))
        }
    };
    let soft = (share + increment * 2 / 5) * percent / 100;
    (soft.min(most), (soft * 5).min(most))
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);

    #[test]
    fn a_repeating_control_survives_every_move_taking_its_hard_limit() {
        let overhead = 10 * MILLISECOND;
        let mut remaining = 60_000 * MILLISECOND;
        for moves in (1..=40).rev() {
            let clock = TimeLeft { remaining, increment: Duration::ZERO, moves_to_go: Some(moves) };
            let (soft, hard) = shares_of(clock, overhead, 1000);
            assert!(soft <= hard && hard + overhead < remaining, "{moves} moves to go");
            remaining -= hard + overhead;
        }
    }

    #[test]
    fn the_reserve_stays_on_the_clock_when_every_move_takes_its_hard_limit() {
        let overhead = 10 * MILLISECOND;
        for increment in [10, 20, 100, 1000].map(|it| it * MILLISECOND) {
            let mut remaining = 2000 * MILLISECOND;
            for _ in 0..300 {
                remaining -= shares_of(TimeLeft::new(remaining, increment, None), overhead, 1000).1;
                assert!(remaining > 300 * MILLISECOND, "{remaining:?} with {increment:?}");
                remaining += increment;
            }
        }
    }

    #[test]
    fn one_second_lasts_200_moves_that_each_lag_two_milliseconds() {
        let mut remaining = 1000 * MILLISECOND;
        for _ in 0..200 {
            let (soft, _) =
                shares_of(TimeLeft::new(remaining, Duration::ZERO, None), 10 * MILLISECOND, 100);
            remaining = remaining.saturating_sub(soft * 3 / 2 + 2 * MILLISECOND);
        }
        assert!(remaining > 50 * MILLISECOND, "{remaining:?}");
    }

    #[test]
    fn a_large_overhead_leaves_time_to_think() {
        let remaining = 2000 * MILLISECOND;
        let clock = TimeLeft { remaining, increment: Duration::ZERO, moves_to_go: None };
        assert!(shares_of(clock, 100 * MILLISECOND, 100).0 >= 15 * MILLISECOND);
    }

    #[test]
    fn an_increment_is_not_spent_before_it_arrives() {
        for remaining in [Duration::ZERO, MILLISECOND, 400 * MILLISECOND, Duration::MAX] {
            let clock = TimeLeft { remaining, increment: Duration::MAX, moves_to_go: None };
            assert!(shares_of(clock, Duration::ZERO, 1000).1 <= remaining / 2);
        }
    }
}
