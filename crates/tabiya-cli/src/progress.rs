//! Progress bars for long work.

use indicatif::{ProgressBar, ProgressStyle};

/// A bar on standard error, which stays hidden unless that is a terminal.
pub(crate) fn progress_bar(length: u64, unit: &str) -> anyhow::Result<ProgressBar> {
    let template = format!("{{bar:30}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left {{msg}}");
    Ok(ProgressBar::new(length).with_style(ProgressStyle::with_template(&template)?))
}
