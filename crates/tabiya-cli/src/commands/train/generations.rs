//! `tabiya train loop`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use tabiya_train::Interrupt;
use tabiya_train::generations::{BEST, Event, Generation, Loop, Session, Settings, Table};
use tabiya_train::nnue::Start;

use super::log;
use super::nnue::TrainingArgs;
use crate::commands::datagen::SelfPlayArgs;
use crate::options::{SyzygyArgs, Threads};
use crate::progress::progress_bar;
use crate::{interrupt, output};

/// After this many failed candidates in a row, more of the same is unlikely to help.
const PATIENCE: usize = 3;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The loop's folder; best.nnue in it is the best network so far
    folder: PathBuf,
    /// The network or checkpoint that a new loop begins with [default: the embedded network]
    #[arg(long, value_name = "FILE")]
    start_from: Option<PathBuf>,
    /// Stop when the folder has this many generations
    #[arg(long, value_name = "N")]
    generations: Option<usize>,
    /// Stop this long after the command starts
    #[arg(long, value_name = "X", value_parser = hours)]
    hours: Option<Duration>,
    /// Keep the folder under this size, by deleting the oldest games
    #[arg(long, value_name = "MB")]
    disk: Option<u64>,
    /// New positions for each generation
    #[arg(long, value_name = "N", default_value_t = Settings::default().positions)]
    positions: u64,
    /// The latest positions that a candidate trains on
    #[arg(long, value_name = "N", default_value_t = Settings::default().window)]
    window: u64,
    /// Games in a promotion match
    #[arg(long, value_name = "N", default_value_t = Settings::default().match_games)]
    match_games: u32,
    /// Nodes a move in that match
    #[arg(long, value_name = "N", default_value_t = Settings::default().match_nodes)]
    match_nodes: u64,
    /// Promote a candidate that leads by more than this many standard errors
    #[arg(long, value_name = "X", default_value_t = Settings::default().margin, allow_negative_numbers = true)]
    margin: f64,
    #[command(flatten)]
    tablebases: SyzygyArgs,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    self_play: SelfPlayArgs,
    #[command(flatten)]
    training: TrainingArgs,
}

fn hours(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().map(|hours| Duration::try_from_secs_f64(3600.0 * hours));
    seconds.ok().and_then(Result::ok).ok_or("expected a number of hours, such as 8 or 0.5")
}

fn settings(args: &Args) -> Settings {
    let defaults = Settings::default();
    Settings::default()
        .with_self_play(args.self_play.settings(&defaults.self_play))
        .with_positions(args.positions)
        .with_window(args.window)
        .with_training(args.training.schedule(&defaults.training))
        .with_growth(args.training.growth())
        .with_match_games(args.match_games)
        .with_match_nodes(args.match_nodes)
        .with_margin(args.margin)
        .with_disk_megabytes(args.disk)
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let start = args.start_from.as_ref().map(Start::load).transpose()?;
    let (began, limit) = (Instant::now(), args.hours.unwrap_or(Duration::MAX));
    let session = Session::new(&args.folder)
        .with_threads(args.threads.count())
        .with_start_from(start.as_ref().map(Start::to_network).transpose()?)
        .with_tables(args.tablebases.open()?.map(|guide| Arc::clone(guide.tables())))
        .with_interrupt(Interrupt::when(move || {
            interrupt::is_requested() || began.elapsed() >= limit
        }));
    interrupt::watch();
    let mut training = Loop::open(settings(args), session)?;

    let bar = progress_bar(0, "done")?;
    log(&bar, Table(training.generations()).to_string().trim_end());
    let outcome = loop {
        let number = training.generations().len() + 1;
        if args.generations.is_some_and(|last| number > last) {
            break Ok(true);
        }
        match training.next_generation(&|event| show(&bar, number, event)) {
            Ok(Some(_)) => announce(&bar, training.generations()),
            outcome => break outcome.map(|_| false),
        }
    };
    bar.finish_and_clear();
    if !outcome? {
        let number = training.generations().len() + 1;
        output::message(format_args!("stopped in generation {number}; the same command goes on"));
    }
    log(&bar, &format!("{}: {}", args.folder.join(BEST).display(), training.best()));
    Ok(())
}

fn show(bar: &ProgressBar, generation: usize, event: Event<'_>) {
    let (done, total, step) = match event {
        Event::SelfPlay { done, total } => (done, total, "self-play".to_owned()),
        Event::Training { done, total } => (done, total, "training".to_owned()),
        Event::Match { pairs, total } => {
            (pairs.games(), total, format!("match, {:+.0} Elo", pairs.elo()))
        }
        Event::Skipped(error) => {
            return bar
                .suspend(|| output::message(format_args!("warning: {error}; left out for now")));
        }
        _ => return,
    };
    let is_new_step = bar.length() != Some(total);
    bar.set_length(total);
    bar.set_position(done.min(total));
    if is_new_step {
        bar.reset_eta();
    }
    bar.set_message(format!("(generation {generation}: {step})"));
}

/// Prints the table's newest line.
fn announce(bar: &ProgressBar, generations: &[Generation]) {
    log(bar, Table(generations).to_string().lines().last().unwrap_or_default());
    let failures =
        generations.iter().rev().take_while(|generation| !generation.is_promoted).count();
    if failures > 0 && failures % PATIENCE == 0 {
        bar.suspend(|| {
            output::message(format_args!(
                "note: {failures} candidates in a row have failed; try a large change of --nodes, \
                 --positions, --window, --rate, --width or the buckets"
            ));
        });
    }
}
