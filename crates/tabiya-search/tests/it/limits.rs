use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use tabiya_eval::Score;
use tabiya_search::{Clock, Control, Limits, Outcome, Search, Signals, TimeLeft};

use crate::{KIWIPETE, game, searcher};

pub(crate) const MILLISECOND: Duration = Duration::from_millis(1);

/// Gains a millisecond whenever it is read, so that tests do not depend on the machine's speed.
#[derive(Default)]
pub(crate) struct Ticker(AtomicU32);

impl Clock for Ticker {
    fn elapsed(&self) -> Duration {
        MILLISECOND * self.0.fetch_add(1, Ordering::Relaxed)
    }
}

fn ticked(limits: &Limits, signals: &Signals, mut at_depth: impl FnMut(u32)) -> Outcome {
    let control = Control { clock: &Ticker::default(), signals };
    searcher()
        .search_with(&game(KIWIPETE, ""), limits, control, &mut |report| at_depth(report.depth))
}

pub(crate) fn on_the_clock(remaining: Duration) -> Limits {
    let mut limits = Limits::default();
    limits.clock = Some(TimeLeft::new(remaining, Duration::ZERO, None));
    limits
}

#[test]
fn a_node_limit_is_exact_and_a_soft_one_finishes_its_depth() {
    let game = game(KIWIPETE, "");
    assert_eq!(searcher().search(&game, &Limits::nodes(4321)).nodes, 4321);
    let soft = searcher().search(&game, &Limits::soft_nodes(4321));
    assert_eq!(soft.nodes, searcher().search(&game, &Limits::depth(soft.depth)).nodes);
    assert!(searcher().search(&game, &Limits::depth(soft.depth - 1)).nodes < 4321);
}

#[test]
fn the_smallest_limits_still_give_a_searched_move() {
    let stopped = Signals::new();
    stopped.stop();
    for (limits, signals) in [
        (Limits::nodes(0), &Signals::new()),
        (Limits::depth(0), &Signals::new()),
        (Limits::move_time(Duration::ZERO), &Signals::new()),
        (on_the_clock(Duration::ZERO), &Signals::new()),
        (Limits::default(), &stopped),
    ] {
        let outcome = ticked(&limits, signals, |_| {});
        assert!(outcome.depth == 1 && outcome.best_move().is_some(), "{limits:?}");
    }
}

#[test]
fn a_move_time_is_used_up_and_a_clock_is_not() {
    let fixed = ticked(&Limits::move_time(40 * MILLISECOND), &Signals::new(), |_| {});
    assert!((40..=41).contains(&fixed.elapsed.as_millis()));
    let clocked = ticked(&on_the_clock(1000 * MILLISECOND), &Signals::new(), |_| {});
    assert!((10..200).contains(&clocked.elapsed.as_millis()));
}

#[test]
fn pondering_outlasts_the_clock_and_ends_with_the_hit() {
    let signals = Signals::new();
    signals.set_pondering(true);
    let outcome =
        ticked(&on_the_clock(MILLISECOND), &signals, |depth| signals.set_pondering(depth < 7));
    assert_eq!(outcome.depth, 7);
}

#[test]
fn a_mate_limit_stops_at_the_mate() {
    let mut limits = Limits::default();
    limits.mate = Some(2);
    let outcome = searcher().search(&game("7k/8/8/8/8/8/R7/1R4K1 w - - 0 1", ""), &limits);
    assert_eq!(outcome.score(), Score::mate_in(3));
    assert!(outcome.depth < 12);
}

#[test]
fn a_search_without_limits_ends_at_the_greatest_depth() {
    let outcome = searcher().search(&game("7k/8/8/8/8/8/8/K7 w - - 0 1", ""), &Limits::default());
    assert_eq!((outcome.depth, outcome.score()), (127, Score::ZERO));
}

#[test]
fn a_board_full_of_queens_settles() {
    let game = game("rnbqkbnr/qqqqqqqq/8/8/8/8/QQQQQQQQ/RNBQKBNR w - - 0 1", "");
    assert!(searcher().search(&game, &Limits::depth(1)).nodes < 200_000);
}

#[test]
fn the_pace_scales_the_time_taken_and_the_least_time_yields_to_the_hard_limit() {
    let taken = |percent, least: u32| {
        let mut limits = Limits::clock(TimeLeft::new(1000 * MILLISECOND, Duration::ZERO, None));
        (limits.time_percent, limits.min_time) = (percent, least * MILLISECOND);
        let control = Control { clock: &Ticker::default(), signals: &Signals::new() };
        let outcome = searcher().search_with(&game(KIWIPETE, ""), &limits, control, &mut |_| {});
        assert!(outcome.elapsed <= limits.time_budget().unwrap().1 + 2 * MILLISECOND);
        outcome.elapsed
    };
    assert!(taken(20, 0) < taken(100, 0) && taken(100, 0) < taken(500, 0));
    assert!(taken(100, 0) < 80 * MILLISECOND && taken(100, 80) >= 80 * MILLISECOND);
    assert!(taken(100, 5000) < 200 * MILLISECOND);
}
