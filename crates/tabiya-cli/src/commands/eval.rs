//! `tabiya eval`: a position's static evaluation, explained.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, bail};
use serde_json::{Value, json};
use tabiya_board::Position;
use tabiya_hce::{Hce, Weights};
use tabiya_nnue::{Network, Nnue};

/// Show a position's static evaluation and what it is made of.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The position, as FEN, X-FEN or Shredder-FEN in quotes
    fen: String,
    /// The evaluation to use [default: nnue if --net is given, otherwise hce]
    #[arg(long, value_name = "KIND")]
    eval: Option<Kind>,
    /// The network's file, in our format or Prophet's
    #[arg(long, value_name = "FILE", required_if_eq("eval", "nnue"))]
    net: Option<PathBuf>,
    /// A file of weights for the hand-crafted evaluation
    #[arg(long, value_name = "FILE", conflicts_with = "net")]
    weights: Option<PathBuf>,
    /// Print one JSON object, in which `cp` is the score for the side to move
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// A network: both its outputs, and each piece's worth
    Nnue,
    /// Hand-crafted: each group of terms
    Hce,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let position: Position = args.fen.parse().context("cannot read the FEN")?;
    let text = match (args.eval, &args.net) {
        (Some(Kind::Hce), Some(_)) => bail!("--net does not go with --eval hce"),
        (_, Some(path)) => {
            let nnue = Nnue::new(Arc::new(Network::load(path)?));
            let explanation = nnue.explain(&position);
            if args.json {
                network_json(&position, &explanation).to_string()
            } else {
                explanation.to_string()
            }
        }
        (_, None) => {
            let weights = args.weights.as_ref().map(Weights::load).transpose()?;
            let explanation = Hce::new(weights.unwrap_or_default()).explain(&position);
            if args.json {
                hand_crafted_json(&position, &explanation).to_string()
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
