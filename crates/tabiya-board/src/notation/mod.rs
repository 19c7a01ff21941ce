//! Positions and moves as text and pictures.

mod diagram;
mod fen_read;
mod fen_write;
mod san;
mod san_line;
mod svg;
mod uci;

use alloc::string::String;

pub use fen_read::{FenError, FenField};
pub use san::SanError;
pub use svg::Svg;
pub use uci::UciMoveError;

/// The start of a faulty text, short enough for an error message.
#[cold]
pub(crate) fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 24;
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => [&text[..end], "..."].concat(),
        None => text.into(),
    }
}
