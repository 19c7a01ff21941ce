//! Positions that are given on the command line.

use std::io::{self, Read};

use anyhow::{Context, ensure};
use tabiya_board::{CastlingMode, FenError, Game, Position};

use crate::output;

const MAX_FEN_BYTES: u64 = 4096;

#[derive(clap::Args)]
pub(crate) struct PositionArgs {
    /// The position; - is standard input [default: the start]
    #[arg(long)]
    fen: Option<String>,
    /// Moves to play first, in SAN or UCI notation, such as "1. e4 c5"
    #[arg(long, num_args = 1..)]
    moves: Vec<String>,
    /// Read and write castling as in Chess960
    #[arg(long)]
    chess960: bool,
}

impl PositionArgs {
    /// The position after the moves, and the way to write its castling.
    pub(crate) fn read(&self) -> anyhow::Result<(Position, CastlingMode)> {
        self.read_line().map(|(line, mode)| (*line.position(), mode))
    }

    /// Like `read`, with the moves that lead to the position.
    pub(crate) fn read_line(&self) -> anyhow::Result<(Game, CastlingMode)> {
        let asked = if self.chess960 { CastlingMode::Chess960 } else { CastlingMode::Standard };
        let position = match &self.fen {
            Some(fen) => read_position(fen, asked, false).context("--fen")?,
            None => Position::start(),
        };
        let mode = if self.chess960 { asked } else { position.castling_mode() };
        let mut line = Game::from(position);
        let words = self.moves.iter().flat_map(|text| text.split_whitespace());
        for (ply, san) in (1..).zip(words.map(without_move_number).filter(|san| !san.is_empty())) {
            line.play_san(san).with_context(|| format!("--moves, ply {ply}"))?;
        }
        Ok((line, mode))
    }
}

fn without_move_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.starts_with('.') { rest.trim_start_matches('.') } else { word }
}

/// Reads a FEN argument, and warns if the repair dropped or changed something that it said.
pub(crate) fn read_position(
    argument: &str,
    mode: CastlingMode,
    strict: bool,
) -> anyhow::Result<Position> {
    let mut fen = argument.to_owned();
    if argument == "-" {
        fen = read_text(io::stdin()).context("cannot read standard input")?;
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
            output::message(format_args!("warning: repaired the FEN ({fault}){hint}"));
        }
    }
    Ok(position)
}

fn read_text(source: impl Read) -> anyhow::Result<String> {
    let text =
        tabiya_files::decode(&tabiya_files::read_at_most(source, MAX_FEN_BYTES)?).into_owned();
    ensure!(!text.contains('\0'), "it is not text; save it as UTF-8");
    Ok(text)
}
