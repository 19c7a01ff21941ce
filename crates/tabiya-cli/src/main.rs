//! The `tabiya` command: arguments and printing around the project's libraries.

mod commands;
mod filter;
mod input;
mod interrupt;
mod options;
mod output;
mod position;
mod progress;
mod search;
mod uci_engine;

use std::process::ExitCode;
use std::{fmt, io, panic, thread};

use clap::Parser;
use tabiya_search::STACK_SIZE;

const EXAMPLES: &str = "\
Examples:
  tabiya fen \"4k3/8/8/8/8/8/4P3/4K3 w\"
  tabiya perft 5
  tabiya play
  tabiya pgn games.pgn.zst --to jsonl
  tabiya explore games.pgn --black kramnik --worst
  tabiya analyse game.pgn
  tabiya match -e ./augur -e ./rival --games 100 --tc 10+0.1
  tabiya datagen --out data --shards 500
  tabiya train nnue data --out run

The exit status is 0 on success, 1 on bad input, a failed check or an interruption, and 2 on bad usage.";

/// Chess tools: positions, games, matches, self-play and training.
#[derive(Parser)]
#[command(name = "tabiya", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// A combination of arguments that clap cannot refuse by itself.
#[derive(Debug)]
struct Usage(&'static str);

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

fn main() -> ExitCode {
    let arguments = commands::matches::arguments().unwrap_or_else(|error| error.exit());
    match run(Cli::parse_from(arguments).command) {
        Ok(status) => true_status(status),
        // The reader has all that it wants, as in `tabiya pgn games.pgn | head`.
        Err(error) if is_closed_pipe(&error) => true_status(ExitCode::SUCCESS),
        Err(error) => {
            output::error(describe(&error));
            ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
        }
    }
}

/// Neither an interrupted run nor one that reported an error is a success.
fn true_status(status: ExitCode) -> ExitCode {
    if interrupt::is_requested() || output::has_failed() { ExitCode::FAILURE } else { status }
}

/// The main thread's stack may be too small for a search.
fn run(command: commands::Command) -> anyhow::Result<ExitCode> {
    let worker = thread::Builder::new().stack_size(STACK_SIZE).spawn(move || command.run())?;
    worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}

/// Only a write of our own counts: a library's error about a pipe, say to an engine, is a failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// The error and its causes, without those that a message already quotes.
fn describe(error: &anyhow::Error) -> String {
    error.chain().skip(1).fold(error.to_string(), |text, cause| {
        let cause = cause.to_string();
        if text.contains(&cause) { text } else { format!("{text}: {cause}") }
    })
}
