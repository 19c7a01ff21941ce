//! The options of the commands that let another UCI engine do their searching.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use tabiya_analysis::UciSearch;
use tabiya_protocol::Launch;

use crate::options::SyzygyArgs;

/// It goes beside [`EvaluatorArgs`](crate::options::EvaluatorArgs), which it replaces.
#[derive(clap::Args)]
pub(crate) struct UciEngineArgs {
    /// A UCI engine to take the place of our own search
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["eval", "net", "weights", "model"])]
    pub(crate) engine: Option<PathBuf>,
    /// Set an option of the engine; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", requires = "engine", value_parser = option)]
    pub(crate) options: Vec<(String, String)>,
}

fn option(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

impl UciEngineArgs {
    /// Starts the engine, if one is named. It counts as hung after `timeout` on one position.
    pub(crate) fn start(
        &self,
        tablebases: Option<&SyzygyArgs>,
        timeout: Duration,
    ) -> anyhow::Result<Option<UciSearch>> {
        let Some(program) = &self.engine else { return Ok(None) };
        let folders = tablebases.and_then(SyzygyArgs::folders);
        let tables = folders.map(|it| ("SyzygyPath".into(), it.to_string_lossy().into_owned()));
        let options = tables.into_iter().chain(self.options.iter().cloned()).collect();
        let engine = UciSearch::start(Launch::new(program), options, timeout);
        engine.map(Some).with_context(|| format!("--engine {}", program.display()))
    }
}
