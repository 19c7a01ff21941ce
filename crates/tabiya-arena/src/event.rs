//! What a running match tells its caller.

use crate::{GameSummary, Standings, Warning};

/// News from a running match.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The settings are good and the PGN file has been read.
    #[non_exhaustive]
    Started {
        /// The number of games in the whole match.
        total: u64,
        /// The games that were in the file.
        standings: &'a Standings,
        /// Whether a half-written game was cut from the file's end.
        repaired: bool,
    },
    /// An engine commented on its options. Each text is told once.
    #[non_exhaustive]
    Remark {
        /// The engine.
        player: &'a str,
        /// What it is about.
        text: &'a str,
    },
    /// A game is over and in the file.
    #[non_exhaustive]
    Finished {
        /// The game.
        game: &'a GameSummary,
        /// How it ended, in words.
        reason: &'a str,
        /// The first warning of each kind about each side.
        warnings: &'a [Warning],
        /// The totals, with this game.
        standings: &'a Standings,
    },
}
