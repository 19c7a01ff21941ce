//! One type for all evaluators.

use std::fmt::Display;

use tabiya_board::cpu::Cpu;
use tabiya_board::{Move, Position};
use tabiya_eval::{Blend, Evaluator, Score};
use tabiya_hce::Hce;
use tabiya_logistic::Logistic;
use tabiya_nnue::Nnue;
use tabiya_sfnet::Sfnet;

/// Any of Tabiya's evaluators, as one type, so that a program compiles its search only once.
///
/// ```
/// use tabiya_board::Position;
/// use tabiya_eval::Evaluator;
/// use tabiya_player::Evaluation;
///
/// let without_queen: Position = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -".parse()?;
/// let mut evaluator = Evaluation::default().evaluator();
/// assert!(evaluator.evaluate_fresh(&without_queen).raw() > 300);
/// # Ok::<(), tabiya_board::FenError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(
    clippy::large_enum_variant,
    reason = "there is one for each thread, and a box would cost every node a load"
)]
pub enum AnyEvaluator {
    /// A neural network.
    Nnue(Nnue),
    /// One of Stockfish's networks.
    Sfnet(Sfnet),
    /// The hand-crafted evaluation.
    Hce(Hce),
    /// The logistic evaluation.
    Logistic(Logistic),
    /// Another evaluator with a share of the logistic one.
    Blended(Blended),
}

/// What [`AnyEvaluator::blended`] makes.
#[derive(Clone, Debug)]
pub struct Blended(pub(crate) Box<Blend<AnyEvaluator, Logistic>>);

macro_rules! each {
    ($value:expr, $evaluator:ident => $body:expr) => {
        match $value {
            AnyEvaluator::Nnue($evaluator) => $body,
            AnyEvaluator::Sfnet($evaluator) => $body,
            AnyEvaluator::Hce($evaluator) => $body,
            AnyEvaluator::Logistic($evaluator) => $body,
            AnyEvaluator::Blended($evaluator) => $body,
        }
    };
}

impl AnyEvaluator {
    /// This evaluator with `share` of its score, from 0 to 1, taken from `logistic`.
    #[must_use]
    pub fn blended(self, logistic: Logistic, share: f32) -> Self {
        if share > 0.0 {
            Self::Blended(Blended(Box::new(Blend::new(self, logistic, share))))
        } else {
            self
        }
    }

    /// An account of the score of `position`, as a table for people.
    pub fn explain(&self, position: &Position) -> String {
        each!(self, evaluator => evaluator.explain(position).to_string())
    }
}

impl Evaluator for AnyEvaluator {
    fn evaluate(&mut self, position: &Position) -> Score {
        each!(self, evaluator => evaluator.evaluate(position))
    }

    #[inline(always)]
    fn evaluate_on<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        each!(self, evaluator => evaluator.evaluate_on(cpu, position))
    }

    fn reset(&mut self, root: &Position) {
        each!(self, evaluator => evaluator.reset(root));
    }

    #[inline(always)]
    fn push(&mut self, before: &Position, mv: Move) {
        each!(self, evaluator => evaluator.push(before, mv));
    }

    #[inline(always)]
    fn pop(&mut self) {
        each!(self, evaluator => evaluator.pop());
    }
}

impl Blended {
    fn explain(&self, position: &Position) -> impl Display {
        let (base, logistic, share) = self.0.parts();
        let (base, logistic) = (base.explain(position), logistic.explain(position));
        format!("{}\n\nBlended with {:.0}% of:\n{logistic}", base.trim_end(), 100.0 * share)
    }
}

/// Nothing here is inlined, so a search that does not blend holds one copy of the network's code and a few calls.
impl Evaluator for Blended {
    fn evaluate(&mut self, position: &Position) -> Score {
        self.0.evaluate(position)
    }

    #[inline(never)]
    fn evaluate_on<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        cpu.run(
            #[inline(always)]
            || self.0.evaluate_on(cpu, position),
        )
    }

    fn reset(&mut self, root: &Position) {
        self.0.reset(root);
    }

    #[inline(never)]
    fn push(&mut self, before: &Position, mv: Move) {
        self.0.push(before, mv);
    }

    #[inline(never)]
    fn pop(&mut self) {
        self.0.pop();
    }
}
