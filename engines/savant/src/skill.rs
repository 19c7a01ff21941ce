//! The options `Skill Level`, `UCI_LimitStrength` and `UCI_Elo`.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Move, Position};
use tabiya_book::Book;
use tabiya_engine::{BuiltInEvaluator, Console, OptionSpec, OptionValue, Purpose, Request};
use tabiya_hce::Hce;
use tabiya_search::Outcome;
use tabiya_skill::Level;

const LEVEL: &str = "Skill Level";
const LIMIT_STRENGTH: &str = "UCI_LimitStrength";
const ELO: &str = "UCI_Elo";
const SEED: &str = "Skill Seed";

const DEFAULT_ELO: u32 = 1500;
/// Stockfish's, so that a configuration written for it is not refused.
const LEVEL_RANGE: RangeInclusive<i64> = 0..=20;

pub(crate) struct Skill {
    by_number: Level,
    by_rating: Level,
    goes_by_rating: bool,
    /// Read when a level first needs it.
    book: Option<Book>,
    rng: Xoshiro256PlusPlus,
}

impl Default for Skill {
    fn default() -> Self {
        Self {
            by_number: Level::FULL,
            by_rating: Level::nearest(DEFAULT_ELO),
            goes_by_rating: false,
            book: None,
            rng: unseeded(),
        }
    }
}

impl Skill {
    pub(crate) fn options() -> [OptionSpec; 4] {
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

    pub(crate) fn set_option(&mut self, name: &str, value: &OptionValue, console: &mut Console) {
        let (before, number) = (self.level(), value.number() as u32);
        match name {
            LEVEL => self.by_number = Level::new(number.max(1)).unwrap_or(Level::FULL),
            LIMIT_STRENGTH => self.goes_by_rating = value.is_on(),
            ELO => self.by_rating = Level::nearest(number),
            SEED if number == 0 => self.rng = unseeded(),
            SEED => self.rng = Xoshiro256PlusPlus::seed_from_u64(number.into()),
            _ => {}
        }
        if self.level() != before {
            console.say(format_args!("playing at {}", self.level()));
        }
    }

    /// As in Stockfish, a rating overrides `Skill Level`.
    fn level(&self) -> Level {
        if self.goes_by_rating { self.by_rating } else { self.by_number }
    }

    pub(crate) fn is_limited(&self) -> bool {
        self.level() != Level::FULL
    }

    /// The level's own evaluator, unless it plays with the one that the user chose.
    pub(crate) fn evaluator(&self) -> Option<BuiltInEvaluator> {
        let (weights, logistic) = self.level().models()?;
        Some(
            BuiltInEvaluator::Hce(Hce::new(weights))
                .blended(logistic, self.level().logistic_share()),
        )
    }

    /// The account that the engine has given is that of the user's evaluator.
    pub(crate) fn explain(&self, position: &Position, console: &mut Console) {
        if let Some(evaluator) = self.evaluator() {
            let (level, account) = (self.level(), evaluator.explain(position));
            console.print(format_args!("\nAt {level}, this counts instead:\n{account}"));
        }
    }

    /// Analysis and mate searches want the truth, not an opponent.
    fn applies_to(&self, request: &Request) -> bool {
        self.is_limited()
            && request.purpose() != Purpose::Analyse
            && request.limits.mate.is_none()
            && !request.is_decided()
    }

    pub(crate) fn prepare_search(&mut self, request: &mut Request, console: &mut Console) {
        if !self.applies_to(request) {
            return;
        }
        let (level, position) = (self.level(), *request.game().position());
        if level.uses_book(&position)
            && let Some(mv) = (self.book.get_or_insert_with(Book::embedded)).pick_among(
                &position,
                self.rng.next_u64(),
                |mv| request.allows(mv),
            )
        {
            request.decide(mv);
            console.say("book move");
            return;
        }
        let limits = &mut request.limits;
        limits.nodes = limits.nodes.into_iter().chain(level.nodes(&position)).min();
        limits.lines = limits.lines.max(level.lines(&position));
    }

    pub(crate) fn choose_move(&mut self, request: &Request, outcome: &Outcome) -> Option<Move> {
        if !self.applies_to(request) {
            return None;
        }
        let lines =
            outcome.lines.iter().filter_map(|line| Some((*line.moves.first()?, line.score)));
        Some(self.level().choose(request.game().position(), lines, self.rng.next_u64())?.mv)
    }
}

/// Differs in every run, or a bot that starts afresh for each game would always play the same one.
fn unseeded() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(RandomState::new().hash_one(0))
}
