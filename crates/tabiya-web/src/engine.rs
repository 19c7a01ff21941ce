//! The models, and searches with them.

use std::sync::Arc;

use tabiya_board::{Ending, Game};
use tabiya_book::Book;
use tabiya_eval::{Blend, Either, Score};
use tabiya_hce::Hce;
use tabiya_logistic::Logistic;
use tabiya_nnue::{Network, Nnue};
use tabiya_personality::Personality;
use tabiya_search::{Control, Limits, Outcome, Search, Searcher, Signals, Stopwatch};
use tabiya_skill::Level;

use crate::limits::GLANCE_NODES;

pub(crate) struct Models {
    pub(crate) book: Book,
    pub(crate) logistic: Logistic,
    network: Arc<Network>,
}

impl Models {
    pub(crate) fn embedded() -> Self {
        Self {
            book: Book::embedded(),
            logistic: Logistic::default(),
            network: Network::embedded().into(),
        }
    }

    fn evaluator(&self, level: Level) -> Either<Nnue, Blend<Hce, Logistic>> {
        match level.models() {
            Some((weights, logistic)) => {
                Either::Second(Blend::new(Hce::new(weights), logistic, level.logistic_share()))
            }
            None => Either::First(Nnue::new(Arc::clone(&self.network))),
        }
    }
}

/// What one request works with. Each search starts afresh, so an answer depends on the request alone.
pub(crate) struct Engine<'a> {
    pub(crate) models: &'a Models,
    pub(crate) signals: &'a Signals,
}

impl Engine<'_> {
    /// A search with the best evaluation and no style, for judging.
    pub(crate) fn neutral_search(&self) -> impl Search + use<> {
        Searcher::new(self.models.evaluator(Level::FULL)).with_guide(None::<Personality>)
    }

    pub(crate) fn analyse(&self, game: &Game, limits: &Limits) -> Outcome {
        self.run(&mut self.neutral_search(), game, limits)
    }

    /// A quick score for the side to move.
    pub(crate) fn glance(&self, game: &Game) -> Score {
        match game.ending() {
            Some(Ending::Checkmate { .. }) => Score::mated_in(0),
            Some(_) => Score::ZERO,
            None => self.analyse(game, &Limits::nodes(GLANCE_NODES)).score(),
        }
    }

    /// Searches with what `level` knows, and the personality that the position calls for.
    pub(crate) fn think(&self, level: Level, game: &Game, limits: &Limits) -> Outcome {
        let searcher = Searcher::new(self.models.evaluator(level));
        self.run(&mut searcher.with_guide(Some(Personality::auto())), game, limits)
    }

    fn run(&self, search: &mut dyn Search, game: &Game, limits: &Limits) -> Outcome {
        let control = Control { clock: &Stopwatch::start(), signals: self.signals };
        search.search_with(game, limits, control, &mut |_| {})
    }
}
