//! The evaluator that a search calls.

use tabiya_board::cpu::Cpu;
use tabiya_board::{Bitboard, Color, Position};
use tabiya_eval::{Evaluator, Score};

use crate::evaluation::count_terms;
use crate::explanation::Explanation;
use crate::pawn_cache::PawnCache;
use crate::sink::{Sink, Sum};
use crate::terms::Term;
use crate::weights::Weights;

/// The hand-crafted evaluation.
///
/// A score depends on the position alone, so [`Evaluator::evaluate`] needs no `reset` or `push`.
/// Each instance owns a pawn hash table of 256 KiB; evaluating never allocates.
///
/// ```
/// use tabiya_board::Position;
/// use tabiya_eval::{Evaluator, Score};
/// use tabiya_hce::Hce;
///
/// let rook_down: Position = "4k3/pppp4/8/8/8/8/PPPP4/R3K3 b - - 0 1".parse()?;
/// assert!(Hce::default().evaluate(&rook_down) < Score::cp(-300));
/// # Ok::<(), tabiya_board::FenError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hce {
    weights: Weights,
    cache: PawnCache,
}

impl Hce {
    /// An evaluator with the given weights. [`Hce::default`] has the embedded ones.
    pub fn new(weights: Weights) -> Self {
        Self { weights, cache: PawnCache::new() }
    }

    /// The weights in use.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// The score of `position`, with what each group of terms contributes to it.
    pub fn explain(&self, position: &Position) -> Explanation {
        Explanation::new(position, self.weights.table())
    }

    #[inline(always)]
    fn score(&mut self, position: &Position) -> Score {
        let mut sink = CachedSum { sum: Sum::new(self.weights.table()), cache: &mut self.cache };
        let stage = count_terms(position, &mut sink);
        let (centipawns, _) = stage.conclude(position, sink.sum.total);
        Score::cp(centipawns)
    }
}

impl Default for Hce {
    fn default() -> Self {
        Self::new(Weights::default())
    }
}

impl Evaluator for Hce {
    fn evaluate(&mut self, position: &Position) -> Score {
        self.score(position)
    }

    // The body is large: a search should hold one copy of it, not one for each call.
    #[inline(never)]
    fn evaluate_on<C: Cpu>(&mut self, cpu: C, position: &Position) -> Score {
        cpu.run(
            #[inline(always)]
            || self.score(position),
        )
    }
}

struct CachedSum<'a> {
    sum: Sum<'a>,
    cache: &'a mut PawnCache,
}

impl Sink for CachedSum<'_> {
    #[inline(always)]
    fn add(&mut self, color: Color, term: Term, entry: usize, count: i32) {
        self.sum.add(color, term, entry, count);
    }

    #[inline(always)]
    fn add_cached_pawns(&mut self, position: &Position) -> Option<Bitboard> {
        let (total, passed) = self.cache.probe(position, self.sum.table);
        self.sum.total += total;
        Some(passed)
    }
}
