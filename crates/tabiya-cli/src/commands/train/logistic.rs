//! `tabiya train logistic`.

use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use tabiya_train::logistic::{self, Settings};
use tabiya_train::shard::ShardSet;

use super::{log, warn_of_overfitting};
use crate::output::{self, Force};
use crate::progress::progress_bar;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Shards, or folders of them
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The folder for model.json and curves.svg
    #[arg(short, long, value_name = "FOLDER")]
    out: PathBuf,
    /// The teacher's centipawns that make one logit
    #[arg(long, value_name = "CP", default_value_t = Settings::default().scale)]
    scale: f32,
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = Settings::default().epochs)]
    epochs: u32,
    /// Positions in a step
    #[arg(long, value_name = "N", default_value_t = Settings::default().batch)]
    batch: usize,
    /// The learning rate at the start
    #[arg(long, value_name = "X", default_value_t = Settings::default().rate)]
    rate: f32,
    /// The L2 penalty on the weights
    #[arg(long, value_name = "X", default_value_t = Settings::default().weight_decay)]
    weight_decay: f32,
    /// Games held out for calibration and the report
    #[arg(long, value_name = "PERCENT", default_value_t = Settings::default().validation_percent)]
    validation: f32,
    /// Thin the data evenly to about this many positions
    #[arg(long, value_name = "N", default_value_t = Settings::default().positions)]
    positions: u64,
    /// Seeds the shuffles
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    seed: u64,
    #[command(flatten)]
    force: Force,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let settings = Settings::default()
        .with_scale(args.scale)
        .with_epochs(args.epochs)
        .with_batch(args.batch)
        .with_rate(args.rate)
        .with_weight_decay(args.weight_decay)
        .with_validation_percent(args.validation)
        .with_positions(args.positions)
        .with_seed(args.seed);

    let shards = ShardSet::open(&args.data)?;
    fs::create_dir_all(&args.out).with_context(|| format!("cannot make {}", args.out.display()))?;
    let [model_path, curves_path] = ["model.json", "curves.svg"].map(|name| args.out.join(name));
    let mut outputs = args.force.outputs(shards.paths())?;
    outputs.check(&model_path)?;
    outputs.check(&curves_path)?;

    let bar = progress_bar(args.epochs.into(), "epochs")?;
    let trained = logistic::train(&shards, &settings, &mut |_| bar.inc(1));
    bar.finish_and_clear();
    let (model, report) = trained?;
    output::save(&model_path, |file| write!(file, "{model}"))?;
    output::save_svg(&curves_path, &report.curves()?)?;
    warn_of_overfitting(report.best_epoch, args.epochs);
    log(&bar, &format!("{report}\n{}", model_path.display()));
    Ok(())
}
