//! `tabiya data`: looking at shards, exporting them, and calibrating on them.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use tabiya_nnue::Network;
use tabiya_train::data::{self, Statistics};
use tabiya_train::replace_file;
use tabiya_train::shard::ShardSet;

use crate::output::Optional;

/// Count, verify, export and calibrate on training data.
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Count games, results and positions.
    Stats {
        #[command(flatten)]
        data: Data,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Check every checksum, position and move, and name each shard that fails.
    Verify(Data),
    /// Write the trainable positions that have a result as bulletformat, unshuffled.
    Export {
        #[command(flatten)]
        data: Data,
        /// A new file, or - for standard output
        #[arg(short, long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Fit the model of wins, draws and losses, and print its constants.
    Calibrate(Data),
    /// Copy a network with another result share or scale.
    Network {
        /// The network's file
        network: PathBuf,
        /// The copy's file; only a network is ever replaced
        #[arg(short, long, value_name = "FILE")]
        out: PathBuf,
        /// The result head's share of the score, from 0 to 1
        #[arg(long, value_name = "X", required_unless_present = "scale")]
        result_share: Option<f32>,
        /// The centipawns that make one logit
        #[arg(long, value_name = "CP")]
        scale: Option<f32>,
    },
}

#[derive(clap::Args)]
struct Data {
    /// Shards, or folders of them
    #[arg(required = true, value_name = "DATA")]
    paths: Vec<PathBuf>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let stdout = &mut io::stdout().lock();
    match &args.action {
        Action::Stats { data, json } => {
            let statistics = Statistics::of(&ShardSet::open(&data.paths)?)?;
            if *json {
                writeln!(stdout, "{}", serde_json::to_string(&statistics)?)?;
            } else {
                print_statistics(stdout, &statistics)?;
            }
        }
        Action::Verify(data) => return verify(stdout, &data.paths),
        Action::Export { data, out } => export(stdout, &ShardSet::open(&data.paths)?, out)?,
        Action::Calibrate(data) => {
            let fit = data::calibrate(&ShardSet::open(&data.paths)?)?;
            let (midpoint, spread) = (fit.model.midpoint, fit.model.spread);
            writeln!(stdout, "ChancesModel::new({midpoint:.1?}, {spread:.1?})")?;
            let (positions, loss, current) = (fit.positions, fit.loss, fit.current_loss);
            writeln!(
                stdout,
                "{positions} positions; log loss {loss:.4}, built-in model {current:.4}"
            )?;
        }
        Action::Network { network, out, result_share, scale } => {
            let network = Network::load(network)?;
            let network = result_share.iter().try_fold(network, |n, &x| n.with_result_share(x))?;
            let network = scale.iter().try_fold(network, |n, &x| n.with_scale(x))?;
            if out.exists() {
                Network::load(out).context("the output exists and is not a network")?;
            }
            replace_file(out, |file| file.write_all(&network.to_bytes()))
                .with_context(|| format!("cannot write {}", out.display()))?;
            writeln!(stdout, "{}: {network}", out.display())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn print_statistics(out: &mut impl Write, statistics: &Statistics) -> io::Result<()> {
    let Statistics { shards, bytes, games, positions, trainable, .. } = *statistics;
    let mut line = |name: &str, count: u64, whole: Option<u64>| {
        let share =
            whole.filter(|&whole| whole > 0).map(|whole| 100.0 * count as f64 / whole as f64);
        let share = share.map(|share| format!("{share:7.1}%")).unwrap_or_default();
        writeln!(out, "{name:20}{count:12}{share}")
    };
    line("shards", shards, None)?;
    line("bytes", bytes, None)?;
    line("games", games, None)?;
    line("  White wins", statistics.white_wins, Some(games))?;
    line("  draws", statistics.draws, Some(games))?;
    line("  Black wins", statistics.black_wins, Some(games))?;
    line("  without result", statistics.without_result, Some(games))?;
    line("  adjudicated", statistics.adjudicated, Some(games))?;
    line("positions", positions, None)?;
    line("trainable", trainable, Some(positions))?;
    for (low, count) in [0].into_iter().chain(Statistics::SCORE_BOUNDS).zip(statistics.by_score) {
        line(&format!("  score from {low}"), count, Some(trainable))?;
    }
    for (most, count) in (8..).step_by(8).zip(statistics.by_pieces) {
        line(&format!("  up to {most} pieces"), count, Some(trainable))?;
    }
    statistics.jobs.iter().try_for_each(|(job, shards)| writeln!(out, "{shards} shards of {job}"))
}

fn verify(out: &mut impl Write, paths: &[PathBuf]) -> anyhow::Result<ExitCode> {
    let (mut out, paths) = (Optional(out), ShardSet::find(paths)?);
    let mut bad = 0;
    for path in &paths {
        let shard = ShardSet::open(&[path]);
        if let Err(error) = shard.and_then(|set| set.records().try_for_each(|r| r.map(drop))) {
            bad += 1;
            writeln!(out, "{error}")?;
        }
    }
    writeln!(out, "{} shards sound, {bad} bad", paths.len() - bad)?;
    Ok(if bad == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn export(stdout: &mut impl Write, shards: &ShardSet, out: &Path) -> anyhow::Result<()> {
    if out == Path::new("-") {
        let mut buffered = BufWriter::new(stdout);
        data::export_bullet(shards, &mut buffered)?;
        return Ok(buffered.flush()?);
    }
    // The format has no header, so an earlier export cannot be told from someone's only copy.
    ensure!(!out.exists(), "{} exists already; remove it or choose another name", out.display());
    let positions = replace_file(out, |file| data::export_bullet(shards, file))
        .with_context(|| format!("cannot export to {}", out.display()))?;
    Ok(writeln!(stdout, "{}: {positions} positions", out.display())?)
}
