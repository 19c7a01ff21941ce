//! One module for each subcommand, with its `Args` and its `run`.

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(&self) -> anyhow::Result<ExitCode> {
        match *self {}
    }
}
