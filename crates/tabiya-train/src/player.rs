//! The search that plays and scores, behind one type whatever its evaluator.

use std::fmt;
use std::sync::Arc;

use tabiya_eval::Evaluator;
use tabiya_hce::Weights;
use tabiya_logistic::Logistic;
use tabiya_nnue::Network;
use tabiya_player::PlayerConfig;
use tabiya_search::{Limits, Search, Searcher, TableError};
use tabiya_syzygy::Tablebases;

/// Small enough to clear before every game, and ample for searches of thousands of nodes.
const TABLE_MEGABYTES: usize = 2;

/// An evaluator to search with, and a name for it that shards record.
///
/// ```
/// use tabiya_train::Player;
///
/// let player = Player::hce(Default::default());
/// assert!(player.identity().starts_with("hce "));
/// ```
pub struct Player {
    identity: String,
    searcher: Box<dyn Fn() -> Box<dyn Search> + Send + Sync>,
    label_tables: Option<Arc<Tablebases>>,
}

impl Player {
    /// Searches with any evaluator. `identity` must change whenever its scores would, since it is
    /// what keeps a folder from mixing the games of two evaluators.
    pub fn new(identity: impl Into<String>, evaluator: impl Evaluator + Sync + 'static) -> Self {
        let searcher = move || Box::new(Searcher::new(evaluator.clone())) as Box<dyn Search>;
        Self { identity: identity.into(), searcher: Box::new(searcher), label_tables: None }
    }

    /// Searches with the hand-crafted evaluation.
    pub fn hce(weights: Weights) -> Self {
        PlayerConfig::new(weights).into()
    }

    /// Searches with a network.
    pub fn nnue(network: Arc<Network>) -> Self {
        PlayerConfig::new(network).into()
    }

    /// Searches with the logistic evaluation.
    pub fn logistic(model: Logistic) -> Self {
        PlayerConfig::new(model).into()
    }

    /// Lets Syzygy tables adjudicate and label in self-play and labelling. In a position that they
    /// have, the result is theirs, only moves that keep it are played, a draw scores zero, and a
    /// win scores at least five pawns.
    #[must_use]
    pub fn with_label_tables(self, tables: Arc<Tablebases>) -> Self {
        let identity = format!("{} labelled by {} WDL tables", self.identity, tables.wdl_count());
        Self { identity, label_tables: Some(tables), ..self }
    }

    pub(crate) fn label_tables(&self) -> Option<&Tablebases> {
        self.label_tables.as_deref()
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

/// Searches with any of Tabiya's evaluators, and with tablebases if `config` has them.
impl From<PlayerConfig> for Player {
    fn from(config: PlayerConfig) -> Self {
        let evaluation = config.evaluation().identity();
        let identity = match config.tablebases() {
            Some(guide) => format!("{evaluation} with {}-man tables", guide.tables().max_men()),
            None => evaluation,
        };
        Self {
            identity,
            searcher: Box::new(move || Box::new(config.searcher())),
            label_tables: None,
        }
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
    Limits::soft_nodes(soft_nodes).with_nodes(hard_nodes)
}
