//! One module for each subcommand, with its `Args` and its `run`.

mod analyse;
mod book;
mod completions;
mod data;
mod datagen;
mod eval;
mod experience;
mod explore;
mod fen;
mod label;
pub(crate) mod matches;
mod perft;
mod pgn;
mod play;
mod shards;
mod suite;
mod train;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Draw a position and list its facts
    Fen(fen::Args),
    /// Count the move paths from a position, or check a suite of such counts
    Perft(perft::Args),
    /// Explain the static evaluation of a position
    Eval(eval::Args),
    /// Check games and convert them to PGN, JSON lines or EPD
    Pgn(pgn::Args),
    /// Annotate games with scores, mistakes and better lines
    Analyse(Box<analyse::Args>),
    /// Play against Tabiya in a browser
    Play(play::Args),
    /// Run a test suite of positions
    Suite(suite::Args),
    /// Show the moves played in a position and how they scored
    Explore(Box<explore::Args>),
    /// Build an opening book, or show its moves
    Book(book::Args),
    /// Inspect, convert, maintain and train files of experience
    Experience(experience::Args),
    /// Play UCI engines against each other and rate them
    Match(Box<matches::Args>),
    /// Play seeded self-play games into shards
    Datagen(datagen::Args),
    /// Score positions by search, into shards
    Label(label::Args),
    /// Inspect and export shards, and import networks
    Data(data::Args),
    /// Train an evaluation on shards, or improve a network by self-play
    Train(train::Args),
    /// Print the script that makes a shell complete these commands
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(&self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Fen(args) => fen::run(args),
            Self::Perft(args) => perft::run(args),
            Self::Eval(args) => eval::run(args),
            Self::Pgn(args) => pgn::run(args),
            Self::Analyse(args) => analyse::run(args),
            Self::Play(args) => play::run(args),
            Self::Suite(args) => suite::run(args),
            Self::Explore(args) => explore::run(args),
            Self::Book(args) => book::run(args),
            Self::Experience(args) => experience::run(args),
            Self::Match(args) => matches::run(args),
            Self::Datagen(args) => datagen::run(args),
            Self::Label(args) => label::run(args),
            Self::Data(args) => data::run(args),
            Self::Train(args) => train::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
