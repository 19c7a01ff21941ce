use tabiya_board::cpu::Cpu;
use tabiya_board::{Move, Position};

use crate::Score;

/// A static evaluation, in centipawns for the side to move.
///
/// Only [`evaluate`](Self::evaluate) is required. An evaluator that works incrementally follows
/// the search through [`reset`](Self::reset), [`push`](Self::push) and [`pop`](Self::pop).
/// Each search thread has its own clone.
pub trait Evaluator: Clone + Send {
    /// Scores `position`: the one that the last `reset` and the pushed moves led to, though
    /// perhaps with the other side to move, because a pass is not pushed.
    fn evaluate(&mut self, position: &Position) -> Score;

    /// [`evaluate`](Self::evaluate), with proof of the instructions that may be used.
    /// This is what a search calls.
    #[inline(always)]
    fn evaluate_on<C: Cpu>(&mut self, _cpu: C, position: &Position) -> Score {
        self.evaluate(position)
    }

    /// Forgets all pushed moves and starts from `root`.
    fn reset(&mut self, _root: &Position) {}

    /// Notes that `mv` is played in `before`. A search pushes at most [`MAX_PLY`](crate::MAX_PLY)
    /// moves deep.
    #[inline(always)]
    fn push(&mut self, _before: &Position, _mv: Move) {}

    /// Takes back the last pushed move.
    #[inline(always)]
    fn pop(&mut self) {}

    /// Scores any position, outside a search.
    fn evaluate_fresh(&mut self, position: &Position) -> Score {
        self.reset(position);
        self.evaluate(position)
    }
}

/// The weighted mean of two evaluators.
///
/// ```
/// use tabiya_board::Position;
/// use tabiya_eval::{Blend, Evaluator, Score};
///
/// #[derive(Clone)]
/// struct Fixed(i32);
///
/// impl Evaluator for Fixed {
///     fn evaluate(&mut self, _: &Position) -> Score {
///         Score::cp(self.0)
///     }
/// }
///
/// let mut blend = Blend::new(Fixed(100), Fixed(500), 0.25);
/// assert_eq!(blend.evaluate_fresh(&Position::start()), Score::cp(200));
/// ```
#[derive(Clone, Debug)]
pub struct Blend<A, B> {
    first: A,
    second: B,
    /// Out of [`WHOLE`]; integers keep scores the same on every platform.
    second_share: i32,
}

const WHOLE: i32 = 1000;

impl<A, B> Blend<A, B> {
    /// Takes `second_share` of the score from `second` and the rest from `first`.
    /// The share is clamped to 0..=1, and an evaluator without a share is never asked.
    pub fn new(first: A, second: B, second_share: f32) -> Self {
        let second_share = (second_share.clamp(0.0, 1.0) * WHOLE as f32).round() as i32;
        Self { first, second, second_share }
    }

    /// Both evaluators, and the second one's share.
    pub fn parts(&self) -> (&A, &B, f32) {
        (&self.first, &self.second, self.second_share as f32 / WHOLE as f32)
    }
}

impl<A: Evaluator, B: Evaluator> Blend<A, B> {
    #[inline(always)]
    fn mix(
        &mut self,
        first: impl FnOnce(&mut A) -> Score,
        second: impl FnOnce(&mut B) -> Score,
    ) -> Score {
        let mut sum = 0;
        if self.second_share < WHOLE {
            sum += (WHOLE - self.second_share) * first(&mut self.first).raw();
        }
        if self.second_share > 0 {
            sum += self.second_share * second(&mut self.second).raw();
        }
        Score::cp(sum / WHOLE)
    }
}

impl<A: Evaluator, B: Evaluator> Evaluator for Blend<A, B> {
    fn evaluate(&mut self, position: &Position) -> Score {
        self.mix(|first| first.evaluate(position), |second| second.evaluate(position))
    }

    #[inline(always)]
    fn evaluate_on<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        self.mix(
            #[inline(always)]
            |first| first.evaluate_on(cpu, position),
            #[inline(always)]
            |second| second.evaluate_on(cpu, position),
        )
    }

    fn reset(&mut self, root: &Position) {
        self.first.reset(root);
        self.second.reset(root);
    }

    #[inline(always)]
    fn push(&mut self, before: &Position, mv: Move) {
        self.first.push(before, mv);
        self.second.push(before, mv);
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.first.pop();
        self.second.pop();
    }
}
