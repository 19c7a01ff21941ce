//! Following a search while it runs.

use tabiya_board::Move;

use crate::Report;

/// Hears of a search's progress, on the thread that called
/// [`search_observed`](crate::Search::search_observed). A closure that takes a [`Report`] is one.
///
/// ```
/// use tabiya_board::Game;
/// use tabiya_hce::Hce;
/// use tabiya_search::{Control, CurrentMove, Limits, Observer, Report, Search, Searcher};
/// use tabiya_search::{Signals, Stopwatch};
///
/// struct Log(Vec<String>);
///
/// impl Observer for Log {
///     fn report(&mut self, report: &Report) {
///         self.0.push(format!("depth {}", report.depth));
///     }
///
///     fn current_move(&mut self, current: CurrentMove) {
///         self.0.push(format!("currmovenumber {}", current.number));
///     }
/// }
///
/// let mut log = Log(Vec::new());
/// let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
/// let mut searcher = Searcher::new(Hce::default());
/// searcher.search_observed(&Game::default(), &Limits::depth(1), control, &mut log);
/// assert_eq!(log.0[19..], ["currmovenumber 20", "depth 1"]);
/// ```
pub trait Observer {
    /// Called after each depth. The last report equals the outcome.
    fn report(&mut self, report: &Report);

    /// Called as alpha-beta starts on a root move. The first depths pass in microseconds, so an
    /// engine shows these only after some seconds. A Monte-Carlo tree has no current move.
    fn current_move(&mut self, _current: CurrentMove) {}
}

impl<F: FnMut(&Report)> Observer for F {
    fn report(&mut self, report: &Report) {
        self(report);
    }
}

/// The root move that is being searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "currmove")]
#[non_exhaustive]
pub struct CurrentMove {
    /// The move.
    pub mv: Move,
    /// Its place in this pass over the root, from 1. The moves of better lines count as before it.
    #[doc(alias = "currmovenumber")]
    pub number: u32,
    /// The depth of the iteration, in plies.
    pub depth: u32,
}
