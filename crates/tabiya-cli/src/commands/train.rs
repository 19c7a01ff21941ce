//! `tabiya train`: fitting an evaluation to shards.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, ensure};
use indicatif::ProgressBar;
use tabiya_hce::Weights;
use tabiya_hce::tune::Intake;
use tabiya_logistic::Logistic;
use tabiya_train::nnue::{self, Epoch, Session, Settings, Start, Trainer};
use tabiya_train::shard::ShardSet;
use tabiya_train::{hce, logistic, replace_file};

use crate::options::Threads;
use crate::progress::progress_bar;

/// Train an evaluation on shards.
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    model: Model,
}

#[derive(clap::Subcommand)]
enum Model {
    /// Train a network. Run it again to resume.
    Nnue(NnueArgs),
    /// Tune the weights of the hand-crafted evaluation.
    Hce(HceArgs),
    /// Train the logistic evaluation, and report how good it is.
    Logistic(LogisticArgs),
}

#[derive(clap::Args)]
struct NnueArgs {
    /// Shards, or folders of them
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The folder for network.nnue, loss.svg and checkpoint.bin
    #[arg(short, long, value_name = "FOLDER")]
    out: PathBuf,
    /// Begin from the weights of an earlier checkpoint or network, which may be narrower
    #[arg(long, value_name = "FILE")]
    start_from: Option<PathBuf>,
    /// Hidden neurons a side, a multiple of 32 [default: that of --start-from, or 64]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = Settings::default().epochs)]
    epochs: u32,
    /// Positions in a step
    #[arg(long, value_name = "N", default_value_t = Settings::default().batch)]
    batch: usize,
    /// The learning rate at the start
    #[arg(long, value_name = "X", default_value_t = Settings::default().rate)]
    rate: f32,
    /// The learning rate at the end [default: rate / 100]
    #[arg(long, value_name = "X")]
    final_rate: Option<f32>,
    /// How strongly weights are pulled towards zero
    #[arg(long, value_name = "X", default_value_t = Settings::default().weight_decay)]
    weight_decay: f32,
    /// The centipawns that make one logit [default: that of --start-from, or 170]
    #[arg(long, value_name = "CP")]
    scale: Option<f32>,
    /// The share of each score that is taken from the game's later scores, from 0 to 1
    #[arg(long, value_name = "X", default_value_t = Settings::default().hindsight)]
    hindsight: f32,
    /// The result head's weight in the loss; the score head's is 1
    #[arg(long, value_name = "X", default_value_t = Settings::default().result_weight)]
    result_weight: f32,
    /// The result head's share of the network's score, from 0 to 1
    #[arg(long, value_name = "X", default_value_t = Settings::default().result_share)]
    result_share: f32,
    /// Share no weights between the squares of a piece while training
    #[arg(long)]
    no_factoriser: bool,
    /// Games held out for validation
    #[arg(long, value_name = "PERCENT", default_value_t = Settings::default().validation_percent)]
    validation: f32,
    /// Memory for positions; those that do not fit wait in the output folder
    #[arg(long, value_name = "MB", default_value_t = Settings::default().memory_megabytes)]
    memory: usize,
    /// Seeds the first weights and the shuffles
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

#[derive(clap::Args)]
struct HceArgs {
    /// Shards, or folders of them
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The file for the tuned weights
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
    /// The weights to begin from [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    start_from: Option<PathBuf>,
    /// The game result's share of the target, from 0 to 1; the rest is the score
    #[arg(long, value_name = "X", default_value_t = hce::Settings::default().result_share)]
    result_share: f32,
    /// The centipawns that make one logit
    #[arg(long, value_name = "CP", default_value_t = hce::Settings::default().tuner.sigmoid_scale)]
    scale: f32,
    /// Thin the data evenly to about this many positions
    #[arg(long, value_name = "N", default_value_t = hce::Settings::default().positions)]
    positions: u64,
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = hce::Settings::default().tuner.epochs)]
    epochs: u32,
    /// Positions in a step
    #[arg(long, value_name = "N", default_value_t = hce::Settings::default().tuner.batch_size)]
    batch: usize,
    /// The size of the first steps
    #[arg(long, value_name = "CP", default_value_t = hce::Settings::default().tuner.learning_rate)]
    rate: f32,
    /// The pull towards the starting weights, from 0 to 1
    #[arg(long, value_name = "X", default_value_t = hce::Settings::default().tuner.pull)]
    pull: f32,
    /// Memory for positions; reading stops when it is full
    #[arg(long, value_name = "MB", default_value_t = 1024)]
    memory: usize,
    #[command(flatten)]
    threads: Threads,
}

