//! The search that plays and scores, behind one type whatever its evaluator.

use std::fmt;
use std::sync::Arc;

use tabiya_board::{Game, Move};
use tabiya_eval::{Either, Evaluator, Score};
use tabiya_hce::{Hce, Weights};
use tabiya_logistic::Logistic;
use tabiya_nnue::{Network, Nnue};
use tabiya_search::{Control, Limits, Search, Searcher, Signals, Stopwatch, TableError};

/// Small enough to clear before every game, and ample for searches of thousands of nodes.
const TABLE_MEGABYTES: usize = 2;

/// Tabiya's evaluators as one type, so that the search is compiled once.
type Own = Either<Nnue, Either<Hce, Logistic>>;

/// An evaluator to search with, and a name for it that shards record.
pub struct Player {
    identity: String,
    searcher: Box<dyn Fn() -> Box<dyn Search> + Send + Sync>,
}

impl Player {
    /// Searches with any evaluator. `identity` must change whenever its scores would, since it is
    /// what keeps a folder from mixing the games of two evaluators.
    pub fn new(identity: impl Into<String>, evaluator: impl Evaluator + Sync + 'static) -> Self {
        let searcher = move || Box::new(Searcher::new(evaluator.clone())) as Box<dyn Search>;
        Self { identity: identity.into(), searcher: Box::new(searcher) }
    }

    /// Searches with the hand-crafted evaluation.
    pub fn hce(weights: Weights) -> Self {
        // Of the numbers alone, so that the text format's comments can change.
        let mut checksum = crc32fast::Hasher::new();
        for weight in (0..Weights::COUNT).filter_map(|index| weights.get(index)) {
            checksum.update(&weight.middlegame.to_le_bytes());
            checksum.update(&weight.endgame.to_le_bytes());
        }
        let evaluator = Own::Second(Either::First(Hce::new(weights)));
        Self::new(format!("hce {:08x}", checksum.finalize()), evaluator)
    }

    /// Searches with a network.
    pub fn nnue(network: Arc<Network>) -> Self {
        Self::new(format!("nnue {:08x}", network.checksum()), Own::First(Nnue::new(network)))
    }

    /// Searches with the logistic evaluation.
    pub fn logistic(model: Logistic) -> Self {
        let checksum = crc32fast::hash(model.to_string().as_bytes());
        Self::new(format!("logistic {checksum:08x}"), Own::Second(Either::Second(model)))
    }

    /// The name that shards record.
    pub fn identity(&self) -> &str {
        &self.identity
    }

    /// A fresh searcher with this player's evaluator and a small table.
    ///
    /// # Errors
    ///
    /// If the table cannot be allocated.
    pub fn searcher(&self) -> Result<Box<dyn Search>, TableError> {
        let mut searcher = (self.searcher)();
        searcher.set_table_size(TABLE_MEGABYTES)?;
        Ok(searcher)
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player").field("identity", &self.identity).finish_non_exhaustive()
    }
}

/// The default cap on a search that runs far over its soft limit.
pub(crate) fn hard_nodes(soft_nodes: u64) -> u64 {
    soft_nodes.saturating_mul(20).max(20_000)
}

pub(crate) fn node_limits(soft_nodes: u64, hard_nodes: u64) -> Limits {
    let mut limits = Limits::soft_nodes(soft_nodes);
    limits.nodes = Some(hard_nodes);
    limits
}

/// The best move and its score, unless there is no legal move.
pub(crate) fn choose(
    searcher: &mut dyn Search,
    game: &Game,
    limits: &Limits,
) -> Option<(Move, Score)> {
    let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
    let outcome = searcher.search_with(game, limits, control, &mut |_| {});
    Some((outcome.best_move()?, outcome.score()))
}
