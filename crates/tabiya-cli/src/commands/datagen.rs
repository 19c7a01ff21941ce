//! `tabiya datagen`: self-play into shards.

use std::process::ExitCode;

use anyhow::Context;
use tabiya_train::datagen::{self, Settings};

use super::shards::ShardArgs;

/// Play seeded games against itself and store them, scored, as shards. Run it again to resume.
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    making: ShardArgs,
    /// How many shards to make
    #[arg(long, value_name = "N", default_value_t = 100)]
    shards: u64,
    #[command(flatten)]
    self_play: SelfPlayArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Self-play")]
pub(super) struct SelfPlayArgs {
    /// Nodes a move, after which no new iteration begins [default: 2500; 600 in a loop]
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Nodes at which a search stops wherever it is [default: 20 x nodes, at least 20000]
    #[arg(long, value_name = "N")]
    hard_nodes: Option<u64>,
    /// Games in a shard [default: 100000 / nodes, at most 1000]
    #[arg(long, value_name = "N")]
    games: Option<u32>,
    /// Runs that differ only in their seed play different games
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    seed: u64,
    /// Open with this many random plies, or one more
    #[arg(long, value_name = "N", default_value_t = Settings::default().random_plies)]
    random_plies: u32,
    /// Discard openings that score beyond this [default: 400; 200 in a loop]
    #[arg(long, value_name = "CP")]
    opening_limit: Option<i32>,
    /// Games that start from a double Chess960 position
    #[arg(long, value_name = "PERCENT", default_value_t = Settings::default().chess960_percent)]
    chess960_games: u32,
    /// Games that start from a random ending, and are played out [default: 10; 5 in a loop]
    #[arg(long, value_name = "PERCENT")]
    ending_games: Option<u32>,
    /// Call a win when both sides see this score for five plies, with more than seven men [default: 1250; 700 in a loop]
    #[arg(long, value_name = "CP")]
    win_score: Option<i32>,
    /// Games played to their end, without adjudication [default: 10; 5 in a loop]
    #[arg(long, value_name = "PERCENT")]
    play_out: Option<u32>,
}

impl SelfPlayArgs {
    pub(super) fn settings(&self, defaults: &Settings) -> Settings {
        let by_nodes = Settings::new(self.nodes.unwrap_or(defaults.soft_nodes));
        let Settings { hard_nodes, games, .. } = by_nodes;
        by_nodes
            .with_hard_nodes(self.hard_nodes.unwrap_or(hard_nodes))
            .with_games(self.games.unwrap_or(games))
            .with_seed(self.seed)
            .with_random_plies(self.random_plies)
            .with_opening_limit(self.opening_limit.unwrap_or(defaults.opening_limit))
            .with_chess960_percent(self.chess960_games)
            .with_ending_percent(self.ending_games.unwrap_or(defaults.ending_percent))
            .with_win_score(self.win_score.unwrap_or(defaults.win_score))
            .with_play_out_percent(self.play_out.unwrap_or(defaults.play_out_percent))
    }
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (settings, player) = (args.self_play.settings(&Settings::default()), args.making.player()?);
    let first = args.making.first;
    let end = first.checked_add(args.shards).context("shard numbers end at 2^64 - 2")?;
    args.making.make(first..end, |run, report| datagen::generate(&settings, &player, run, report))
}
