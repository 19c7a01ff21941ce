//! `tabiya eval`: a position's static evaluation, explained.

use std::io::{self, Write};
use std::process::ExitCode;

use tabiya_board::CastlingMode;

use crate::options::EvaluatorArgs;
use crate::position::read_position;

/// Show a position's static evaluation and what it is made of.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The position, as FEN, X-FEN or Shredder-FEN in quotes; - is standard input
    fen: String,
    /// Read castling rights as in Chess960
    #[arg(long)]
    chess960: bool,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
    /// Print one JSON object, in which `cp` is the score for the side to move
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mode = if args.chess960 { CastlingMode::Chess960 } else { CastlingMode::Standard };
    let position = read_position(&args.fen, mode, false)?;
    let evaluator = args.evaluator.evaluation()?.evaluator();
    let text = if args.json {
        evaluator.explain_json(&position).to_string()
    } else {
        evaluator.explain(&position)
    };
    writeln!(io::stdout().lock(), "{text}")?;
    Ok(ExitCode::SUCCESS)
}
