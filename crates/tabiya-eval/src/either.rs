use tabiya_board::cpu::Cpu;
use tabiya_board::{Move, Position};

use crate::{Evaluator, Score};

/// One of two evaluators, chosen at run time. Nest it for more.
///
/// A search is compiled anew for each type of evaluator, so this saves a copy of it, for the price
/// of a predictable branch.
///
/// ```
/// use tabiya_board::Position;
/// use tabiya_eval::{Blend, Either, Evaluator, Score};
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
/// let choose = |blends| match blends {
///     false => Either::First(Fixed(100)),
///     true => Either::Second(Blend::new(Fixed(100), Fixed(300), 0.5)),
/// };
/// assert_eq!(choose(true).evaluate_fresh(&Position::start()), Score::cp(200));
/// ```
#[derive(Clone, Debug)]
pub enum Either<A, B> {
    /// The one.
    First(A),
    /// The other.
    Second(B),
}

macro_rules! either {
    ($value:expr, $evaluator:ident => $body:expr) => {
        match $value {
            Either::First($evaluator) => $body,
            Either::Second($evaluator) => $body,
        }
    };
}

impl<A: Evaluator, B: Evaluator> Evaluator for Either<A, B> {
    fn evaluate(&mut self, position: &Position) -> Score {
        either!(self, evaluator => evaluator.evaluate(position))
    }

    #[inline(always)]
    fn evaluate_on<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        either!(self, evaluator => evaluator.evaluate_on(cpu, position))
    }

    fn reset(&mut self, root: &Position) {
        either!(self, evaluator => evaluator.reset(root));
    }

    #[inline(always)]
    fn push(&mut self, before: &Position, mv: Move) {
        either!(self, evaluator => evaluator.push(before, mv));
    }

    #[inline(always)]
    fn pop(&mut self) {
        either!(self, evaluator => evaluator.pop());
    }
}
