//! Sound and varied openings by self-play, to build a book from.
//!
//! ```
//! use tabiya_analysis::{Analyst, openings};
//! use tabiya_hce::Hce;
//! use tabiya_search::{Control, Limits, Searcher, Signals, Stopwatch};
//!
//! let mut searcher = Searcher::new(Hce::default());
//! let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
//! let mut analyst = Analyst::new(&mut searcher, Limits::nodes(500), control);
//! let settings = openings::Settings::default().with_plies(4);
//! for game in analyst.openings(settings).take(3) {
//!     assert_eq!(game.moves().len(), 4);
//! }
//! ```

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::iter;

use rand::seq::IndexedRandom;
use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Game, Key, Move};

use crate::analyst::{Analyst, Stopped};

/// How many of a position's best moves are candidates.
const LINES: usize = 5;

/// How long the openings are, and how freely they are played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The length of each opening.
    pub plies: usize,
    /// The loss, in centipawns, that makes a move e times less likely. Zero counts as one.
    pub temperature: u32,
    /// Seeds the choices.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { plies: 12, temperature: 15, seed: 0 }
    }
}

impl Settings {
    /// Sets [`plies`](Self::plies).
    #[must_use]
    pub fn with_plies(self, plies: usize) -> Self {
        Self { plies, ..self }
    }

    /// Sets [`temperature`](Self::temperature).
    #[must_use]
    pub fn with_temperature(self, temperature: u32) -> Self {
        Self { temperature, ..self }
    }

    /// Sets [`seed`](Self::seed).
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

/// Openings share their first positions, which need only one search.
type Candidates = HashMap<Key, Vec<(Move, f64)>>;

impl Analyst<'_> {
    /// Plays openings from the start position until it is stopped. Some may be equal. Every move is
    /// drawn from the five best by a softmax of their scores.
    pub fn openings(&mut self, settings: Settings) -> impl Iterator<Item = Game> {
        let (mut known, mut numbers) = (Candidates::new(), 0..);
        iter::from_fn(move || self.opening(settings, numbers.next()?, &mut known).ok())
    }

    fn opening(
        &mut self,
        settings: Settings,
        number: u64,
        known: &mut Candidates,
    ) -> Result<Game, Stopped> {
        self.check_stop()?;
        let random = &mut generator(settings.seed, number);
        let mut game = Game::default();
        while game.moves().len() < settings.plies && game.ending().is_none() {
            let weighted = match known.entry(game.position().key()) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(self.candidates(&game, settings.temperature)?),
            };
            let chosen = weighted.choose_weighted(random, |&(_, weight)| weight);
            if !chosen.is_ok_and(|&(mv, _)| game.play(mv).is_ok()) {
                break;
            }
        }
        Ok(game)
    }

    fn candidates(&mut self, game: &Game, temperature: u32) -> Result<Vec<(Move, f64)>, Stopped> {
        let outcome = self.search(game, &self.limits().with_lines(LINES), &mut |_| {})?;
        let weighted = outcome.lines.iter().filter_map(|line| {
            let loss = f64::from(outcome.score().raw() - line.score.raw());
            Some((*line.moves.first()?, (-loss / f64::from(temperature.max(1))).exp()))
        });
        Ok(weighted.collect())
    }
}

/// Each opening has a generator of its own, so none depends on how many draws another has made.
fn generator(seed: u64, number: u64) -> Xoshiro256PlusPlus {
    [seed, number].into_iter().fold(Xoshiro256PlusPlus::seed_from_u64(0), |mut parent, step| {
        Xoshiro256PlusPlus::seed_from_u64(parent.next_u64() ^ step)
    })
}
