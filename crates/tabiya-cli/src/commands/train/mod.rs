//! `tabiya train`: fitting an evaluation to shards, or a model of people's moves to games.

mod generations;
mod hce;
mod human;
mod logistic;
mod nnue;

use std::io::{self, Write};
use std::process::ExitCode;

use indicatif::ProgressBar;

use crate::output;

/// Train an evaluation on shards, or a model of people's moves on games.
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    model: Model,
}

#[derive(clap::Subcommand)]
enum Model {
    /// Train a network. Run it again to resume.
    Nnue(Box<nnue::Args>),
    /// Improve a network by self-play, training and matches, until it is stopped. Run it again to go on.
    Loop(Box<generations::Args>),
    /// Tune the weights of the hand-crafted evaluation.
    Hce(hce::Args),
    /// Train the logistic evaluation, and report how good it is.
    Logistic(logistic::Args),
    /// Train a model of people's moves on rated games, or adapt one to a player. Run it again to resume.
    Human(Box<human::Args>),
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    match &args.model {
        Model::Nnue(args) => nnue::run(args)?,
        Model::Loop(args) => generations::run(args)?,
        Model::Hce(args) => hce::run(args)?,
        Model::Logistic(args) => logistic::run(args)?,
        Model::Human(args) => human::run(args)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Prints a line above the bar. Training goes on even if nobody reads its table any more.
fn log(bar: &ProgressBar, line: &str) {
    let _ = bar.suspend(|| writeln!(io::stdout().lock(), "{line}"));
}

fn loss(loss: Option<f64>) -> String {
    loss.map_or_else(|| "-".to_owned(), |loss| format!("{loss:.6}"))
}

fn warn_of_overfitting(best_epoch: u32, epochs: u32) {
    if best_epoch < epochs {
        output::message(format_args!(
            "warning: kept the weights of epoch {best_epoch} of {epochs}, since the held-out \
             loss rose after it; there is too little data to gain from more"
        ));
    }
}
