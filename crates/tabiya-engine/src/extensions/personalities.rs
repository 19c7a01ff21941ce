//! The option `Personality`, and showing the class.

use tabiya_eval::Score;
use tabiya_personality::{Class, Personality};
use tabiya_player::PlayerConfig;
use tabiya_protocol::{OptionSpec, OptionValue};
use tabiya_search::Report;

use crate::console::Console;

const OPTION: &str = "Personality";
const AUTO: &str = "Auto";
const OFF: &str = "Off";
const STYLES: [Class; 3] = [Class::Tal, Class::Capablanca, Class::Petrosian];

/// Shashin's personalities: by the position, in one style, or off.
#[derive(Debug)]
pub struct Personalities {
    guide: Option<Personality>,
    /// The class that the running search has last shown.
    shown: Option<Class>,
}

impl Default for Personalities {
    fn default() -> Self {
        Self { guide: Some(Personality::auto()), shown: None }
    }
}

impl Personalities {
    /// `Personality`.
    pub fn options() -> [OptionSpec; 1] {
        let choices = [&[AUTO][..], &STYLES.map(Class::name), &[OFF]].concat();
        [OptionSpec::combo(OPTION, AUTO, &choices)]
    }

    /// Takes a new value of its option.
    pub fn set_option(&mut self, name: &str, value: &OptionValue) {
        if name == OPTION {
            let style = STYLES.into_iter().find(|style| style.name() == value.text());
            let guide = style.map_or_else(Personality::auto, Personality::forced);
            self.guide = (value.text() != OFF).then_some(guide);
        }
    }

    /// Adds the style to `config`.
    pub fn configure(&self, config: PlayerConfig) -> PlayerConfig {
        config.with_personality(self.guide.clone())
    }

    /// Names the class of a static score.
    pub fn explain(&self, score: Score, console: &mut Console) {
        let class = Class::of(score);
        console.print(match self.guide.as_ref().map(|guide| guide.class(score)) {
            Some(played) if played == class => format!("Personality: {class}"),
            Some(played) => format!("Personality: {played}, though the position calls for {class}"),
            None => format!("Personality: off, though the position calls for {class}"),
        });
    }

    /// Forgets the class that the last search showed.
    pub fn prepare_search(&mut self) {
        self.shown = None;
    }

    /// Names the class of the search's score, at first and whenever it changes.
    pub fn comment(&mut self, report: &Report, console: &mut Console) {
        let Some(guide) = &self.guide else { return };
        let class = guide.class(report.score());
        if self.shown.replace(class) != Some(class) {
            console.say(format_args!("Personality: {class}"));
        }
    }
}
