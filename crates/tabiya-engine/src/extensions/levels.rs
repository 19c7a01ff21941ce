//! The options `Skill Level`, `UCI_LimitStrength` and `UCI_Elo`.

use std::ops::RangeInclusive;

use rand::RngCore;
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Move, Position};
use tabiya_player::{Handicap, PlayerConfig};
use tabiya_protocol::{OptionSpec, OptionValue};
use tabiya_search::Outcome;
use tabiya_skill::Level;

use crate::console::Console;
use crate::request::Request;
use crate::seed::generator;

const LEVEL: &str = "Skill Level";
const LIMIT_STRENGTH: &str = "UCI_LimitStrength";
const ELO: &str = "UCI_Elo";
const SEED: &str = "Skill Seed";

const DEFAULT_ELO: u32 = 1500;
/// Stockfish's, so that a configuration written for it is not refused.
const LEVEL_RANGE: RangeInclusive<i64> = 0..=20;

/// Levels of play, chosen by number or by rating.
#[derive(Debug)]
pub struct Levels {
    by_number: Level,
    by_rating: Level,
    goes_by_rating: bool,
    /// None at full strength.
    handicap: Option<Handicap>,
    rng: Xoshiro256PlusPlus,
    /// The seed for the running search, if the level is to choose its move.
    seed: Option<u64>,
}

impl Default for Levels {
    fn default() -> Self {
        Self {
            by_number: Level::FULL,
            by_rating: Level::nearest(DEFAULT_ELO),
            goes_by_rating: false,
            handicap: None,
            rng: generator(0),
            seed: None,
        }
    }
}

impl Levels {
    /// `Skill Level`, `UCI_LimitStrength`, `UCI_Elo` and `Skill Seed`.
    pub fn options() -> [OptionSpec; 4] {
        let (weakest, full) = (Level::WEAKEST, Level::FULL);
        // Full strength has no one rating, so a limit never chooses it.
        let strongest_rated = full.easier().unwrap_or(full);
        [
            OptionSpec::spin(LEVEL, full.number().into(), LEVEL_RANGE),
            OptionSpec::check(LIMIT_STRENGTH, false),
            OptionSpec::spin(
                ELO,
                DEFAULT_ELO.into(),
                weakest.rating().into()..=strongest_rated.rating().into(),
            ),
            OptionSpec::spin(SEED, 0, 0..=i32::MAX.into()),
        ]
    }

    /// Takes a new value of one of its options.
    pub fn set_option(&mut self, name: &str, value: &OptionValue, console: &mut Console) {
        let (before, number) = (self.level(), value.number() as u32);
        match name {
            LEVEL => self.by_number = Level::new(number.max(1)).unwrap_or(Level::FULL),
            LIMIT_STRENGTH => self.goes_by_rating = value.is_on(),
            ELO => self.by_rating = Level::nearest(number),
            SEED => self.rng = generator(number.into()),
            _ => {}
        }
        if self.level() != before {
            console.say(format_args!("playing at {}", self.level()));
        }
    }

    /// What must hold for its option `name` to have any effect, if it does not hold now.
    pub fn unmet_condition(&self, name: &str) -> Option<&'static str> {
        match name {
            ELO if !self.goes_by_rating => Some("UCI_LimitStrength is true"),
            LEVEL if self.goes_by_rating => Some("UCI_LimitStrength is false"),
            _ => None,
        }
    }

    /// As in Stockfish, a rating overrides `Skill Level`.
    fn level(&self) -> Level {
        if self.goes_by_rating { self.by_rating } else { self.by_number }
    }

    /// Takes the evaluation and the style from `config`. Each of a level's moves has a searcher of its own,
    /// so the installed one stays at full strength for analysis.
    pub fn follow(&mut self, config: &PlayerConfig) {
        self.handicap = config.clone().with_level(self.level()).handicap();
    }

    /// Adds the account of the level's own evaluation, if it has one.
    pub fn explain(&self, position: &Position, console: &mut Console) {
        if let Some(evaluation) = self.handicap.as_ref().and_then(Handicap::own_evaluation) {
            let (level, account) = (self.level(), evaluation.evaluator().explain(position));
            console.print(format_args!("\nAt {level}, this counts instead:\n{account}"));
        }
    }

    /// Hands the search to the level, and tells whether it did. Analysis and mate searches want the truth, not an
    /// opponent.
    pub fn prepare_search(&mut self, request: &mut Request, console: &mut Console) -> bool {
        self.seed = None;
        let wants_opponent = !request.is_analysis() && request.limits.mate.is_none();
        let Some(handicap) = self.handicap.as_ref().filter(|_| wants_opponent) else {
            return false;
        };
        request.search_with(handicap.searcher());
        if request.is_decided() {
            return true;
        }
        let seed = self.rng.next_u64();
        if let Some(found) = handicap.book_move(request.game(), &request.limits, seed) {
            request.decide(found.mv);
            console.say("book move");
        } else {
            handicap.restrict(request.game.position(), &mut request.limits);
            self.seed = Some(seed);
        }
        true
    }

    /// The level's choice among the lines of its search.
    pub fn choose_move(&self, request: &Request, outcome: &Outcome) -> Option<Move> {
        Some(self.handicap.as_ref()?.choose(request.game().position(), outcome, self.seed?)?.mv)
    }
}
