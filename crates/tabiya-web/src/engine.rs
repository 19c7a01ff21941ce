//! The models, and searches with them.

use std::sync::Arc;

use tabiya_board::cpu::Cpu;
use tabiya_board::{Ending, Game, Move, Position};
use tabiya_book::Book;
use tabiya_eval::{Blend, Evaluator, Score};
use tabiya_hce::{Group, Hce, Weights};
use tabiya_logistic::Logistic;
use tabiya_nnue::{Network, Nnue};
use tabiya_personality::Personality;
use tabiya_search::{Control, Limits, Outcome, Search, Searcher, Signals, Stopwatch};
use tabiya_skill::{Knowledge, Level};

use crate::limits::GLANCE_NODES;

pub(crate) struct Models {
    pub(crate) book: Book,
    pub(crate) logistic: Logistic,
    network: Arc<Network>,
    weights: Weights,
}

impl Models {
    pub(crate) fn embedded() -> Self {
        Self {
            book: Book::embedded(),
            logistic: Logistic::default(),
            network: Network::embedded().into(),
            weights: Weights::default(),
        }
    }

    fn evaluator(&self, level: Level) -> AnyEvaluator {
        let weights = self.weights.clone();
        let weights = match level.knowledge() {
            Knowledge::Network => return AnyEvaluator::Nnue(Nnue::new(Arc::clone(&self.network))),
            Knowledge::HandCrafted => weights,
            Knowledge::Basic => weights.without(Group::PawnStructure).without(Group::KingSafety),
        };
        let share = level.logistic_share();
        AnyEvaluator::Blend(Blend::new(Hce::new(weights), self.logistic.clone(), share))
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

/// One type for all levels, so that the search is compiled once.
#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "a search has one, and a box would slow every node")]
enum AnyEvaluator {
    Nnue(Nnue),
    Blend(Blend<Hce, Logistic>),
}

macro_rules! each {
    ($value:expr, $evaluator:ident => $body:expr) => {
        match $value {
            AnyEvaluator::Nnue($evaluator) => $body,
            AnyEvaluator::Blend($evaluator) => $body,
        }
    };
}

impl Evaluator for AnyEvaluator {
    fn evaluate(&mut self, position: &Position) -> Score {
        each!(self, inner => inner.evaluate(position))
    }

    #[inline(always)]
    fn evaluate_on<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        each!(self, inner => inner.evaluate_on(cpu, position))
    }

    fn reset(&mut self, root: &Position) {
        each!(self, inner => inner.reset(root));
    }

    #[inline(always)]
    fn push(&mut self, before: &Position, mv: Move) {
        each!(self, inner => inner.push(before, mv));
    }

    #[inline(always)]
    fn pop(&mut self) {
        each!(self, inner => inner.pop());
    }
}
