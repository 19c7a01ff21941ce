//! Whose records a subcommand works on.

use std::path::PathBuf;
use std::time::Duration;

use tabiya_analysis::UciSearch;
use tabiya_experience::Profile;

use crate::options::EvaluatorArgs;
use crate::uci_engine::UciEngineArgs;

/// These change how much an engine sees, and not what its scores mean.
const RESOURCE_OPTIONS: [&str; 3] = ["hash", "threads", "syzygypath"];

#[derive(clap::Args)]
pub(super) struct ProfileArgs {
    #[command(flatten)]
    pub(super) evaluator: EvaluatorArgs,
    #[command(flatten)]
    pub(super) uci: UciEngineArgs,
}

impl ProfileArgs {
    /// Another engine is started only to ask for its name.
    pub(super) fn read(&self) -> anyhow::Result<Profile> {
        match self.uci.start(None, Duration::ZERO)? {
            Some(engine) => Ok(self.of_engine(&engine)),
            None => Ok(self.evaluator.config()?.profile()),
        }
    }

    /// Stored keys depend on this name, so its form must never change.
    pub(super) fn of_engine(&self, engine: &UciSearch) -> Profile {
        let name = engine.client().map_or("", |client| client.name());
        let options = self.uci.options.iter().map(|(name, value)| (name.to_lowercase(), value));
        let mut options: Vec<_> = options
            .filter(|(name, _)| !RESOURCE_OPTIONS.contains(&name.as_str()))
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        options.sort();
        Profile::named(&format!("UCI {name}\n{}", options.join("\n")))
    }

    /// The files that no output may replace.
    pub(super) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.evaluator.files().chain(&self.uci.engine)
    }
}
