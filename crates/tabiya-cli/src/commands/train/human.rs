//! `tabiya train human`.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use tabiya_human::{Fit, Model};
use tabiya_pgn::{Filter, Selection};
use tabiya_train::human::{
    self, Counts, Epoch, Games, Report, Session, Settings, TrainError, Trainer,
};

use super::{log, warn_of_overfitting};
use crate::commands::shards::ctrl_c;
use crate::filter::{self, FilterArgs};
use crate::input::{self, Log};
use crate::options::Threads;
use crate::output::{self, Force};
use crate::progress::progress_bar;

/// What `--start-from` calls the model that ships with Tabiya.
const EMBEDDED: &str = "embedded";

#[derive(clap::Args)]
pub(super) struct Args {
    /// PGN files with ratings, which may be compressed; - is standard input
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The folder for model.human, fit.svg and checkpoint.bin
    #[arg(short, long, value_name = "FOLDER")]
    out: PathBuf,
    /// Adapt this model: a file, or "embedded" [default: embedded for one player, otherwise none]
    #[arg(long, value_name = "FILE")]
    start_from: Option<PathBuf>,
    /// The rating of players who have none in the file [default: leave them out]
    #[arg(long, value_name = "ELO", value_parser = clap::value_parser!(u16).range(100..4000))]
    rating: Option<u16>,
    /// The most positions to keep; common ratings give way to rare ones
    #[arg(long, value_name = "N", default_value_t = Games::DEFAULT_LIMIT)]
    #[arg(value_parser = clap::value_parser!(u64).range(1000..=100_000_000))]
    positions: u64,
    /// Passes over the positions [default: 2; 4 when adapting]
    #[arg(long, value_name = "N")]
    epochs: Option<u32>,
    /// Positions in a step [default: 512; 128 when adapting]
    #[arg(long, value_name = "N")]
    batch: Option<usize>,
    /// The learning rate at the start [default: 0.003; 0.0005 when adapting]
    #[arg(long, value_name = "X")]
    rate: Option<f32>,
    /// AdamW's weight decay [default: 0.05; 0 when adapting]
    #[arg(long, value_name = "X")]
    weight_decay: Option<f32>,
    /// Seeds the first weights and the shuffles
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    filter: FilterArgs,
}

impl Args {
    fn start(&self, filter: &Filter) -> anyhow::Result<Option<Model>> {
        Ok(match &self.start_from {
            Some(path) if path == Path::new(EMBEDDED) => Some(Model::embedded()),
            Some(path) => Some(Model::read(path)?),
            // One person's games are far too few to learn chess from.
            None => filter.subject().map(|_| Model::embedded()),
        })
    }

    fn settings(&self, defaults: &Settings) -> Settings {
        Settings::default()
            .with_epochs(self.epochs.unwrap_or(defaults.epochs))
            .with_batch(self.batch.unwrap_or(defaults.batch))
            .with_rate(self.rate.unwrap_or(defaults.rate))
            .with_weight_decay(self.weight_decay.unwrap_or(defaults.weight_decay))
            .with_seed(self.seed)
    }

    fn read(&self, filter: &Filter) -> anyhow::Result<Games> {
        let mut games = Games::new(self.positions).with_assumed_rating(self.rating);
        let mut selection = Selection::new(filter.clone());
        let style = ProgressStyle::with_template("{human_pos} games read")?;
        let bar = ProgressBar::no_length().with_style(style);
        for file in &self.games {
            let (mut log, reader) = (Log::new(file), input::open(file)?.into());
            log.map_games(
                reader,
                &mut selection,
                self.threads.count(),
                |game| game,
                |_, game| {
                    games.add(&game.value, filter);
                    bar.inc(1);
                    Ok(())
                },
            )
            .with_context(|| log.name.clone())?;
        }
        bar.finish_and_clear();
        filter::conclude(&selection)?;
        ensure!(selection.selected() > 0, "there is no readable game");
        Ok(games)
    }
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let filter = args.filter.filter()?;
    // The trainer knows which files are its own run's, but not what else this command reads.
    let mut outputs = args.force.outputs(&args.games)?.reading(&args.start_from);
    if args.out.exists() {
        ensure!(args.out.is_dir(), "{} is not a folder", args.out.display());
        for name in [human::MODEL, human::CURVES, human::CHECKPOINT] {
            outputs.check_resumed(args.out.join(name))?;
        }
    }
    let start = args.start(&filter)?;
    let settings =
        args.settings(&if start.is_some() { Settings::adapting() } else { Settings::default() });
    settings.check()?;

