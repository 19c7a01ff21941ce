//! The arguments of `tabiya analyse`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use clap::value_parser;

use crate::filter::FilterArgs;
use crate::output::{Force, svg_path};
use crate::search::SearchArgs;
use crate::uci_engine::UciEngineArgs;

/// Annotate games with scores, marked mistakes and better lines.
#[derive(clap::Args)]
#[command(mut_arg("player", |player| player.help("Only this person's games; the report and the puzzles are then about their moves")))]
pub(crate) struct Args {
    /// The games, in PGN; - is standard input
    #[arg(required = true)]
    pub(super) files: Vec<PathBuf>,
    /// Analyse only game N, counted from 1 through all the files
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub(super) game: Option<u64>,
    /// Print a line of JSON for each game instead of PGN
    #[arg(long)]
    pub(super) json: bool,
    /// Draw the game as a graph; a later game N goes to FILE-N.svg
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    pub(super) svg: Option<PathBuf>,
    /// Write a report on all the games, as one HTML page
    #[arg(long, value_name = "FILE")]
    pub(super) report: Option<PathBuf>,
    /// Write the mistakes that have one clearly best answer, as PGN
    #[arg(long, value_name = "FILE")]
    pub(super) puzzles: Option<PathBuf>,
    /// Keep each finished review in this file, so that the same command continues after a kill
    #[arg(long, value_name = "FILE")]
    pub(super) journal: Option<PathBuf>,
    #[command(flatten)]
    pub(super) force: Force,
    /// Games to review at once [default: as many as the cores allow]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: Option<u16>,
    #[command(flatten)]
    pub(super) uci: UciEngineArgs,
    /// What 100 of the engine's centipawns are worth in Stockfish's [default: 125 for Tabiya's, otherwise 100]
    #[arg(long, value_name = "CP", value_parser = value_parser!(u16).range(1..=1000))]
    pub(super) scale: Option<u16>,
    /// The time for one position after which the engine counts as hung [default: by the limit]
    #[arg(long, value_name = "SECONDS", requires = "engine", value_parser = value_parser!(u32).range(1..))]
    timeout: Option<u32>,
    #[command(flatten)]
    pub(super) search: SearchArgs,
    #[command(flatten)]
    pub(super) filter: FilterArgs,
}

impl Args {
    pub(super) fn concurrency(&self) -> usize {
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let option =
            self.uci.options.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("Threads"));
        let threads =
            option.and_then(|(_, value)| value.parse().ok()).unwrap_or(self.search.threads);
        self.concurrency.map_or((cores / usize::from(threads.max(1))).max(1), usize::from)
    }

    /// By default it is ample for an engine of 10,000 nodes a second, even in the longer search for a puzzle.
    pub(super) fn timeout(&self) -> Duration {
        const SLACK: Duration = Duration::from_secs(10);
        if let Some(seconds) = self.timeout {
            return Duration::from_secs(seconds.into());
        }
        let limits = self.search.limits();
        let nodes = [limits.nodes, limits.depth.map(|depth| 1 << depth.min(32))];
        let times = nodes.into_iter().flatten().map(|nodes| Duration::from_secs(nodes / 10_000));
        let time = times.chain(limits.move_time).min().unwrap_or_default();
        SLACK + time * if self.puzzles.is_some() { 4 } else { 1 }
    }

    /// Whether there is work to finish after standard output has closed.
    pub(super) fn writes_files(&self) -> bool {
        [&self.svg, &self.report, &self.puzzles, &self.journal].iter().any(|file| file.is_some())
    }
}
