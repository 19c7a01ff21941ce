//! The calls that a search makes into its evaluator and guide.

use tabiya_board::cpu::Cpu;
use tabiya_board::{Move, Position};
use tabiya_eval::{Evaluator, Guide, Score, Selectivity, StoredEntry, TableResult};

/// The methods of [`Evaluator`] and [`Guide`] that nodes call, in a trait that can be `dyn`.
pub(super) trait Hooks {
    #[cfg(debug_assertions)]
    fn evaluate(&mut self, position: &Position) -> Score;
    fn evaluate_on<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score
    where
        Self: Sized;
    fn push(&mut self, before: &Position, mv: Move);
    fn pop(&mut self);
    fn probe(&self, position: &Position, depth: i32) -> Option<TableResult>;
    fn recall(&self, position: &Position) -> Option<StoredEntry>;
    fn adjust(&self, position: &Position, static_eval: Score) -> Score;
    fn selectivity(&self, position: &Position, static_eval: Score) -> Selectivity;
}

impl<E: Evaluator, G: Guide> Hooks for (&mut E, &G) {
    #[cfg(debug_assertions)]
    fn evaluate(&mut self, position: &Position) -> Score {
        self.0.evaluate(position)
    }

    #[inline(always)]
    fn evaluate_on<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        self.0.evaluate_on(cpu, position)
    }

    #[inline(always)]
    fn push(&mut self, before: &Position, mv: Move) {
        self.0.push(before, mv);
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.0.pop();
    }

    #[inline(always)]
    fn probe(&self, position: &Position, depth: i32) -> Option<TableResult> {
        self.1.probe_at_depth(position, depth)
    }

    #[inline(always)]
    fn recall(&self, position: &Position) -> Option<StoredEntry> {
        self.1.recall(position)
    }

    #[inline(always)]
    fn adjust(&self, position: &Position, static_eval: Score) -> Score {
        self.1.adjust(position, static_eval)
    }

    #[inline(always)]
    fn selectivity(&self, position: &Position, static_eval: Score) -> Selectivity {
        self.1.selectivity(position, static_eval)
    }
}

#[cfg(debug_assertions)]
impl Hooks for &mut dyn Hooks {
    fn evaluate(&mut self, position: &Position) -> Score {
        (**self).evaluate(position)
    }

    /// A token cannot pass through `dyn`, so the evaluator chooses its own instruction set.
    fn evaluate_on<C: Cpu>(&mut self, _: C, position: &Position) -> Score {
        (**self).evaluate(position)
    }

    fn push(&mut self, before: &Position, mv: Move) {
        (**self).push(before, mv);
    }

    fn pop(&mut self) {
        (**self).pop();
    }

    fn probe(&self, position: &Position, depth: i32) -> Option<TableResult> {
        (**self).probe(position, depth)
    }

    fn recall(&self, position: &Position) -> Option<StoredEntry> {
        (**self).recall(position)
    }

    fn adjust(&self, position: &Position, static_eval: Score) -> Score {
        (**self).adjust(position, static_eval)
    }

    fn selectivity(&self, position: &Position, static_eval: Score) -> Selectivity {
        (**self).selectivity(position, static_eval)
    }
}
