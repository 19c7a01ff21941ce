//! Learning how much time each move loses outside the engine.
//!
//! After a move, the engine knows what its clock should read. What the client reports with the next request is
//! less by the time that went on pipes, the network and the client itself.

use std::mem;
use std::time::{Duration, Instant};

use tabiya_board::{Game, Key};
use tabiya_search::TimeLeft;

/// The moves that the estimate looks back on.
const WINDOW: usize = 16;

#[derive(Default)]
pub(crate) struct Lag {
    /// The clock of the running search, and when it began to count down.
    clock: Option<TimeLeft>,
    started: Option<Instant>,
    expected: Option<Expected>,
    /// The latest first.
    samples: [Duration; WINDOW],
}

/// What the clock should read, one move by each side after the position with this key.
struct Expected {
    key: Key,
    remaining: Duration,
    /// What it read before the move.
    before: Duration,
    is_sampled: bool,
}

impl Lag {
    /// Takes the clock for a search of `game`. A later clock for the same turn replaces an earlier one, since
    /// under xboard pondering starts before the client has sent it.
    pub(crate) fn observe(&mut self, game: &Game, clock: Option<TimeLeft>) {
        self.clock = clock;
        let last_turn = game.positions().iter().nth_back(2);
        if let (Some(expected), Some(clock), Some(last_turn)) = (&mut self.expected, clock, last_turn)
            && last_turn.key() == expected.key
            // A script that sends the same clock every time has no lag to show.
            && clock.remaining != expected.before
        {
            if !mem::replace(&mut expected.is_sampled, true) {
                self.samples.rotate_right(1);
            }
            self.samples[0] = expected.remaining.saturating_sub(clock.remaining);
        }
    }

    pub(crate) fn start_clock(&mut self, now: Instant) {
        self.started = Some(now);
    }

    /// Notes that the move in `game` is sent.
    pub(crate) fn stop_clock(&mut self, game: &Game, now: Instant) {
        // At the end of a period the clock is filled by an amount that UCI does not state.
        let clock = self.clock.filter(|clock| clock.moves_to_go != Some(1));
        self.expected = clock.zip(self.started).map(|(clock, started)| Expected {
            key: game.position().key(),
            before: clock.remaining,
            is_sampled: false,
            remaining: clock
                .remaining
                .saturating_add(clock.increment)
                .saturating_sub(now - started),
        });
    }

    /// The second largest of the recent lags. One stall, or a clock that the user has changed, says nothing of
    /// the next move, and the search keeps a reserve for it.
    pub(crate) fn estimate(&self) -> Duration {
        let mut samples = self.samples;
        samples.sort_unstable();
        samples[WINDOW - 2]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The estimate, in milliseconds, after moves that each think for 50 ms and lose these lags.
    fn estimate_after(lags: &[u64]) -> u128 {
        let (mut lag, mut game, now) = (Lag::default(), Game::default(), Instant::now());
        let (thinking, increment) = (Duration::from_millis(50), Duration::from_millis(20));
        let mut remaining = Duration::from_mins(1);
        for &lost in lags.iter().chain(&[0]) {
            lag.observe(&game, Some(TimeLeft::new(remaining, increment, None)));
            lag.start_clock(now);
            lag.stop_clock(&game, now + thinking);
            remaining += increment;
            remaining -= thinking + Duration::from_millis(lost);
            for _ in 0..2 {
                game.play(game.position().legal_moves()[0]).unwrap();
            }
        }
        lag.estimate().as_millis()
    }

    #[test]
    fn a_steady_lag_is_learned_and_later_forgotten() {
        assert_eq!(estimate_after(&[120, 100]), 100);
        assert_eq!(estimate_after(&[[120, 100].as_slice(), &[3; WINDOW]].concat()), 3);
    }

    #[test]
    fn one_stall_is_no_lag() {
        assert_eq!(estimate_after(&[1, 30_000, 2]), 2);
    }
}
