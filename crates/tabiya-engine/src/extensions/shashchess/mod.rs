//! The options of ShashChess that belong to no other feature.

mod books;
mod pace;
mod unsupported;

use rand::RngCore;
use tabiya_personality::Variety;
use tabiya_player::PlayerConfig;
use tabiya_protocol::{OptionSpec, OptionValue};
use tabiya_search::{MAX_THREADS, Outcome};

use self::books::Books;
use self::pace::Pace;
use crate::console::Console;
use crate::error::Refusal;
use crate::request::Request;
use crate::seed::generator;

const VARIETY: &str = "Variety";
const FULL_DEPTH: &str = "Full depth threads";
const ANTI_DANCING: &str = "Anti Dancing Analysis";
/// Each with the thousandths of a point that chance may give up.
const VARIETIES: [(&str, u32); 3] = [("Off", 0), ("Standard", 15), ("Psychological", 100)];

/// What a configuration for ShashChess sets besides personalities, learning and the tree: its two books, the
/// use of the clock, variety, and threads that prune nothing. Options for what Tabiya does not do are
/// declared too, so that such a configuration loads.
#[derive(Debug, Default)]
pub struct ShashChess {
    books: Books,
    pace: Pace,
    variety: Variety,
    full_depth_threads: usize,
}

impl ShashChess {
    /// Its options, under ShashChess's names.
    pub fn options() -> Vec<OptionSpec> {
        let mut options = vec![
            OptionSpec::combo(VARIETY, VARIETIES[0].0, &VARIETIES.map(|(name, _)| name)),
            OptionSpec::spin(FULL_DEPTH, 0, 0..=MAX_THREADS as i64),
            OptionSpec::check(ANTI_DANCING, false),
        ];
        options.extend(Pace::options());
        options.extend(Books::options());
        options.extend(unsupported::options());
        options
    }

    /// Takes a new value of one of its options.
    ///
    /// # Errors
    /// If a book cannot be read.
    pub fn set_option(
        &mut self,
        name: &str,
        value: &OptionValue,
        console: &mut Console,
    ) -> Result<(), Refusal> {
        match name {
            VARIETY => {
                let budget = VARIETIES.iter().find(|it| it.0 == value.text()).map_or(0, |it| it.1);
                self.variety = self.variety.with_chance(budget, generator(0).next_u64());
            }
            FULL_DEPTH => self.full_depth_threads = value.number() as usize,
            ANTI_DANCING => self.variety = self.variety.avoiding_repetition(value.is_on()),
            _ => {}
        }
        unsupported::answer(name, value, console);
        self.pace.set_option(name, value);
        self.books.set_option(name, value, console)
    }

    /// Adds variety and the threads that prune nothing to `config`.
    pub fn configure(&self, config: PlayerConfig) -> PlayerConfig {
        config.with_variety(self.variety).with_full_depth_threads(self.full_depth_threads)
    }

    /// Plays from the books.
    pub fn prepare_search(&mut self, request: &mut Request, console: &mut Console) {
        self.books.advise(request, console);
    }

    /// Sets the pace. Call it after the other features have seen the search, since `nodestime` takes its clock away.
    pub fn set_pace(&mut self, request: &mut Request) {
        self.pace.apply(&mut request.limits);
    }

    /// Charges the search to the clock of `nodestime`.
    pub fn search_finished(&mut self, request: &Request, outcome: &Outcome) {
        self.pace.charge(request, outcome);
    }

    /// Resets that clock.
    pub fn game_ended(&mut self) {
        self.pace.new_game();
    }
}
