//! The clock and the flags through which a caller controls a search.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A source of time, passed in so that tests and WebAssembly can supply their own.
///
/// ```
/// use std::time::Duration;
///
/// use tabiya_board::Game;
/// use tabiya_hce::Hce;
/// use tabiya_search::{Clock, Control, Limits, Search, Searcher, Signals};
///
/// struct Late;
///
/// impl Clock for Late {
///     fn elapsed(&self) -> Duration {
///         Duration::from_secs(60)
///     }
/// }
///
/// let control = Control { clock: &Late, signals: &Signals::new() };
/// let limits = Limits::move_time(Duration::from_secs(1));
/// let mut searcher = Searcher::new(Hce::default());
/// let outcome = searcher.search_with(&Game::default(), &limits, control, &mut |_| {});
/// assert_eq!(outcome.depth, 1, "one ply is always finished");
/// ```
pub trait Clock: Sync {
    /// The time since the move was asked for.
    fn elapsed(&self) -> Duration;
}

/// The system's monotonic clock.
#[derive(Clone, Copy, Debug)]
pub struct Stopwatch(Instant);

impl Stopwatch {
    /// Starts counting now.
    ///
    /// # Panics
    ///
    /// On `wasm32-unknown-unknown`, which has no clock. Implement [`Clock`] there.
    pub fn start() -> Self {
        Self(Instant::now())
    }
}

/// Counts from an earlier moment.
impl From<Instant> for Stopwatch {
    fn from(start: Instant) -> Self {
        Self(start)
    }
}

impl Clock for Stopwatch {
    fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }
}

/// Flags through which another thread steers one search.
#[derive(Debug, Default)]
pub struct Signals {
    stopped: AtomicBool,
    pondering: AtomicBool,
}

impl Signals {
    /// Neither stopped nor pondering.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends the search as soon as it has a move, which takes a one-ply search.
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Release);
    }

    /// Whether [`stop`](Self::stop) was called.
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Acquire)
    }

    /// While set, time limits do not end the search. The time spent still counts afterwards, so
    /// a long ponder is followed by a quick move.
    pub fn set_pondering(&self, pondering: bool) {
        self.pondering.store(pondering, Ordering::Release);
    }

    /// Whether the search is on the opponent's time.
    pub fn is_pondering(&self) -> bool {
        self.pondering.load(Ordering::Acquire)
    }
}

/// What a running search sees of the world. It will keep these two fields.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    /// The clock that time limits refer to.
    pub clock: &'a dyn Clock,
    /// The stop and ponder flags.
    pub signals: &'a Signals,
}

impl fmt::Debug for Control<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("signals", self.signals).finish_non_exhaustive()
    }
}
