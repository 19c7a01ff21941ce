//! `tabiya train nnue`.

use std::path::PathBuf;
use std::time::Instant;

use tabiya_train::nnue::{self, Epoch, Growth, Session, Settings, Start, TrainError, Trainer};
use tabiya_train::shard::ShardSet;

use super::{log, loss, warn_of_overfitting};
use crate::commands::shards::ctrl_c;
use crate::options::Threads;
use crate::output::{self, Force};
use crate::progress::progress_bar;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Shards, or folders of them
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The folder for network.nnue, loss.svg and checkpoint.bin
    #[arg(short, long, value_name = "FOLDER")]
    out: PathBuf,
    /// Begin from an earlier checkpoint or network, which may be narrower or have fewer buckets
    #[arg(long, value_name = "FILE")]
    start_from: Option<PathBuf>,
    /// The centipawns that make one logit [default: that of --start-from, or 170]
    #[arg(long, value_name = "CP")]
    scale: Option<f32>,
    /// Seeds the first weights and the shuffles
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    training: TrainingArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Training")]
pub(super) struct TrainingArgs {
    /// Hidden neurons a side, a multiple of 32 [default: as the start, or 64]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Sets of input weights, chosen by the king's square: 1, 2, 4 or 8 [default: as the start, or 1]
    #[arg(long, value_name = "N")]
    king_buckets: Option<usize>,
    /// Sets of output weights, chosen by the number of men: 1 to 32 [default: as the start, or 1]
    #[arg(long, value_name = "N")]
    output_buckets: Option<usize>,
    /// Add 32 neurons that also see attacks, pins and checks [default: as the start, or none]
    #[arg(long)]
    threats: bool,
    /// Passes over the data [default: 20; 1 in a loop]
    #[arg(long, value_name = "N")]
    epochs: Option<u32>,
    /// Positions in a step [default: 4096]
    #[arg(long, value_name = "N")]
    batch: Option<usize>,
    /// The learning rate at the start [default: 0.002; 0.00005 in a loop]
    #[arg(long, value_name = "X")]
    rate: Option<f32>,
    /// The learning rate at the end [default: rate / 100]
    #[arg(long, value_name = "X")]
    final_rate: Option<f32>,
    /// How many times as fast the neurons that see threats learn [default: 1; 10 in a loop]
    #[arg(long, value_name = "X")]
    threat_boost: Option<f32>,
    /// AdamW's weight decay [default: 0.2; 0 in a loop]
    #[arg(long, value_name = "X")]
    weight_decay: Option<f32>,
    /// TD lambda: the share of each score that comes from the game's later scores [default: 0; 0.9 in a loop]
    #[arg(long = "hindsight", value_name = "X")]
    td_lambda: Option<f32>,
    /// The result head's weight in the loss; the score head's is 1 [default: 0.1; 0.03 in a loop]
    #[arg(long, value_name = "X")]
    result_weight: Option<f32>,
    /// The result head's share of the network's score [default: as the start, or 0.15; 0 if few positions have a result]
    #[arg(long, value_name = "X")]
    result_share: Option<f32>,
    /// Share no weights between the squares of a piece while training
    #[arg(long)]
    no_factoriser: bool,
    /// Games held out for validation [default: 2; 1 in a loop]
    #[arg(long, value_name = "PERCENT")]
    validation: Option<f32>,
    /// Memory for positions
    #[arg(long, value_name = "MB", default_value_t = Settings::default().memory_megabytes)]
    memory: usize,
}

impl TrainingArgs {
    pub(super) fn growth(&self) -> Growth {
        Growth::default()
            .with_width(self.width)
            .with_king_buckets(self.king_buckets)
            .with_output_buckets(self.output_buckets)
            .with_threats(self.threats)
    }

    /// All the settings but the network's shape.
    pub(super) fn schedule(&self, defaults: &Settings) -> Settings {
        let settings = defaults.clone().with_rate(self.rate.unwrap_or(defaults.rate));
        let final_rate = self.final_rate.unwrap_or(settings.final_rate);
        settings
            .with_final_rate(final_rate)
            .with_epochs(self.epochs.unwrap_or(defaults.epochs))
            .with_batch(self.batch.unwrap_or(defaults.batch))
            .with_threat_boost(self.threat_boost.unwrap_or(defaults.threat_boost))
            .with_weight_decay(self.weight_decay.unwrap_or(defaults.weight_decay))
            .with_td_lambda(self.td_lambda.unwrap_or(defaults.td_lambda))
            .with_result_weight(self.result_weight.unwrap_or(defaults.result_weight))
            .with_result_share(self.result_share)
            .with_factorise(!self.no_factoriser)
            .with_validation_percent(self.validation.unwrap_or(defaults.validation_percent))
            .with_memory_megabytes(self.memory)
    }
}

