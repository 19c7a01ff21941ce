//! Progress bars for long work.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};
use tabiya_train::{Progress, Run, RunError};

/// A bar on standard error, which stays hidden unless that is a terminal.
pub(crate) fn progress_bar(length: u64, unit: &str) -> anyhow::Result<ProgressBar> {
    let template = format!("{{bar:30}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left {{msg}}");
    Ok(ProgressBar::new(length).with_style(ProgressStyle::with_template(&template)?))
}

/// Shows the progress of `work` on the shards of `run`, and then what it made.
pub(crate) fn watch(
    run: &Run,
    work: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> Result<Progress, RunError>,
) -> anyhow::Result<ExitCode> {
    let bar = progress_bar(run.shards.end.saturating_sub(run.shards.start), "shards")?;
    let start = Instant::now();
    let describe = |positions: u64| {
        let rate = positions as f64 / start.elapsed().as_secs_f64().max(1e-3);
        format!("{positions} positions, {rate:.0} a second")
    };
    let outcome = work(&|progress| {
        bar.set_message(format!("({})", describe(progress.positions)));
        bar.set_position(progress.skipped + progress.written);
        if progress.written == 0 {
            bar.reset_eta();
        }
    });
    bar.finish_and_clear();
    let Progress { written, skipped, positions, .. } = outcome?;
    let (folder, made) = (run.folder.display(), describe(positions));
    writeln!(
        io::stdout().lock(),
        "{folder}: {written} shards written ({made}), {skipped} already there"
    )?;
    Ok(ExitCode::SUCCESS)
}
