//! Sound and varied openings by self-play, to build a book from.

use std::collections::HashMap;

use rand::seq::IndexedRandom;
use tabiya_board::{Game, Move};
use tabiya_search::{Control, Limits, Search, Signals, Stopwatch, TableError};

use crate::setting::check;
use crate::{Player, SettingError, random};

/// The best moves of a position that are candidates.
const LINES: usize = 5;

/// How many openings to play, and how freely.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// How many openings. Some may be equal.
    pub games: u32,
    /// The length of each.
    pub plies: usize,
    /// The nodes for each position.
    pub nodes: u64,
    /// The loss, in centipawns, that makes a move e times less likely.
    pub temperature: u32,
    /// Seeds the choices.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { games: 200, plies: 12, nodes: 100_000, temperature: 15, seed: 0 }
    }
}

/// Why no openings were played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// There is no memory for the search.
    #[error(transparent)]
    Table(#[from] TableError),
}

/// Plays openings from the start position and hands each to `take`. Every move is drawn from the
/// five best by a softmax of their exact scores.
///
/// # Errors
///
/// If a setting is out of range or the search gets no memory.
pub fn play(
    settings: &Settings,
    player: &Player,
    take: &mut dyn FnMut(&Game),
) -> Result<(), PlayError> {
    check("games", settings.games, 1..=100_000)?;
    check("plies", settings.plies, 1..=100)?;
    check("nodes", settings.nodes, 1..=1_000_000_000)?;
    check("temperature", settings.temperature, 1..=1_000)?;
    let mut searcher = player.searcher()?;
    // Openings share their first positions, which need only one search.
    let mut known = HashMap::new();
    for number in 0..settings.games {
        let random = &mut random::stream(&[settings.seed, number.into()]);
        let mut game = Game::default();
        while game.moves().len() < settings.plies && game.ending().is_none() {
            let weighted = known
                .entry(game.position().key())
                .or_insert_with(|| candidates(&mut *searcher, &game, settings));
            let chosen = weighted.choose_weighted(random, |&(_, weight)| weight);
            if !chosen.is_ok_and(|&(mv, _)| game.play(mv).is_ok()) {
                break;
            }
        }
        take(&game);
    }
    Ok(())
}

fn candidates(searcher: &mut dyn Search, game: &Game, settings: &Settings) -> Vec<(Move, f64)> {
    let mut limits = Limits::nodes(settings.nodes);
    limits.lines = LINES;
    let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
    let outcome = searcher.search_with(game, &limits, control, &mut |_| {});
    let weighted = outcome.lines.iter().filter_map(|line| {
        let loss = f64::from(outcome.score().raw() - line.score.raw());
        Some((*line.moves.first()?, (-loss / f64::from(settings.temperature)).exp()))
    });
    weighted.collect()
}