#[derive(clap::Args)]
struct LogisticArgs {
    /// Shards, or folders of them
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The folder for model.json and curves.svg
    #[arg(short, long, value_name = "FOLDER")]
    out: PathBuf,
    /// The teacher's centipawns that make one logit
    #[arg(long, value_name = "CP", default_value_t = logistic::Settings::default().scale)]
    scale: f32,
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = logistic::Settings::default().epochs)]
    epochs: u32,
    /// Positions in a step
    #[arg(long, value_name = "N", default_value_t = logistic::Settings::default().batch)]
    batch: usize,
    /// The learning rate at the start
    #[arg(long, value_name = "X", default_value_t = logistic::Settings::default().rate)]
    rate: f32,
    /// How strongly weights are pulled towards zero
    #[arg(long, value_name = "X", default_value_t = logistic::Settings::default().weight_decay)]
    weight_decay: f32,
    /// Games held out for calibration and the report
    #[arg(long, value_name = "PERCENT", default_value_t = logistic::Settings::default().validation_percent)]
    validation: f32,
    /// Thin the data evenly to about this many positions
    #[arg(long, value_name = "N", default_value_t = logistic::Settings::default().positions)]
    positions: u64,
    /// Seeds the shuffles
    #[arg(long, value_name = "N", default_value_t = logistic::Settings::default().seed)]
    seed: u64,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    match &args.model {
        Model::Nnue(args) => train_nnue(args)?,
        Model::Hce(args) => train_hce(args)?,
        Model::Logistic(args) => train_logistic(args)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn train_nnue(args: &NnueArgs) -> anyhow::Result<()> {
    let mut session = Session::new(&args.out);
    session.threads = args.threads.count();
    session.start_from = args.start_from.as_ref().map(Start::load).transpose()?;
    let start = session.start_from.as_ref();
    let mut settings = Settings::default();
    settings.width = args.width.or(start.map(Start::width)).unwrap_or(settings.width);
    settings.epochs = args.epochs;
    settings.batch = args.batch;
    settings.rate = args.rate;
    settings.final_rate = args.final_rate.unwrap_or(args.rate / 100.0);
    settings.weight_decay = args.weight_decay;
    settings.scale = args.scale.or(start.map(Start::scale)).unwrap_or(settings.scale);
    settings.hindsight = args.hindsight;
    settings.result_weight = args.result_weight;
    settings.result_share = args.result_share;
    settings.factorise = !args.no_factoriser;
    settings.validation_percent = args.validation;
    settings.memory_megabytes = args.memory;
    settings.seed = args.seed;

    let shards = ShardSet::open(&args.data)?;
    let bar = progress_bar(shards.positions(), "positions read")?;
    let trainer = Trainer::open(&settings, shards, session, &mut |read| bar.set_position(read));
    bar.finish_and_clear();
    let mut trainer = trainer?;

    let (training, validation) = (trainer.training_positions(), trainer.validation_positions());
    let done = trainer.checkpoint().history().len() as u32;
    let bar =
        progress_bar(training * u64::from(settings.epochs.saturating_sub(done)), "positions")?;
    log(&bar, &format!("{training} positions to train on, {validation} held out"));
    if done > 0 {
        log(&bar, &format!("resuming after epoch {done} of {}", settings.epochs));
    }
    log(&bar, "epoch  score loss   held out  result loss   held out  positions/s");
    let mut start = Instant::now();
    while let Some(epoch) = trainer.next_epoch(&mut |batch| bar.inc(batch as u64))? {
        let rate =
            training as f64 / std::mem::replace(&mut start, Instant::now()).elapsed().as_secs_f64();
        log(&bar, &format!("{}  {rate:11.0}", losses(&epoch)));
    }
    bar.finish_and_clear();
    writeln!(io::stdout().lock(), "{}", args.out.join(nnue::NETWORK).display())?;
    Ok(())
}

/// Prints a line above the bar. Training goes on even if nobody reads its table any more.
fn log(bar: &ProgressBar, line: &str) {
    let _ = bar.suspend(|| writeln!(io::stdout().lock(), "{line}"));
}

fn losses(epoch: &Epoch) -> String {
    let Epoch { number, training, validation, .. } = epoch;
    let score = loss(Some(training.score));
    let held_score = loss(validation.map(|loss| loss.score));
    let result = loss(training.result);
    let held_result = loss(validation.and_then(|loss| loss.result));
    format!("{number:5}  {score:>10}  {held_score:>9}  {result:>11}  {held_result:>9}")
}

fn loss(loss: Option<f64>) -> String {
    loss.map_or_else(|| "-".to_owned(), |loss| format!("{loss:.6}"))
}

fn train_hce(args: &HceArgs) -> anyhow::Result<()> {
    let mut settings = hce::Settings::default();
    settings.result_share = args.result_share;
    settings.positions = args.positions;
    settings.tuner.sigmoid_scale = args.scale;
    settings.tuner.epochs = args.epochs;
    settings.tuner.batch_size = args.batch;
    settings.tuner.learning_rate = args.rate;
    settings.tuner.pull = args.pull;
    settings.tuner.memory = args.memory.saturating_mul(1 << 20);
    settings.tuner.threads = args.threads.count().get();

    // Both are better learnt before the work than after it.
    if args.out.exists() {
        Weights::load(&args.out).context("the output exists and is not a weights file")?;
    }
    let folder = std::path::absolute(&args.out)?.with_file_name("");
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());

    let start = args.start_from.as_ref().map(Weights::load).transpose()?.unwrap_or_default();
    let shards = ShardSet::open(&args.data)?;
    let bar = progress_bar(args.epochs.into(), "epochs")?;
    let weights = hce::train(&start, &shards, &settings, &mut |progress| {
        bar.set_position(progress.epoch.into());
        if progress.epoch == 0 {
            let Intake { training, held_out, is_memory_full, .. } = progress.intake;
            let full = if is_memory_full { "; --memory had no room for more" } else { "" };
            log(&bar, &format!("{training} positions to train on, {held_out} held out{full}"));
            log(&bar, "epoch       loss   held out");
        }
        let (epoch, held_out) = (progress.epoch, loss(progress.held_out_loss));
        log(&bar, &format!("{epoch:5}  {:9.6}  {held_out:>9}", progress.training_loss));
    });
    bar.finish_and_clear();
    let weights = weights?;
    replace_file(&args.out, |file| write!(file, "{weights}"))
        .with_context(|| format!("cannot write {}", args.out.display()))?;
    writeln!(io::stdout().lock(), "{}", args.out.display())?;
    Ok(())
}

fn train_logistic(args: &LogisticArgs) -> anyhow::Result<()> {
    let mut settings = logistic::Settings::default();
    (settings.scale, settings.epochs, settings.batch) = (args.scale, args.epochs, args.batch);
    (settings.rate, settings.weight_decay) = (args.rate, args.weight_decay);
    (settings.validation_percent, settings.positions) = (args.validation, args.positions);
    settings.seed = args.seed;

    let shards = ShardSet::open(&args.data)?;
    let [model_path, curves_path] = ["model.json", "curves.svg"].map(|name| args.out.join(name));
    if model_path.exists() {
        Logistic::load(&model_path).context("the output exists and is left as it is")?;
    }
    fs::create_dir_all(&args.out).with_context(|| format!("cannot make {}", args.out.display()))?;

    let bar = progress_bar(args.epochs.into(), "epochs")?;
    let trained = logistic::train(&shards, &settings, &mut |_| bar.inc(1));
    bar.finish_and_clear();
    let (model, report) = trained?;
    for (path, text) in [(&model_path, model.to_string()), (&curves_path, report.curves()?)] {
        replace_file(path, |file| file.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    writeln!(io::stdout().lock(), "{report}\n{}", model_path.display())?;
    Ok(())
}
