//! The interface of any search.

use tabiya_board::Game;

use crate::{Control, Limits, Observer, Outcome, Report, TableError};

/// A way to choose moves, with its evaluator and guide hidden.
///
/// ```
/// use tabiya_board::Game;
/// use tabiya_hce::Hce;
/// use tabiya_search::{Control, Limits, Search, Searcher, Signals, Stopwatch};
///
/// let mut search: Box<dyn Search> = Box::new(Searcher::new(Hce::default()));
/// search.set_threads(2);
/// search.set_table_size(4)?;
///
/// // Any thread may stop the search through the signals. Here a report does.
/// let signals = Signals::new();
/// let control = Control { clock: &Stopwatch::start(), signals: &signals };
/// let outcome = search.search_with(&Game::default(), &Limits::default(), control, &mut |report| {
///     if report.depth == 5 {
///         signals.stop();
///     }
/// });
/// assert_eq!(outcome.depth, 5);
/// # Ok::<(), tabiya_search::TableError>(())
/// ```
pub trait Search: Send {
    /// Searches the game's last position, calling `report` after each depth. The last report
    /// equals the outcome.
    ///
    /// It returns once there is nothing more to do, even if pondering or without limits.
    fn search_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: Control<'_>,
        report: &mut dyn FnMut(&Report),
    ) -> Outcome;

    /// [`search_with`](Self::search_with) for an [`Observer`], which also hears of each root move
    /// as its search begins. By default it gets only the reports.
    fn search_observed(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: Control<'_>,
        observer: &mut dyn Observer,
    ) -> Outcome {
        self.search_with(game, limits, control, &mut |report| observer.report(report))
    }

    /// Sets the number of threads, the caller's included. Zero counts as one, and more than
    /// [`MAX_THREADS`](crate::MAX_THREADS) as that. Each takes up to 2 MB besides its stack. If the system refuses
    /// that, there are fewer.
    fn set_threads(&mut self, threads: usize);

    /// Gives the transposition table this size, at least 1 MB. A new size empties it.
    ///
    /// # Errors
    ///
    /// If the memory cannot be had. The table is then unchanged.
    #[doc(alias = "hash")]
    fn set_table_size(&mut self, megabytes: usize) -> Result<(), TableError>;

    /// Forgets all earlier searches.
    #[doc(alias = "ucinewgame")]
    fn clear(&mut self);
}
