//! `tabiya experience`: looks into, converts and maintains experience tables.

mod common;
mod export;
mod grow;
mod import;
mod inspect;
mod maintain;
mod profile;
mod train;

use std::process::ExitCode;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the moves that a table knows for a position
    Show(inspect::Show),
    /// Print the best lines of a position, with their backed-up values
    Tree(inspect::Lines),
    /// Deepen the analysis in a table, where it matters most
    Grow(grow::Args),
    /// Count a table's records
    Stats(inspect::Stats),
    /// Check every record; the exit status is 1 if any is damaged
    Verify(inspect::Verify),
    /// Add tables to another; the deeper search stands, and the value of more games
    Merge(maintain::Merge),
    /// Rewrite a table without damage, outdated records and whatever the options drop
    Prune(maintain::Prune),
    /// Add files of ShashChess or BrainLearn, or games with scores, to a table
    Import(import::Args),
    /// Write a table as PGN, as a Polyglot book, or for ShashChess and BrainLearn
    Export(export::Args),
    /// Play openings against oneself repeatedly, and learn from each game
    Train(train::Args),
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    match &args.action {
        Action::Show(args) => args.run(),
        Action::Tree(args) => args.run(),
        Action::Grow(args) => args.run(),
        Action::Stats(args) => args.run(),
        Action::Verify(args) => args.run(),
        Action::Merge(args) => args.run(),
        Action::Prune(args) => args.run(),
        Action::Import(args) => args.run(),
        Action::Export(args) => args.run(),
        Action::Train(args) => args.run(),
    }?;
    Ok(ExitCode::SUCCESS)
}
