//! The searches that a request may ask for.

use tabiya_board::{Ending, Game};
use tabiya_eval::Score;
use tabiya_personality::Personality;
use tabiya_player::{Played, Player, PlayerConfig};
use tabiya_search::{Control, Limits, Outcome, Search, Signals, Stopwatch};
use tabiya_skill::Level;

use crate::limits::{FULL_STRENGTH_NODES, QUICK_NODES};

/// What one request works with. Each search starts afresh, so an answer depends on the request alone.
pub(crate) struct Engine<'a> {
    pub(crate) config: &'a PlayerConfig,
    pub(crate) signals: &'a Signals,
}

impl Engine<'_> {
    /// Searches at full strength, for judging.
    pub(crate) fn analyse(&self, game: &Game, limits: &Limits) -> Outcome {
        let control = Control { clock: &Stopwatch::start(), signals: self.signals };
        self.config.searcher().search_with(game, limits, control, &mut |_| {})
    }

    /// A short search's score for the side to move.
    pub(crate) fn quick_score(&self, game: &Game) -> Score {
        match game.ending() {
            Some(Ending::Checkmate { .. }) => Score::mated_in(0),
            Some(_) => Score::ZERO,
            None => self.analyse(game, &Limits::nodes(QUICK_NODES)).score(),
        }
    }

    /// The move of `level`, with the personality that `savant` has by default.
    pub(crate) fn play(&self, level: Level, game: &Game, seed: u64) -> Option<Played> {
        let config = self.config.clone().with_level(level).with_personality(Personality::auto());
        let control = Control { clock: &Stopwatch::start(), signals: self.signals };
        Player::new(config, seed).play_with(game, &Limits::nodes(FULL_STRENGTH_NODES), control)
    }
}
