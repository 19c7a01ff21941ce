//! `tabiya datagen`: self-play into shards.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use tabiya_train::Run;
use tabiya_train::datagen::{self, Settings};

use crate::options::{EvaluatorArgs, Threads};
use crate::progress::watch;

/// Play seeded games against itself and store them, scored, as shards. Run it again to resume.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder for the shards
    #[arg(short, long, value_name = "FOLDER")]
    out: PathBuf,
    /// How many shards to make
    #[arg(long, value_name = "N", default_value_t = 100)]
    shards: u64,
    /// The number of the first shard
    #[arg(long, value_name = "N", default_value_t = 0)]
    first: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
    /// Nodes a move, after which no new iteration begins
    #[arg(long, value_name = "N", default_value_t = Settings::SOFT_NODES)]
    nodes: u64,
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
    /// Discard openings that score beyond this
    #[arg(long, value_name = "CP", default_value_t = Settings::default().opening_limit)]
    opening_limit: i32,
    /// Games that start from a double Chess960 position
    #[arg(long, value_name = "PERCENT", default_value_t = Settings::default().chess960_percent)]
    chess960_games: u32,
    /// Call a win when both sides see this score for five plies
    #[arg(long, value_name = "CP", default_value_t = Settings::default().win_score)]
    win_score: i32,
    /// Games played to their end, without adjudication
    #[arg(long, value_name = "PERCENT", default_value_t = Settings::default().play_out_percent)]
    play_out: u32,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut settings = Settings::new(args.nodes);
    settings.hard_nodes = args.hard_nodes.unwrap_or(settings.hard_nodes);
    settings.games = args.games.unwrap_or(settings.games);
    settings.seed = args.seed;
    settings.random_plies = args.random_plies;
    settings.opening_limit = args.opening_limit;
    settings.chess960_percent = args.chess960_games;
    settings.win_score = args.win_score;
    settings.play_out_percent = args.play_out;

    let player = args.evaluator.player()?;
    let end = args.first.checked_add(args.shards).context("shard numbers end at 2^64 - 2")?;
    let mut run = Run::new(&args.out, args.first..end);
    run.threads = args.threads.count();
    watch(&run, |report| datagen::generate(&settings, &player, &run, report))
}