    let games = args.read(&filter)?;
    let counts = games.counts();
    let session = Session::new(&args.out)
        .with_start_from(start)
        .with_threads(args.threads.count())
        .with_force(args.force.is_given())
        .with_interrupt(ctrl_c());
    let mut trainer = Trainer::open(&settings, games, session)?;
    tell_of_gaps(counts, &trainer);
    match train(&mut trainer, &settings, counts) {
        Err(error) if matches!(error.downcast_ref(), Some(TrainError::Interrupted)) => {
            output::message("interrupted; the same command goes on from here");
            return Ok(());
        }
        outcome => outcome?,
    }

    let bar = ProgressBar::hidden();
    if let Some(best) = trainer.best_epoch() {
        warn_of_overfitting(best.number, settings.epochs);
        if best.held_out.total().is_some() {
            log(&bar, "   rating  held-out moves    loss  likeliest");
        }
        for (lowest, fit) in best.held_out.bands() {
            let band = format!("{lowest}-{}", lowest + Report::BAND - 1);
            log(&bar, &format!("{band:>9}  {:14}  {}", fit.moves, figures(Some(fit))));
        }
    }
    log(&bar, &args.out.join(human::MODEL).display().to_string());
    Ok(())
}

fn train(trainer: &mut Trainer, settings: &Settings, counts: Counts) -> anyhow::Result<()> {
    let (training, held_out) = (trainer.training_positions(), trainer.held_out_positions());
    let done = trainer.history().last().map_or(0, |epoch| epoch.number);
    let bar = progress_bar(training + held_out, "positions searched")?;
    let games = counts.games - counts.unrated - counts.without_moves;
    log(
        &bar,
        &format!(
            "{training} positions to train on and {held_out} held out, of {} in {}",
            counts.positions,
            plural(games)
        ),
    );
    if done > 0 {
        log(&bar, &format!("resuming after epoch {done} of {}", settings.epochs));
    }
    let searched = trainer.search(&mut |positions| bar.inc(positions));
    bar.finish_and_clear();
    searched?;

    let bar =
        progress_bar(training * u64::from(settings.epochs.saturating_sub(done)), "positions")?;
    log(&bar, "epoch    loss  likeliest  held out: loss  likeliest");
    trainer.history().iter().for_each(|epoch| log(&bar, &line(epoch)));
    let outcome = loop {
        match trainer.next_epoch(&mut |positions| bar.inc(positions)) {
            Ok(Some(epoch)) => log(&bar, &line(&epoch)),
            outcome => break outcome,
        }
    };
    bar.finish_and_clear();
    Ok(outcome.map(drop)?)
}

/// Says what the run has to do without.
fn tell_of_gaps(counts: Counts, trainer: &Trainer) {
    let no_rating = "no rating in WhiteElo or BlackElo; --rating gives one";
    for (games, fate, cause) in [
        (counts.unrated, "left out", no_rating),
        (counts.half_rated, "used for one player only", no_rating),
        (counts.without_moves, "left out", "no move to learn, or a null move"),
    ] {
        if games > 0 {
            output::message(format_args!("note: {} {fate}: {cause}", plural(games)));
        }
    }
    if trainer.held_out_positions() == 0 {
        output::message(
            "warning: there are too few games to hold any out, so overfitting will not show",
        );
    }
}

fn plural(games: u64) -> String {
    format!("{games} game{}", if games == 1 { "" } else { "s" })
}

fn line(epoch: &Epoch) -> String {
    format!(
        "{:5}  {}  {:>25}",
        epoch.number,
        figures(epoch.training),
        figures(epoch.held_out.total())
    )
}

fn figures(fit: Option<Fit>) -> String {
    let known = |fit: Fit| format!("{:6.4}  {:8.1}%", fit.loss(), fit.percent());
    fit.map_or_else(|| format!("{:>6}  {:>9}", "-", "-"), known)
}
