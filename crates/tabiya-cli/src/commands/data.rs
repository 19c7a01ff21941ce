//! `tabiya data`: looking at shards, exporting them, and calibrating on them; and converting networks.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroU16;
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use tabiya_files::FileKind;
use tabiya_nnue::{Buckets, BulletShape, MAX_FILE_BYTES, Network, SCALE};
use tabiya_train::data::{self, Export, Statistics};
use tabiya_train::shard::ShardSet;

use super::shards::ctrl_c;
use crate::output::{self, Force, Optional};

/// Count, verify, export and calibrate on training data, and convert networks.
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
    /// Write the trainable positions that have a result as bulletformat, shuffled.
    Export(ExportArgs),
    /// Turn a quantised.bin from the bullet trainer into a network.
    Import(ImportArgs),
    /// Fit the model of wins, draws and losses, and print its constants.
    Calibrate(Data),
    /// Copy a network with another result share or scale.
    Network {
        /// The network's file
        network: PathBuf,
        /// The copy's file
        #[arg(short, long, value_name = "FILE")]
        out: PathBuf,
        /// The result head's share of the score, from 0 to 1
        #[arg(long, value_name = "X", required_unless_present = "scale")]
        result_share: Option<f32>,
        /// The centipawns that make one logit
        #[arg(long, value_name = "CP")]
        scale: Option<f32>,
        #[command(flatten)]
        force: Force,
    },
}

#[derive(clap::Args)]
struct Data {
    /// Shards, or folders of them
    #[arg(required = true, value_name = "DATA")]
    paths: Vec<PathBuf>,
}

#[derive(clap::Args)]
struct ExportArgs {
    #[command(flatten)]
    data: Data,
    /// The file, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
    /// Memory for shuffling; positions that do not fit wait beside the file, or for - in the current folder
    #[arg(long, value_name = "MB", default_value_t = Export::MEMORY_MEGABYTES)]
    memory: usize,
    /// Seeds the shuffle
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    force: Force,
}

#[derive(clap::Args)]
struct ImportArgs {
    /// The quantised.bin of a network with one hidden layer and SCReLU
    file: PathBuf,
    /// The file for the network
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
    /// Hidden neurons a side
    #[arg(long, value_name = "N")]
    width: usize,
    /// "plain" for Chess768, "mirrored", or the king buckets as 32 numbers (mirrored) or 64
    #[arg(long, value_name = "KIND", value_parser = inputs)]
    inputs: Buckets,
    /// Output buckets, chosen by the number of men
    #[arg(long, value_name = "N", default_value_t = 1)]
    output_buckets: usize,
    /// The integer that stands for 1.0 in the input layer
    #[arg(long, value_name = "N", default_value = "255")]
    qa: NonZeroU16,
    /// The same in the output weights
    #[arg(long, value_name = "N", default_value = "64")]
    qb: NonZeroU16,
    /// The centipawns that make one logit, as in training
    #[arg(long, value_name = "CP", default_value_t = SCALE)]
    scale: f32,
    #[command(flatten)]
    force: Force,
}

/// A layout may be pasted from a trainer's source, with its brackets, commas and line breaks.
fn inputs(text: &str) -> anyhow::Result<Buckets> {
    match text {
        "plain" => Ok(Buckets::UNMIRRORED),
        "mirrored" => Ok(Buckets::NONE),
        list => {
            let words = list.split(|c: char| c.is_whitespace() || ",[]".contains(c));
            let layout: Result<Vec<u8>, _> =
                words.filter(|word| !word.is_empty()).map(str::parse).collect();
            let layout = layout.context("expected plain, mirrored or a list of numbers")?;
            Ok(Buckets::NONE.with_king_layout(&layout)?)
        }
    }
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
        Action::Export(args) => export(stdout, args)?,
        Action::Import(args) => save_network(stdout, &import(args)?, &args.out)?,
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
        Action::Network { network, out, result_share, scale, force } => {
            force.outputs([network])?.check(out)?;
            let network = Network::load(network)?;
            let network = result_share.iter().try_fold(network, |n, &x| n.with_result_share(x))?;
            let network = scale.iter().try_fold(network, |n, &x| n.with_scale(x))?;
            save_network(stdout, &network, out)?;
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

fn export(stdout: &mut impl Write, args: &ExportArgs) -> anyhow::Result<()> {
    let (shards, out) = (ShardSet::open(&args.data.paths)?, &args.out);
    let mut outputs = args.force.outputs(shards.paths())?;
    let export = Export::new(path::absolute(out)?.with_file_name(""))
        .with_memory_megabytes(args.memory)
        .with_seed(args.seed);
    if out == Path::new("-") {
        let mut buffered = BufWriter::new(stdout);
        export.write(&shards, &mut buffered)?;
        return Ok(buffered.flush()?);
    }
    outputs.check(out)?;
    let export = export.with_interrupt(ctrl_c());
    let positions = output::save(out, |file| export.write(&shards, file))?;
    Ok(writeln!(stdout, "{}: {positions} positions", out.display())?)
}

fn import(args: &ImportArgs) -> anyhow::Result<Network> {
    args.force.outputs([&args.file])?.check(&args.out)?;
    let shape = BulletShape::new(args.width, args.inputs.with_outputs(args.output_buckets)?)
        .with_quantisation(args.qa, args.qb)
        .with_scale(args.scale);
    let read = || -> anyhow::Result<Network> {
        let bytes = tabiya_files::read(&args.file, MAX_FILE_BYTES as u64)?;
        match (Network::from_bullet(&bytes, &shape), FileKind::of(&bytes)) {
            (Err(_), Some(kind)) => bail!("this is {kind}, not a network from bullet"),
            (network, _) => Ok(network?),
        }
    };
    read().with_context(|| format!("cannot import {}", args.file.display()))
}

fn save_network(stdout: &mut impl Write, network: &Network, out: &Path) -> anyhow::Result<()> {
    output::save(out, |file| file.write_all(&network.to_bytes()))?;
    Ok(writeln!(stdout, "{}: {network}", out.display())?)
}
