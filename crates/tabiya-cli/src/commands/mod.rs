//! One module for each subcommand, with its `Args` and its `run`.

mod book;
mod data;
mod datagen;
mod eval;
mod label;
mod matches;
mod train;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Explain the static evaluation of a position
    Eval(eval::Args),
    /// Build an opening book, or show its moves
    Book(book::Args),
    /// Play UCI engines against each other and rate them
    Match(Box<matches::Args>),
    /// Play seeded self-play games into shards
    Datagen(datagen::Args),
    /// Score positions by search, into shards
    Label(label::Args),
    /// Inspect, verify and export shards
    Data(data::Args),
    /// Train an evaluation on shards
    Train(train::Args),
}

impl Command {
    pub(crate) fn run(&self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Eval(args) => eval::run(args),
            Self::Book(args) => book::run(args),
            Self::Match(args) => matches::run(args),
            Self::Datagen(args) => datagen::run(args),
            Self::Label(args) => label::run(args),
            Self::Data(args) => data::run(args),
            Self::Train(args) => train::run(args),
        }
    }
}
