//! The knowledge around any evaluator.

use tabiya_board::cpu::Cpu;
use tabiya_board::{Move, Position};
use tabiya_eval::{Evaluator, Score};

use crate::correct;

/// An evaluator whose scores pass through [`correct`].
///
/// ```
/// use tabiya_board::{Game, Position};
/// use tabiya_endgame::WithEndgames;
/// use tabiya_eval::Score;
/// use tabiya_nnue::Nnue;
/// use tabiya_search::{Limits, Searcher};
///
/// let bishop_and_knight: Position = "8/8/8/3k4/8/8/8/1NB1K3 w - - 0 1".parse()?;
/// let mut searcher = Searcher::new(WithEndgames(Nnue::default()));
/// let outcome = searcher.search(&Game::from(bishop_and_knight), &Limits::depth(6));
/// assert!(outcome.score() > Score::cp(1000));
/// # Ok::<(), tabiya_board::FenError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct WithEndgames<E>(pub E);

impl<E: Evaluator> Evaluator for WithEndgames<E> {
    fn evaluate(&mut self, position: &Position) -> Score {
        correct(position, self.0.evaluate(position))
    }

    #[inline(always)]
    fn evaluate_on<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        correct(position, self.0.evaluate_on(cpu, position))
    }

    fn reset(&mut self, root: &Position) {
        self.0.reset(root);
    }

    #[inline(always)]
    fn push(&mut self, before: &Position, mv: Move) {
        self.0.push(before, mv);
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.0.pop();
    }
}
