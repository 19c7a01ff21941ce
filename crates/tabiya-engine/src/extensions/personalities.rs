//! The option `Personality` with those that go with it, and showing the class.

use tabiya_eval::Score;
use tabiya_personality::{Class, Personality};
use tabiya_player::PlayerConfig;
use tabiya_protocol::{OptionSpec, OptionValue};
use tabiya_search::Report;

use crate::console::Console;

const OPTION: &str = "Personality";
const STRENGTH: &str = "Personality Strength";
const AUTO: &str = "Auto";
const OFF: &str = "Off";
const STYLES: [Class; 3] = [Class::Tal, Class::Capablanca, Class::Petrosian];
/// ShashChess's check boxes, each with its distance from Capablanca towards Tal.
const ZONES: [(&str, i32); 7] = [
    ("High Tal", 3),
    ("Middle Tal", 2),
    ("Low Tal", 1),
    ("Capablanca", 0),
    ("Low Petrosian", -1),
    ("Middle Petrosian", -2),
    ("High Petrosian", -3),
];

/// Shashin's personalities: by the position, in one style, or off.
#[derive(Debug)]
pub struct Personalities {
    /// What `Personality` says, which ticked zones override.
    named: Option<Personality>,
    strength: u32,
    /// The distances of the zones that are ticked.
    zones: Vec<i32>,
    guide: Option<Personality>,
    /// The class that the running search has last shown.
    shown: Option<Class>,
}

impl Default for Personalities {
    fn default() -> Self {
        let strength = Personality::DEFAULT_STRENGTH;
        Self { named: None, strength, zones: Vec::new(), guide: None, shown: None }
    }
}

impl Personalities {
    /// `Personality`, `Personality Strength`, and ShashChess's zones.
    pub fn options() -> Vec<OptionSpec> {
        let choices = [&[AUTO][..], &STYLES.map(Class::name), &[OFF]].concat();
        let mut options = vec![
            OptionSpec::combo(OPTION, OFF, &choices),
            OptionSpec::spin(STRENGTH, Personality::DEFAULT_STRENGTH.into(), 0..=100),
        ];
        options.extend(ZONES.map(|(name, _)| OptionSpec::check(name, false)));
        options
    }

    /// Takes a new value of one of its options.
    pub fn set_option(&mut self, name: &str, value: &OptionValue) {
        if name == OPTION {
            let style = STYLES.into_iter().find(|style| style.name() == value.text());
            let guide = style.map_or_else(Personality::auto, Personality::forced);
            self.named = (value.text() != OFF).then_some(guide);
        } else if name == STRENGTH {
            self.strength = value.number() as u32;
        } else if let Some(&(_, zone)) = ZONES.iter().find(|zone| zone.0 == name) {
            self.zones.retain(|&ticked| ticked != zone);
            self.zones.extend(value.is_on().then_some(zone));
        }
        self.guide =
            self.of_zones().or_else(|| Some(self.named.clone()?.with_strength(self.strength)));
    }

    /// The style midway between the ticked zones. The middle ones have `Personality Strength`, and the
    /// low and the high ones half less and half more.
    fn of_zones(&self) -> Option<Personality> {
        let halves = (2 * self.zones.iter().sum::<i32>()).checked_div(self.zones.len() as i32)?;
        let class = Class::ALL[(2 + halves.clamp(-2, 2)) as usize];
        let quarters = if halves.abs() < 2 { 4 } else { halves.unsigned_abs() };
        Some(Personality::forced(class).with_strength(self.strength * quarters / 4))
    }

    /// What must hold for its option `name` to have any effect, if it does not hold now.
    pub fn unmet_condition(&self, name: &str) -> Option<&'static str> {
        let is_forced = self.guide.as_ref().is_some_and(|it| it.forced_class().is_some());
        match name {
            STRENGTH if !is_forced => Some("Personality is Tal, Capablanca or Petrosian"),
            OPTION if !self.zones.is_empty() => Some("no zone such as High Tal is ticked"),
            _ => None,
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
