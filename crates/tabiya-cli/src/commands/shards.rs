//! What `datagen` and `label` share: making numbered shards in a folder.

use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use tabiya_train::{Interrupt, Player, Progress, Run, RunError};

use crate::options::{EvaluatorArgs, SyzygyArgs, Threads};
use crate::progress::progress_bar;
use crate::{interrupt, output};

#[derive(clap::Args)]
pub(super) struct ShardArgs {
    /// The folder for the shards
    #[arg(short, long, value_name = "FOLDER")]
    out: PathBuf,
    /// The number of the first shard
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) first: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
    #[command(flatten)]
    tablebases: SyzygyArgs,
}

/// Starts catching Ctrl-C, which then asks the library to stop.
pub(super) fn ctrl_c() -> Interrupt {
    interrupt::watch();
    Interrupt::when(interrupt::is_requested)
}

impl ShardArgs {
    pub(super) fn player(&self) -> anyhow::Result<Player> {
        let player = self.evaluator.player()?;
        Ok(match self.tablebases.open()? {
            Some(guide) => player.with_label_tables(Arc::clone(guide.tables())),
            None => player,
        })
    }

    /// Shows the progress of `work` on `shards`, and then what it made.
    pub(super) fn make(
        &self,
        shards: Range<u64>,
        work: impl FnOnce(&Run, &(dyn Fn(Progress) + Sync)) -> Result<Progress, RunError>,
    ) -> anyhow::Result<ExitCode> {
        let bar = progress_bar(shards.end.saturating_sub(shards.start), "shards")?;
        let run =
            Run::new(&self.out, shards).with_threads(self.threads.count()).with_interrupt(ctrl_c());
        let start = Instant::now();
        let describe = |positions: u64| {
            let rate = positions as f64 / start.elapsed().as_secs_f64().max(1e-3);
            format!("{positions} positions, {rate:.0} a second")
        };
        let outcome = work(&run, &|progress| {
            bar.set_message(format!("({})", describe(progress.positions)));
            bar.set_position(progress.skipped + progress.written);
            if progress.written == 0 {
                bar.reset_eta();
            }
        });
        bar.finish_and_clear();
        let Progress { written, skipped, positions, .. } = outcome?;
        if interrupt::is_requested() {
            output::message("interrupted; the same command makes the remaining shards");
        }
        let (folder, made) = (self.out.display(), describe(positions));
        writeln!(
            io::stdout(),
            "{folder}: {written} shards written ({made}), {skipped} already there"
        )?;
        Ok(ExitCode::SUCCESS)
    }
}
