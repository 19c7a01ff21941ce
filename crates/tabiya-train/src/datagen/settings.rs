//! What self-play is asked to do.

use crate::player::{self, Player};
use crate::run::RunError;
use crate::scoring::search_signature;
use crate::setting::{SettingError, check, setters};
use crate::shard::Job;

/// How games are played. With the player and a shard's number, these decide the shard's bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Runs that differ only in their seed play different games.
    pub seed: u64,
    /// Games in a shard.
    pub games: u32,
    /// A search begins no new iteration after this many nodes.
    pub soft_nodes: u64,
    /// A search stops at this many nodes, wherever it is.
    pub hard_nodes: u64,
    /// A game opens with this many random plies, or one more.
    pub random_plies: u32,
    /// An opening that scores beyond this, in centipawns, is discarded.
    pub opening_limit: i32,
    /// The percentage of games that start from a double Chess960 position.
    pub chess960_percent: u32,
    /// The score, in centipawns, at which a win is called while there are more than seven men.
    pub win_score: i32,
    /// The percentage of games played to their end, so that a network learns to convert.
    pub play_out_percent: u32,
    /// The percentage of games that start from a random ending of three to seven men. They are
    /// all played out.
    pub ending_percent: u32,
}

impl Settings {
    /// The default number of nodes a move.
    pub const SOFT_NODES: u64 = 2_500;

    /// The defaults for `soft_nodes` a move, with shards that take some 10 to 20 seconds.
    pub fn new(soft_nodes: u64) -> Self {
        Self {
            seed: 0,
            games: (100_000 / soft_nodes.max(100)).max(1) as u32,
            soft_nodes,
            hard_nodes: player::hard_nodes(soft_nodes),
            random_plies: 8,
            opening_limit: 400,
            chess960_percent: 10,
            win_score: 1_250,
            play_out_percent: 10,
            ending_percent: 10,
        }
    }

    setters! {
        with_seed(seed: u64),
        with_games(games: u32),
        with_hard_nodes(hard_nodes: u64),
        with_random_plies(random_plies: u32),
        with_opening_limit(opening_limit: i32),
        with_chess960_percent(chess960_percent: u32),
        with_win_score(win_score: i32),
        with_play_out_percent(play_out_percent: u32),
        with_ending_percent(ending_percent: u32),
    }

    pub(crate) fn check(&self) -> Result<(), SettingError> {
        check("nodes", self.soft_nodes, 1..=1_000_000_000)?;
        check("hard nodes", self.hard_nodes, self.soft_nodes.max(1_000)..=100_000_000_000)?;
        check("games", self.games, 1..=20_000)?;
        check("random plies", self.random_plies, 0..=100)?;
        check("opening limit", self.opening_limit, 0..=20_000)?;
        check("the Chess960 percentage", self.chess960_percent, 0..=100)?;
        check("win score", self.win_score, 100..=20_000)?;
        check("the percentage of endings", self.ending_percent, 0..=100)?;
        check("the percentage played out", self.play_out_percent, 0..=100)
    }

    pub(crate) fn job(&self, player: &Player) -> Result<Job, RunError> {
        self.check()?;
        let signature = search_signature(player, self.soft_nodes).map_err(RunError::Teacher)?;
        Ok(Job::new("datagen")
            .with(Job::SEARCH, signature)
            .with("release", env!("CARGO_PKG_VERSION"))
            .with("evaluator", player.identity())
            .with("seed", self.seed)
            .with("games", self.games)
            .with("nodes", self.soft_nodes)
            .with("hard-nodes", self.hard_nodes)
            .with("random-plies", self.random_plies)
            .with("opening-limit", self.opening_limit)
            .with("chess960", self.chess960_percent)
            .with("win-score", self.win_score)
            .with("play-out", self.play_out_percent)
            .with("endings", self.ending_percent))
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(Self::SOFT_NODES)
    }
}
