//! `tabiya fen`: a drawn board and its facts.

use std::io::{self, Write};
use std::process::ExitCode;

use serde_json::json;
use tabiya_board::{CastlingMode, Game, Key};

use crate::position::read_position;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The position in FEN, X-FEN or Shredder-FEN, in quotes; - reads standard input
    fen: String,
    /// Read K and Q as the outermost rooks, and write castling as king takes rook
    #[arg(long)]
    chess960: bool,
    /// Refuse a FEN that needs repair
    #[arg(long)]
    strict: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mode = if args.chess960 { CastlingMode::Chess960 } else { CastlingMode::Standard };
    let position = read_position(&args.fen, mode, args.strict)?;
    let mode = if args.chess960 { mode } else { position.castling_mode() };
    let mut moves: Vec<_> = (position.legal_moves().iter())
        .map(|&mv| (position.uci(mv, mode).to_string(), position.san(mv).to_string()))
        .collect();
    moves.sort();
    let ending = Game::from(position).ending();
    let polyglot_key = Key(position.polyglot_key());

    let mut out = io::stdout().lock();
    if args.json {
        let facts = json!({
            "fen": position.to_string(),
            "shredder_fen": position.shredder_fen().to_string(),
            "key": position.key().to_string(),
            "polyglot_key": polyglot_key.to_string(),
            "check": position.in_check(),
            "ending": ending.map(|ending| ending.to_string()),
            "moves": moves.into_iter().collect::<serde_json::Value>(),
        });
        writeln!(out, "{facts}")?;
        return Ok(ExitCode::SUCCESS);
    }

    let status = match ending {
        Some(ending) => format!("{ending}, {}", ending.result()),
        None if position.in_check() => format!("{} to move, in check", position.side_to_move()),
        None => format!("{} to move", position.side_to_move()),
    };
    writeln!(out, "{}\n", position.diagram())?;
    writeln!(out, "Status:        {status}")?;
    writeln!(out, "FEN:           {position}")?;
    writeln!(out, "Shredder-FEN:  {}", position.shredder_fen())?;
    writeln!(out, "Key:           {}", position.key())?;
    writeln!(out, "Polyglot key:  {polyglot_key}")?;
    writeln!(out, "Legal moves:   {}", moves.len())?;
    for row in moves.chunks(10) {
        let row: Vec<_> = row.iter().map(|(_, san)| san.as_str()).collect();
        writeln!(out, "  {}", row.join(" "))?;
    }
    Ok(ExitCode::SUCCESS)
}
