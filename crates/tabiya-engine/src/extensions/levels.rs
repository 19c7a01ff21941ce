//! The options that choose a level: by number or rating, and in which style.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::RngCore;
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Move, Position};
use tabiya_human::Model;
use tabiya_player::{Handicap, PlayerConfig, Turn};
use tabiya_protocol::{OptionSpec, OptionValue};
use tabiya_search::Outcome;
use tabiya_skill::{Level, SkillStyle};

use crate::console::Console;
use crate::error::Refusal;
use crate::request::Request;
use crate::seed::generator;

const LEVEL: &str = "Skill Level";
const LIMIT_STRENGTH: &str = "UCI_LimitStrength";
const ELO: &str = "UCI_Elo";
const STYLE: &str = "Skill Style";
const MODEL: &str = "HumanFile";
const SEED: &str = "Skill Seed";

const HUMAN: &str = "Human";
const ENGINE: &str = "Engine";
const DEFAULT_ELO: u32 = 1500;
/// Stockfish's, so that a configuration written for it is not refused.
const LEVEL_RANGE: RangeInclusive<i64> = 0..=20;

/// Levels of play, chosen by number or by rating.
#[derive(Debug)]
pub struct Levels {
    level: Level,
    rating: u32,
    /// As in Stockfish, a rating overrides `Skill Level`.
    goes_by_rating: bool,
    style: SkillStyle,
    /// None stands for the embedded one.
    model: Option<Arc<Model>>,
    /// None at full strength.
    handicap: Option<Handicap>,
    rng: Xoshiro256PlusPlus,
    /// The running search's turn and seed, if the level is to choose its move.
    turn: Option<(Turn, u64)>,
}

impl Default for Levels {
    fn default() -> Self {
        Self {
            level: Level::FULL,
            rating: DEFAULT_ELO,
            goes_by_rating: false,
            style: SkillStyle::Human,
            model: None,
            handicap: None,
            rng: generator(0),
            turn: None,
        }
    }
}

impl Levels {
    /// `Skill Level`, `UCI_LimitStrength`, `UCI_Elo`, `Skill Style`, `HumanFile` and `Skill Seed`.
    pub fn options() -> [OptionSpec; 6] {
        let (weakest, strongest) = Level::RATINGS.into_inner();
        [
            OptionSpec::spin(LEVEL, Level::FULL.number().into(), LEVEL_RANGE),
            OptionSpec::check(LIMIT_STRENGTH, false),
            OptionSpec::spin(ELO, DEFAULT_ELO.into(), weakest.into()..=strongest.into()),
            OptionSpec::combo(STYLE, HUMAN, &[HUMAN, ENGINE]),
            OptionSpec::text(MODEL, ""),
            OptionSpec::spin(SEED, 0, 0..=i32::MAX.into()),
        ]
    }

    /// Takes a new value of one of its options.
    ///
    /// # Errors
    /// If `HumanFile` names no model of people's moves.
    pub fn set_option(
        &mut self,
        name: &str,
        value: &OptionValue,
        console: &mut Console,
    ) -> Result<(), Refusal> {
        let (before, number) = (self.strength(), value.number() as u32);
        match (name, value.text()) {
            (LEVEL, _) => self.level = Level::new(number.max(1)).unwrap_or(Level::FULL),
            (LIMIT_STRENGTH, _) => self.goes_by_rating = value.is_on(),
            (ELO, _) => self.rating = number,
            (STYLE, HUMAN) => self.style = SkillStyle::Human,
            (STYLE, _) => self.style = SkillStyle::Engine,
            (MODEL, "") => self.model = None,
            (MODEL, path) => {
                let model = Model::read(path)?;
                if let Some(rating) = model.player_rating() {
                    console.say(format_args!("{MODEL} plays as one person, rated {rating:.0}"));
                }
                self.model = Some(Arc::new(model));
            }
            (SEED, _) => self.rng = generator(number.into()),
            _ => {}
        }
        if self.strength() != before {
            console.say(format_args!("playing at {}", self.strength()));
        }
        Ok(())
    }

    /// What must hold for its option `name` to have any effect, if it does not hold now.
    pub fn unmet_condition(&self, name: &str) -> Option<&'static str> {
        match name {
            ELO if !self.goes_by_rating => Some("UCI_LimitStrength is true"),
            LEVEL if self.goes_by_rating => Some("UCI_LimitStrength is false"),
            STYLE | MODEL if !self.goes_by_rating && self.level == Level::FULL => {
                Some("UCI_LimitStrength is true or Skill Level is below 16")
            }
            MODEL if self.style != SkillStyle::Human => Some("Skill Style is Human"),
            _ => None,
        }
    }

    /// The level or the rating, in words.
    fn strength(&self) -> String {
        if self.goes_by_rating {
            format!("a rating of {}", self.rating)
        } else {
            self.level.to_string()
        }
    }

    /// Takes the evaluation and the personality from `config`. Each of a level's moves has a searcher of its own,
    /// so the installed one stays at full strength for analysis.
    pub fn follow(&mut self, config: &PlayerConfig) {
        let mut config = config.clone().with_level(self.level).with_skill_style(self.style);
        if self.goes_by_rating {
            config = config.with_rating(self.rating);
        }
        if let Some(model) = &self.model {
            config = config.with_human_model(Arc::clone(model));
        }
        self.handicap = config.handicap();
    }

    /// Adds the account of the level's own evaluation, if it has one.
    pub fn explain(&self, position: &Position, console: &mut Console) {
        if let Some(evaluation) = self.handicap.as_ref().and_then(Handicap::own_evaluation) {
            let (level, account) = (self.strength(), evaluation.evaluator().explain(position));
            console.print(format_args!("\nAt {level}, this counts instead:\n{account}"));
        }
    }

    /// Hands the search to the level, and tells whether it did. Analysis and mate searches want the truth, not an
    /// opponent.
    pub fn prepare_search(&mut self, request: &mut Request, console: &mut Console) -> bool {
        self.turn = None;
        let wants_opponent = !request.is_analysis() && request.limits.mate.is_none();
        let Some(handicap) = self.handicap.as_ref().filter(|_| wants_opponent) else {
            return false;
        };
        request.search_with(handicap.searcher(request.game().position()));
        if request.is_decided() {
            return true;
        }
        let seed = self.rng.next_u64();
        if let Some(found) = handicap.book_move(request.game(), &request.limits, seed) {
            request.decide(found.mv);
            console.say("book move");
        } else {
            self.turn = Some((handicap.restrict(&request.game, &mut request.limits), seed));
        }
        true
    }

    /// The level's choice among the lines of its search.
    pub fn choose_move(&self, outcome: &Outcome) -> Option<Move> {
        let (turn, seed) = self.turn.as_ref()?;
        Some(turn.choose(outcome, *seed)?.mv)
    }
}
