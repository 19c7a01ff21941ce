//! `tabiya datagen`: self-play into shards.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::thread;
use std::time::Instant;

use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressStyle};
use tabiya_hce::Weights;
use tabiya_nnue::Network;
use tabiya_train::datagen::{self, Settings};
use tabiya_train::{Player, Progress, Run, RunError};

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
    chess960: u32,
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
    settings.chess960_percent = args.chess960;
    settings.win_score = args.win_score;
    settings.play_out_percent = args.play_out;

    let player = args.evaluator.player()?;
    let end = args.first.checked_add(args.shards).context("shard numbers end at 2^64 - 2")?;
    let mut run = Run::new(&args.out, args.first..end);
    run.threads = args.threads.count();
    watch(&run, |report| datagen::generate(&settings, &player, &run, report))
}

#[derive(clap::Args)]
pub(super) struct Threads {
    /// Threads to work on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub(super) fn count(&self) -> NonZeroUsize {
        let asked = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        asked.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }
}

#[derive(clap::Args)]
pub(super) struct EvaluatorArgs {
    /// The evaluation to search with [default: nnue if --net is given, otherwise hce]
    #[arg(long, value_name = "KIND")]
    eval: Option<Kind>,
    /// The network's file
    #[arg(long, value_name = "FILE", conflicts_with = "weights", required_if_eq("eval", "nnue"))]
    net: Option<PathBuf>,
    /// A file of weights for the hand-crafted evaluation
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// Hand-crafted
    Hce,
    /// A network
    Nnue,
}

impl EvaluatorArgs {
    pub(super) fn player(&self) -> anyhow::Result<Player> {
        Ok(match (self.eval, &self.net, &self.weights) {
            (Some(Kind::Hce), Some(_), _) => bail!("--net does not go with --eval hce"),
            (_, Some(net), _) => Player::nnue(Arc::new(Network::load(net)?)),
            (_, None, Some(weights)) => Player::hce(Weights::load(weights)?),
            (_, None, None) => Player::hce(Weights::default()),
        })
    }
}

/// A bar on standard error, which stays hidden unless that is a terminal.
pub(super) fn progress_bar(length: u64, unit: &str) -> anyhow::Result<ProgressBar> {
    let template = format!("{{bar:30}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left {{msg}}");
    Ok(ProgressBar::new(length).with_style(ProgressStyle::with_template(&template)?))
}

/// Shows the progress of `work` on the shards of `run`, and then what it made.
pub(super) fn watch(
    run: &Run,
    work: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> Result<Progress, RunError>,
) -> anyhow::Result<ExitCode> {
    let bar = progress_bar(run.shards.end.saturating_sub(run.shards.start), "shards")?;
    let start = Instant::now();
    let describe = |positions: u64| {
        let rate = positions as f64 / start.elapsed().as_secs_f64().max(1e-3);
        format!("{positions} positions, {rate:.0} a second")
    };
    let outcome = work(&|progress| {
        bar.set_message(format!("({})", describe(progress.positions)));
        bar.set_position(progress.skipped + progress.written);
        if progress.written == 0 {
            bar.reset_eta();
        }
    });
    bar.finish_and_clear();
    let Progress { written, skipped, positions, .. } = outcome?;
    let (folder, made) = (run.folder.display(), describe(positions));
    writeln!(
        io::stdout().lock(),
        "{folder}: {written} shards written ({made}), {skipped} already there"
    )?;
    Ok(ExitCode::SUCCESS)
}
