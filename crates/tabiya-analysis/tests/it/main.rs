//! Tests of the public interface.

mod journal;
mod openings;
mod puzzles;
mod report;
mod review;
mod suite;
#[cfg(unix)]
mod uci;

use tabiya_analysis::Analyst;
use tabiya_board::{Game, Move};
use tabiya_eval::{Bound, Score};
use tabiya_search::{
    Control, Limits, Line, Outcome, Report, Search, Signals, Stopwatch, TableError,
};

/// A search whose answers the test gives: a move and its score for each depth.
struct Scripted<F>(F);

impl<F: FnMut(&Game) -> Vec<(Move, Score)> + Send> Search for Scripted<F> {
    fn search_with(
        &mut self,
        game: &Game,
        _: &Limits,
        _: Control<'_>,
        report: &mut dyn FnMut(&Report),
    ) -> Outcome {
        let mut outcome = Report::default();
        for (mv, score) in self.0(game) {
            outcome.depth += 1;
            outcome.lines = vec![Line::new(score, Bound::Exact, &[mv])].into();
            report(&outcome);
        }
        outcome
    }

    fn set_threads(&mut self, _: usize) {}

    fn set_table_size(&mut self, _: usize) -> Result<(), TableError> {
        Ok(())
    }

    fn clear(&mut self) {}
}

fn with_analyst<R>(search: &mut dyn Search, work: impl FnOnce(&mut Analyst<'_>) -> R) -> R {
    let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
    work(&mut Analyst::new(search, Limits::depth(6), control))
}
