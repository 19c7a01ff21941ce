//! `tabiya fen`: a drawn board and its facts.

use std::io::{self, Read, Write};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use serde_json::json;
use tabiya_board::{CastlingMode, FenError, Game, Key, Position};

const MAX_FEN_BYTES: usize = 4096;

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

/// Reads a FEN argument, and warns if the repair dropped or changed something that it said.
pub(super) fn read_position(
    argument: &str,
    mode: CastlingMode,
    strict: bool,
) -> anyhow::Result<Position> {
    let mut fen = argument.to_owned();
    if argument == "-" {
        fen = read_text(io::stdin(), MAX_FEN_BYTES).context("cannot read standard input")?;
        fen.truncate(fen.trim_end_matches(['\r', '\n']).len());
    }
    let position =
        if strict { Position::from_fen_strict(&fen, mode) } else { Position::from_fen(&fen, mode) };
    let position = position.context("bad FEN")?;

    let tidied: Vec<_> = fen.trim_start_matches('\u{feff}').split_whitespace().collect();
    match Position::from_fen_strict(&tidied.join(" "), mode) {
        Ok(_) | Err(FenError::Missing(_)) => {}
        Err(fault) => {
            let rescued = Position::from_fen(&fen, CastlingMode::Chess960) != Ok(position);
            let hint = if rescued { "; for Chess960, add --chess960" } else { "" };
            writeln!(io::stderr(), "warning: repaired the FEN ({fault}){hint}")?;
        }
    }
    Ok(position)
}

/// Reads at most `limit` bytes. Those that are not UTF-8 are left for the parser to place.
fn read_text(source: impl Read, limit: usize) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= limit, "it is longer than {limit} bytes");
    ensure!(!bytes.contains(&0), "it is binary or UTF-16; save it as UTF-8");
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
