//! What the engine remembers between xboard's commands.

use std::time::Instant;

use tabiya_board::{Color, Move};

use super::clock::Clock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Force,
    Play(Color),
    Analyse,
}

pub(crate) struct Xboard {
    pub(super) mode: Mode,
    pub(super) clock: Clock,
    pub(super) ponders: bool,
    pub(super) posts: bool,
    /// The reply that the engine's last search expects in the present position.
    pub(super) guess: Option<Move>,
    /// Moves left out of the analysis of the present position.
    pub(super) excluded: Vec<Move>,
    /// When the engine's clock last started.
    pub(super) turn_start: Instant,
    /// The megabytes that `memory` allows the whole process.
    pub(super) memory: Option<usize>,
    /// Whether the last moves are news to the extension.
    pub(super) unreported_moves: bool,
}
