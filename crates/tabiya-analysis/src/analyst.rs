//! A search with the limits that it gets for each position.

use std::fmt;
use std::time::Duration;

use tabiya_board::Game;
use tabiya_search::{Clock, Control, Limits, Outcome, Report, Search};
use thiserror::Error;

use crate::judgement::Thresholds;

/// The work was stopped through its [`Signals`](tabiya_search::Signals) before it was done.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("the analysis was stopped")]
#[non_exhaustive]
pub struct Stopped;

/// Reviews games, attempts problems and plays openings. The [crate's page](crate) has an example.
///
/// The search is cleared before each game or problem, so no result depends on an earlier one. Call
/// it on a thread with [`STACK_SIZE`](tabiya_search::STACK_SIZE).
pub struct Analyst<'a> {
    pub(crate) search: &'a mut dyn Search,
    pub(crate) thresholds: Thresholds,
    pub(crate) scale: u16,
    limits: Limits,
    control: Control<'a>,
}

impl<'a> Analyst<'a> {
    /// What 100 of Tabiya's centipawns are worth in Stockfish's. The manual's page on analysis gives the method.
    pub const DEFAULT_SCALE: u16 = 125;

    /// `limits` apply to each position anew, and `control` stops the whole of the work.
    pub fn new(search: &'a mut dyn Search, limits: Limits, control: Control<'a>) -> Self {
        Self {
            search,
            thresholds: Thresholds::default(),
            scale: Self::DEFAULT_SCALE,
            limits,
            control,
        }
    }

    /// Changes how much a move must lose to be marked.
    #[must_use]
    pub fn with_thresholds(self, thresholds: Thresholds) -> Self {
        Self { thresholds, ..self }
    }

    /// Says what 100 of the search's centipawns are worth in Stockfish's, by which moves are graded.
    /// Scores are still shown as the search gave them.
    #[must_use]
    pub fn with_scale(self, scale: u16) -> Self {
        Self { scale, ..self }
    }

    pub(crate) fn limits(&self) -> Limits {
        self.limits.clone()
    }

    pub(crate) fn check_stop(&self) -> Result<(), Stopped> {
        if self.control.signals.is_stopped() { Err(Stopped) } else { Ok(()) }
    }

    /// Searches one position, on a clock that starts now.
    pub(crate) fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        report: &mut dyn FnMut(&Report),
    ) -> Result<Outcome, Stopped> {
        let lap = Lap { clock: self.control.clock, start: self.control.clock.elapsed() };
        let control = Control { clock: &lap, signals: self.control.signals };
        let outcome = self.search.search_with(game, limits, control, report);
        self.check_stop().map(|()| outcome)
    }
}

impl fmt::Debug for Analyst<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Analyst").field("limits", &self.limits).finish_non_exhaustive()
    }
}

/// The time since one search began.
struct Lap<'a> {
    clock: &'a dyn Clock,
    start: Duration,
}

impl Clock for Lap<'_> {
    fn elapsed(&self) -> Duration {
        self.clock.elapsed().saturating_sub(self.start)
    }
}
