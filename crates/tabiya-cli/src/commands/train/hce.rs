//! `tabiya train hce`.

use std::path::PathBuf;

use tabiya_hce::Weights;
use tabiya_hce::tune::{self, Intake};
use tabiya_train::hce::{self, Settings};
use tabiya_train::shard::ShardSet;

use super::{log, loss, warn_of_overfitting};
use crate::options::Threads;
use crate::output::{self, Force};
use crate::progress::progress_bar;

#[derive(clap::Args)]
pub(super) struct Args {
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
    #[arg(long, value_name = "X", default_value_t = Settings::default().result_share)]
    result_share: f32,
    /// The centipawns that make one logit
    #[arg(long, value_name = "CP", default_value_t = Settings::default().tuner.sigmoid_scale)]
    scale: f32,
    /// Thin the data evenly to about this many positions
    #[arg(long, value_name = "N", default_value_t = Settings::default().positions)]
    positions: u64,
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = Settings::default().tuner.epochs)]
    epochs: u32,
    /// Positions in a step
    #[arg(long, value_name = "N", default_value_t = Settings::default().tuner.batch_size)]
    batch: usize,
    /// The size of the first steps
    #[arg(long, value_name = "CP", default_value_t = Settings::default().tuner.learning_rate)]
    rate: f32,
    /// The L2 penalty on moving away from the starting weights, from 0 to 1
    #[arg(long = "pull", value_name = "X", default_value_t = Settings::default().tuner.pull)]
    l2: f32,
    /// Memory for positions; reading stops when it is full
    #[arg(long, value_name = "MB", default_value_t = 1024)]
    memory: usize,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    force: Force,
}

fn settings(args: &Args) -> Settings {
    let mut tuner = tune::Settings::new(args.scale);
    (tuner.epochs, tuner.batch_size) = (args.epochs, args.batch);
    (tuner.learning_rate, tuner.pull) = (args.rate, args.l2);
    tuner.memory = args.memory.saturating_mul(1 << 20);
    tuner.threads = args.threads.count().get();
    Settings::default()
        .with_result_share(args.result_share)
        .with_positions(args.positions)
        .with_tuner(tuner)
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let shards = ShardSet::open(&args.data)?;
    args.force.outputs(shards.paths())?.reading(&args.start_from).check(&args.out)?;
    let start = args.start_from.as_ref().map(Weights::load).transpose()?.unwrap_or_default();

    let bar = progress_bar(args.epochs.into(), "epochs")?;
    let (mut least_loss, mut best_epoch) = (f64::INFINITY, args.epochs);
    let weights = hce::train(&start, &shards, &settings(args), &mut |progress| {
        bar.set_position(progress.epoch.into());
        if progress.epoch == 0 {
            let Intake { training, held_out, is_memory_full, .. } = progress.intake;
            let full = if is_memory_full { "; --memory had no room for more" } else { "" };
            log(&bar, &format!("{training} positions to train on, {held_out} held out{full}"));
            log(&bar, "epoch       loss   held out");
        }
        let (epoch, held_out) = (progress.epoch, loss(progress.held_out_loss));
        log(&bar, &format!("{epoch:5}  {:9.6}  {held_out:>9}", progress.training_loss));
        if let Some(loss) = progress.held_out_loss.filter(|&loss| loss < least_loss) {
            (least_loss, best_epoch) = (loss, epoch);
        }
    });
    bar.finish_and_clear();
    let weights = weights?;
    output::save(&args.out, |file| write!(file, "{weights}"))?;
    warn_of_overfitting(best_epoch, args.epochs);
    log(&bar, &args.out.display().to_string());
    Ok(())
}
