//! The Chess Engine Communication Protocol, version 2, as xboard and WinBoard speak it.
//!
//! Moves are kept as text, since they come as coordinates, as `O-O` or in SAN;
//! [`Position::parse_san`](tabiya_board::Position::parse_san) reads all three and [`spell_move`] writes them.

mod command;
mod reply;

use std::time::Duration;

pub use command::{Command, Level};
pub use reply::{Feature, Reply, Thinking};
use tabiya_board::{CastlingMode, Move, MoveKind, Position};

const CENTISECOND: Duration = Duration::from_millis(10);

/// Spells a legal move: in coordinates, except that Chess960 castles with `O-O` and `O-O-O`.
pub fn spell_move(position: &Position, mv: Move, mode: CastlingMode) -> String {
    if mode == CastlingMode::Chess960 && mv.kind() == MoveKind::Castle {
        if mv.to().index() > mv.from().index() { "O-O" } else { "O-O-O" }.into()
    } else {
        position.uci(mv, mode).to_string()
    }
}

/// The text of a `{comment}`.
fn unbrace(text: &str) -> String {
    text.trim_start_matches('{').trim_end_matches('}').into()
}