fn settings(args: &Args, start: Option<&Start>) -> anyhow::Result<Settings> {
    let defaults = start.map_or_else(Settings::default, |start| start.inherit(Settings::default()));
    let settings = args
        .training
        .schedule(&defaults)
        .with_scale(args.scale.unwrap_or(defaults.scale))
        .with_seed(args.seed);
    Ok(args.training.growth().apply(settings)?)
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let shards = ShardSet::open(&args.data)?;
    // The trainer knows which files are its own run's, but not what else this command reads.
    let mut outputs = args.force.outputs(shards.paths())?.reading(&args.start_from);
    if args.out.is_dir() {
        for name in [nnue::NETWORK, nnue::LOSS_CURVE, nnue::CHECKPOINT] {
            outputs.check_resumed(args.out.join(name))?;
        }
    }
    let start = args.start_from.as_ref().map(Start::load).transpose()?;
    let settings = settings(args, start.as_ref())?;
    let session = Session::new(&args.out)
        .with_threads(args.threads.count())
        .with_start_from(start)
        .with_force(args.force.is_given())
        .with_interrupt(ctrl_c());

    let bar = progress_bar(shards.positions(), "positions read")?;
    let trainer = Trainer::open(&settings, shards, session, &mut |read| bar.set_position(read));
    bar.finish_and_clear();
    let mut trainer = trainer?;
    warn_of_gaps(&trainer, &settings);

    let (training, validation) = (trainer.training_positions(), trainer.validation_positions());
    let done = trainer.checkpoint().history().len() as u32;
    let bar =
        progress_bar(training * u64::from(settings.epochs.saturating_sub(done)), "positions")?;
    log(&bar, &format!("{training} positions to train on, {validation} held out"));
    if done > 0 {
        log(&bar, &format!("resuming after epoch {done} of {}", settings.epochs));
    }
    log(&bar, "epoch  score loss   held out  result loss   held out  positions/s");
    let outcome = loop {
        let start = Instant::now();
        match trainer.next_epoch(&mut |batch| bar.inc(batch as u64)) {
            Ok(Some(epoch)) => {
                let rate = training as f64 / start.elapsed().as_secs_f64();
                log(&bar, &format!("{}  {rate:11.0}", losses(&epoch)));
            }
            outcome => break outcome,
        }
    };
    bar.finish_and_clear();
    let checkpoint = trainer.checkpoint();
    if let Err(TrainError::Interrupted) = outcome {
        let done = checkpoint.history().len();
        output::message(format_args!("interrupted; the same command goes on after epoch {done}"));
        return Ok(());
    }
    outcome?;
    warn_of_overfitting(checkpoint.best_epoch(), settings.epochs);
    log(&bar, &args.out.join(nnue::NETWORK).display().to_string());
    Ok(())
}

/// Says what the run has to do without.
fn warn_of_gaps(trainer: &Trainer, asked: &Settings) {
    let added = trainer.added_shards();
    if added > 0 {
        output::message(format_args!(
            "warning: this run began without {added} of these shards, and finishes without them; \
             --force would train anew on all"
        ));
    }
    if trainer.validation_positions() == 0 && asked.validation_percent > 0.0 {
        output::message(
            "warning: there are too few games to hold any out, so overfitting will not show",
        );
    }
    if asked.result_share.is_none() && trainer.checkpoint().settings().result_share == Some(0.0) {
        output::message("note: the result head has no share in this network's score");
    }
}

fn losses(epoch: &Epoch) -> String {
    let Epoch { number, training, validation, .. } = epoch;
    let score = loss(Some(training.score));
    let held_score = loss(validation.map(|loss| loss.score));
    let result = loss(training.result);
    let held_result = loss(validation.and_then(|loss| loss.result));
    format!("{number:5}  {score:>10}  {held_score:>9}  {result:>11}  {held_result:>9}")
}
