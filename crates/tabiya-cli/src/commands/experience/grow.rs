//! `tabiya experience grow`: deepens the analysis in a table, unattended.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process;
use std::time::Duration;

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use tabiya_analysis::UciSearch;
use tabiya_analysis::experience::Growth;
use tabiya_board::Position;
use tabiya_files::Outputs;
use tabiya_pgn::Reader;
use tabiya_search::Search;

use super::common;
use super::profile::ProfileArgs;
use crate::input::{self, Log};
use crate::options::{SyzygyArgs, Threads};
use crate::position::PositionArgs;
use crate::progress::progress_bar;
use crate::{interrupt, output};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The table to grow, which is made if it is missing
    table: PathBuf,
    /// Grow from every position of this PGN file, variations included
    #[arg(value_name = "FILE.pgn", conflicts_with_all = ["fen", "moves"])]
    games: Option<PathBuf>,
    #[command(flatten)]
    position: PositionArgs,
    /// The nodes of one search
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Stop after this many searches [default: go on until Ctrl-C]
    #[arg(long, value_name = "N")]
    positions: Option<u64>,
    /// Begin no search after this many seconds
    #[arg(long, value_name = "SECONDS")]
    time: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    profile: ProfileArgs,
    /// The time for one search after which the engine counts as hung [default: by --nodes]
    #[arg(long, value_name = "SECONDS", requires = "engine", value_parser = clap::value_parser!(u64).range(1..))]
    timeout: Option<u64>,
    #[command(flatten)]
    tablebases: SyzygyArgs,
}

impl Args {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        Outputs::new(&self.games).reading(self.profile.files()).check_resumed(&self.table)?;
        let roots = match &self.games {
            Some(file) => read_positions(file)?,
            None => vec![self.position.read()?.0],
        };
        let mut growth = Growth::new(roots, self.nodes);
        growth.seed = process::id() as usize;
        (growth.max_searches, growth.max_time) =
            (self.positions, self.time.map(Duration::from_secs));

        let mut engines = self.start_engines()?;
        if let Some(engine) = engines.first() {
            growth.profile = self.profile.of_engine(engine);
            let grown = self.grow(&growth, &mut engines);
            let restarts: u64 = engines.iter().map(UciSearch::retries).sum();
            if restarts > 0 {
                output::message(format_args!("warning: restarts of the engine: {restarts}"));
            }
            return match engines.iter_mut().find_map(UciSearch::take_failure) {
                Some(failure) => Err(failure).context("the engine failed twice on one position"),
                None => grown,
            };
        }
        let config = self.profile.evaluator.config()?.with_tablebases(self.tablebases.open()?);
        growth.profile = config.profile();
        let mut searchers: Vec<_> =
            (0..self.threads.count().get()).map(|_| config.searcher()).collect();
        self.grow(&growth, &mut searchers)
    }

    /// One for each thread, or none without `--engine`.
    fn start_engines(&self) -> anyhow::Result<Vec<UciSearch>> {
        // Ample for the longest search at 10,000 nodes a second.
        let ample = 10 + self.nodes.saturating_mul(Growth::MAX_OVERRUN) / 10_000;
        let timeout = Duration::from_secs(self.timeout.unwrap_or(ample).min(u32::MAX.into()));
        let mut engines = Vec::new();
        while engines.len() < self.threads.count().get()
            && let Some(mut engine) = self.profile.uci.start(Some(&self.tablebases), timeout)?
        {
            engine.set_threads(1);
            engines.push(engine.with_retry());
        }
        Ok(engines)
    }

    fn grow(&self, growth: &Growth, searchers: &mut [impl Search]) -> anyhow::Result<()> {
        let mut store = common::open(&self.table)?;
        let searchers = searchers.iter_mut().map(|it| it as &mut dyn Search).collect();

        let bar = match self.positions {
            Some(length) => progress_bar(length, "searches")?,
            None => ProgressBar::no_length()
                .with_style(ProgressStyle::with_template("{human_pos} searches in {elapsed}")?),
        };
        let made = growth.run(&mut store, searchers, interrupt::search_signals(), &|| bar.inc(1));
        bar.finish_and_clear();
        common::conclude(&store, &self.table, format_args!("{} searches made", made?))
    }
}

/// The different positions of all lines, in the order of the file.
fn read_positions(file: &Path) -> anyhow::Result<Vec<Position>> {
    let (mut games, mut log) = (Reader::from(input::open(file)?), Log::new(file));
    let (mut positions, mut seen) = (Vec::new(), HashSet::new());
    while let Some(record) = log.next_game(&mut games) {
        let later = record.line.walk().filter_map(|(_, before, ply)| before.play(ply.mv()?).ok());
        let all = [*record.line.start()].into_iter().chain(later);
        positions.extend(all.filter(|position| seen.insert(position.key())));
        let max = Growth::MAX_POSITIONS / 2;
        ensure!(positions.len() <= max, "{}: it has more than {max} positions", log.name);
    }
    ensure!(!positions.is_empty(), "{}: it has no games", log.name);
    Ok(positions)
}
