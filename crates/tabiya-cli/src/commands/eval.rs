//! `tabiya eval`: a position's static evaluation, explained.

use std::io::{self, Write};
use std::process::ExitCode;

use serde_json::{Value, json};
use tabiya_board::{CastlingMode, Position};
use tabiya_hce::Hce;
use tabiya_nnue::Nnue;

use crate::options::{EvaluatorArgs, Model};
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
    let text = match args.evaluator.model()? {
        Model::Nnue(network) => {
            let explanation = Nnue::new(network).explain(&position);
            if args.json {
                network_json(&position, &explanation).to_string()
            } else {
                explanation.to_string()
            }
        }
        Model::Hce(weights) => {
            let explanation = Hce::new(weights).explain(&position);
            if args.json {
                hand_crafted_json(&position, &explanation).to_string()
            } else {
                explanation.to_string()
            }
        }
        Model::Logistic(model) => {
            let explanation = model.explain(&position);
            if args.json {
                logistic_json(&position, &explanation).to_string()
            } else {
                explanation.to_string()
            }
        }
    };
    writeln!(io::stdout().lock(), "{text}")?;
    Ok(ExitCode::SUCCESS)
}

fn network_json(position: &Position, explanation: &tabiya_nnue::Explanation) -> Value {
    let pieces = explanation.pieces.iter().map(|worth| {
        json!({
            "square": worth.square.to_string(),
            "piece": worth.piece.letter(),
            "cp": worth.centipawns,
        })
    });
    json!({
        "eval": "nnue",
        "fen": position.to_string(),
        "cp": explanation.score.raw(),
        "score_head": explanation.score_head.raw(),
        "result_head": explanation.result_head.raw(),
        "network": explanation.network,
        "kernel": explanation.kernel,
        "pieces": pieces.collect::<Value>(),
    })
}

fn hand_crafted_json(position: &Position, explanation: &tabiya_hce::Explanation) -> Value {
    let terms = explanation
        .groups()
        .map(|row| json!({ "name": row.group.name(), "white": row.white, "black": row.black }));
    json!({
        "eval": "hce",
        "fen": position.to_string(),
        "cp": explanation.score().raw(),
        "phase": explanation.phase(),
        "scale": explanation.scale(),
        "terms": terms.collect::<Value>(),
    })
}

fn logistic_json(position: &Position, explanation: &tabiya_logistic::Explanation) -> Value {
    let features = explanation.contributions.iter().map(
        |part| json!({ "name": part.feature.name(), "value": part.value, "cp": part.centipawns }),
    );
    json!({
        "eval": "logistic",
        "fen": position.to_string(),
        "cp": explanation.score.raw(),
        "probability": explanation.probability,
        "features": features.collect::<Value>(),
    })
}
