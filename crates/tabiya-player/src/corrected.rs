//! The evaluator as the search holds it.

use tabiya_board::cpu::Cpu;
use tabiya_board::{Move, Position};
use tabiya_eval::{Evaluator, Score};

use crate::evaluator::AnyEvaluator;
use crate::guides::Guides;

/// An evaluator with or without knowledge of endings. It is a flag and not a type, so that levels
/// share the one compiled search.
#[derive(Clone, Debug)]
pub(crate) struct Corrected {
    evaluator: AnyEvaluator,
    knows_endings: bool,
}

impl Corrected {
    /// The corrections go with the guide of known endings.
    pub(crate) fn new(evaluator: AnyEvaluator, (endings, _): &Guides) -> Self {
        Self { evaluator, knows_endings: endings.is_some() }
    }

    #[inline(always)]
    fn correct(&self, position: &Position, score: Score) -> Score {
        if self.knows_endings { tabiya_endgame::correct(position, score) } else { score }
    }
}

impl Evaluator for Corrected {
    fn evaluate(&mut self, position: &Position) -> Score {
        let score = self.evaluator.evaluate(position);
        self.correct(position, score)
    }

    #[inline(always)]
    fn evaluate_on<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        let score = self.evaluator.evaluate_on(cpu, position);
        self.correct(position, score)
    }

    fn reset(&mut self, root: &Position) {
        self.evaluator.reset(root);
    }

    #[inline(always)]
    fn push(&mut self, before: &Position, mv: Move) {
        self.evaluator.push(before, mv);
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.evaluator.pop();
    }
}
