//! The searches that a request may ask for.

use std::sync::{LazyLock, Mutex, PoisonError};

use tabiya_board::{Ending, Game};
use tabiya_eval::Score;
use tabiya_human::Model;
use tabiya_player::{AnySearcher, Played, Player, PlayerConfig};
use tabiya_search::{Control, Limits, Outcome, Search};

use super::explorer::Indices;
use super::limits::QUICK_NODES;

/// What lasts from one request to the next, so that none has to load a network or allocate a table.
#[derive(Debug)]
pub(super) struct Resources {
    config: PlayerConfig,
    pub(super) threads: usize,
    pub(super) indices: Indices,
    /// The model by which the coach rates the player.
    pub(super) people: LazyLock<Model>,
    for_judging: Spare,
    for_analysis: Spare,
}

impl Resources {
    pub(super) fn new(config: PlayerConfig) -> Self {
        let (indices, for_judging, for_analysis) = Default::default();
        let people = LazyLock::new(Model::embedded as fn() -> Model);
        Self { config, threads: 1, indices, people, for_judging, for_analysis }
    }
}

/// A searcher between uses. A request that finds it taken makes another.
#[derive(Debug, Default)]
struct Spare(Mutex<Option<AnySearcher>>);

impl Spare {
    fn lend<T>(&self, config: &PlayerConfig, work: impl FnOnce(&mut AnySearcher) -> T) -> T {
        let slot = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = slot().take();
        let mut searcher = spare.unwrap_or_else(|| config.searcher());
        let result = work(&mut searcher);
        *slot() = Some(searcher);
        result
    }
}

/// What one request works with.
pub(super) struct Engine<'a> {
    pub(super) resources: &'a Resources,
    pub(super) control: Control<'a>,
}

impl Engine<'_> {
    pub(super) fn config(&self) -> &PlayerConfig {
        &self.resources.config
    }

    /// Lends a searcher at full strength, which may hold the results of earlier searches.
    pub(super) fn with_searcher<T>(&self, work: impl FnOnce(&mut AnySearcher) -> T) -> T {
        self.resources.for_judging.lend(self.config(), work)
    }

    /// Searches afresh on one thread, so that the answer depends on the request alone.
    pub(super) fn search(&self, game: &Game, limits: &Limits) -> Outcome {
        self.with_searcher(|searcher| {
            searcher.clear();
            searcher.search_with(game, limits, self.control, &mut |_| {})
        })
    }

    /// Searches on all threads, and builds on what the last such search left in the table.
    pub(super) fn deepen(&self, game: &Game, limits: &Limits) -> Outcome {
        self.resources.for_analysis.lend(self.config(), |searcher| {
            searcher.set_threads(self.resources.threads);
            searcher.search_with(game, limits, self.control, &mut |_| {})
        })
    }

    /// A short search's score for the side to move.
    pub(super) fn quick_score(&self, game: &Game) -> Score {
        self.score(game, QUICK_NODES)
    }

    pub(super) fn score(&self, game: &Game, nodes: u64) -> Score {
        match game.ending() {
            Some(Ending::Checkmate { .. }) => Score::mated_in(0),
            Some(_) => Score::ZERO,
            None => self.search(game, &Limits::nodes(nodes)).score(),
        }
    }

    pub(super) fn play(
        &self,
        config: PlayerConfig,
        game: &Game,
        limits: &Limits,
        seed: u64,
    ) -> Option<Played> {
        Player::new(config, seed).play_with(game, limits, self.control)
    }
}
