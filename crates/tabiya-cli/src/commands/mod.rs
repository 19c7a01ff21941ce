//! One module for each subcommand, with its `Args` and its `run`.

mod data;
mod datagen;
mod train;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Play seeded self-play games into shards
    Datagen(datagen::Args),
    /// Inspect, verify and export shards
    Data(data::Args),
    /// Train an evaluation on shards
    Train(train::Args),
}

impl Command {
    pub(crate) fn run(&self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Datagen(args) => datagen::run(args),
            Self::Data(args) => data::run(args),
            Self::Train(args) => train::run(args),
        }
    }
}
