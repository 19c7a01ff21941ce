//! The options of the commands that search positions to a limit.

use std::time::Duration;

use clap::value_parser;
use tabiya_player::{AnySearcher, PlayerConfig};
use tabiya_search::{Control, Limits, Search, Stopwatch};

use crate::options::{EvaluatorArgs, SyzygyArgs};
use crate::{interrupt, output};

const DEFAULT_NODES: u64 = 500_000;

#[derive(clap::Args)]
pub(crate) struct SearchArgs {
    /// Search each position this many plies deep
    #[arg(long, value_name = "PLIES", value_parser = value_parser!(u32).range(1..=120))]
    depth: Option<u32>,
    /// Search this many nodes of each position [default: 500000, if there is no other limit]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search each position for this many milliseconds
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// Threads for each search; results repeat exactly only with one
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    pub(crate) threads: u16,
    /// The size of the transposition table
    #[arg(long, value_name = "MB", default_value_t = 16, value_parser = value_parser!(u32).range(1..))]
    pub(crate) hash: u32,
    #[command(flatten)]
    pub(crate) evaluator: EvaluatorArgs,
    #[command(flatten)]
    pub(crate) tablebases: SyzygyArgs,
}

impl SearchArgs {
    pub(crate) fn config(&self) -> anyhow::Result<PlayerConfig> {
        Ok(self.evaluator.config()?.with_tablebases(self.tablebases.open()?))
    }

    pub(crate) fn searcher(&self, config: &PlayerConfig) -> anyhow::Result<AnySearcher> {
        let mut searcher = config.searcher();
        searcher.set_threads(self.threads.into());
        searcher.set_table_size(self.hash as usize)?;
        Ok(searcher)
    }

    pub(crate) fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.depth = self.depth;
        limits.nodes = self.nodes;
        limits.move_time = self.movetime.map(|time| Duration::from_millis(time.into()));
        if limits == Limits::default() { Limits::nodes(DEFAULT_NODES) } else { limits }
    }
}

/// The control of searches that Ctrl-C stops.
pub(crate) fn control(clock: &Stopwatch) -> Control<'_> {
    Control { clock, signals: interrupt::search_signals() }
}

/// A table is checked when it is first probed, so damage may show only after the searches.
pub(crate) fn report_damaged_tables(config: &PlayerConfig) {
    for problem in config.tablebases().iter().flat_map(|guide| guide.tables().take_problems()) {
        output::error(format_args!("--syzygy: {problem}"));
    }
}
