//! Everything that decides how a match's games go, as it is written into each game.
//!
//! These tags are a file format. The number of games, the concurrency, the time margin and the SPRT are
//! left out: they may change when a match is resumed.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write as _;
use std::path::Path;

use tabiya_pgn::Tags;

use crate::adjudication::{Adjudication, Agreement};
use crate::engine_files::{EngineFile, PROGRAM};
use crate::error::JournalError;
use crate::player::Player;
use crate::schedule::{Format, Pairing};
use crate::settings::Match;
use crate::spsa::Spsa;
use crate::tags;
use crate::text::{join_words, printable, split_words};

const VERSION: &str = "2";
/// Starts the key of a file's checksum.
const FILE: &str = "crc32.";

/// Settings by name, written as words of the form `KEY=VALUE`.
#[derive(Default)]
struct Facts(BTreeMap<String, String>);

impl Facts {
    fn parse(text: &str) -> Self {
        let words = split_words(text).unwrap_or_default();
        let facts = words.iter().filter_map(|word| word.split_once('='));
        Self(facts.map(|(key, value)| (key.to_owned(), value.to_owned())).collect())
    }

    fn add(&mut self, key: &str, value: Option<impl ToString>) {
        // A tag cannot hold control characters.
        let plain = |text: &str| text.replace(char::is_control, " ");
        self.0.extend(value.map(|value| (plain(key), plain(&value.to_string()))));
    }

    fn text(&self) -> String {
        join_words(self.0.iter().map(|(key, value)| format!("{key}={value}")))
    }

    /// The first key whose value is not the recorded one, and the change in words.
    fn change_since<'a>(&'a self, recorded: &'a Self) -> Option<(&'a str, String)> {
        let mut keys = self.0.keys().chain(recorded.0.keys());
        let key = keys.find(|&key| self.0.get(key) != recorded.0.get(key))?;
        let [was, is] = [recorded, self].map(|facts| facts.0.get(key).map_or("not set", |v| v));
        Some((
            key,
            format!("{} was {} and is now {}", printable(key), printable(was), printable(is)),
        ))
    }
}

pub(crate) struct Fingerprint<'a> {
    settings: &'a Match,
    shared: Facts,
    /// Indexed by player.
    pub(crate) files: Vec<Vec<EngineFile>>,
    /// The tags of version 1 that have passed, which are slow to check.
    accepted: HashSet<String>,
}

impl<'a> Fingerprint<'a> {
    pub(crate) fn new(settings: &'a Match, spsa: Option<&Spsa>) -> Self {
        let (rules, openings) = (settings.adjudication, &settings.openings);
        let mut shared = Facts::default();
        shared.add("version", Some(VERSION));
        shared.add("openings", Some(openings.count()));
        shared.add("openings-checksum", Some(format!("{:08x}", openings.checksum())));
        shared.add("chess960", settings.chess960.then_some(true));
        shared.add("resign-score", rules.resign.map(|rule| rule.centipawns));
        shared.add("resign-moves", rules.resign.map(|rule| rule.moves));
        shared.add("resign-one-sided", rules.resign.and(rules.resign_one_sided.then_some(true)));
        shared.add("draw-score", rules.draw.map(|rule| rule.centipawns));
        shared.add("draw-moves", rules.draw.map(|rule| rule.moves));
        shared.add("draw-after", rules.draw.map(|_| rules.draw_after));
        shared.add("draw-after-move", rules.draw.map(|_| rules.draw_after_move));
        shared.add("max-moves", rules.max_moves);
        shared.add("spsa-games", spsa.map(Spsa::games));
        shared.add("spsa-parameters", spsa.map(|spsa| format!("{:08x}", spsa.checksum())));
        let files = EngineFile::of_players(&settings.players);
        Self { settings, shared, files, accepted: HashSet::new() }
    }

    /// Writes the settings into the tags of a game.
    pub(crate) fn write(&self, pairing: Pairing, game: &mut Tags) {
        game.set(tags::SETTINGS, self.shared.text());
        for (tag, player) in tags::PLAYER_SETTINGS.into_iter().zip(pairing.players) {
            let mut facts = describe_player(&self.settings.players[player]);
            for file in &self.files[player] {
                facts.add(&format!("{FILE}{}", file.key), Some(format!("{:08x}", file.checksum)));
            }
            game.set(tag, facts.text());
        }
    }

    /// Checks that a recorded game is the one that this match would play as `pairing`.
    pub(crate) fn check(&mut self, pairing: Pairing, game: &Tags) -> Result<(), JournalError> {
        let text = game.get(tags::SETTINGS).unwrap_or_default();
        let recorded = Facts::parse(text);
        match recorded.0.get("version") {
            None if self.accepted.contains(text) => return Ok(()),
            None => {
                self.check_version_1(&recorded)?;
                self.accepted.insert(text.to_owned());
                return Ok(());
            }
            Some(version) if version == VERSION => {}
            Some(version) => return Err(JournalError::Version(printable(version))),
        }
        if let Some((key, change)) = self.shared.change_since(&recorded) {
            return Err(JournalError::OtherSettings(match key {
                "openings" => format!("openings: the number of {change}"),
                "openings-checksum" => "openings, or another order of them".to_owned(),
                _ => format!("rules: {change}"),
            }));
        }
        let names = pairing.players.map(|player| self.settings.players[player].name.as_str());
        let played = tags::SIDES.map(|tag| game.get(tag).unwrap_or_default());
        if names != played {
            let (was, is) = (printable(&played.join(" - ")), names.join(" - "));
            let change = format!("game {} was {was} and is now {is}", pairing.number);
            return Err(JournalError::OtherSettings(format!("engine settings: {change}")));
        }
        for (tag, player) in tags::PLAYER_SETTINGS.into_iter().zip(pairing.players) {
            self.check_player(player, Facts::parse(game.get(tag).unwrap_or_default()))?;
        }
        Ok(())
    }

    fn check_player(&mut self, index: usize, mut recorded: Facts) -> Result<(), JournalError> {
        let player = &self.settings.players[index];
        let checksums: BTreeMap<_, _> =
            recorded.0.extract_if(.., |key, _| key.starts_with(FILE)).collect();
        if let Some((_, change)) = describe_player(player).change_since(&recorded) {
            let name = &player.name;
            return Err(JournalError::OtherSettings(format!("engine settings: {name}'s {change}")));
        }
        // A file that was not there for an earlier game is one that the engine has made.
        let files = &mut self.files[index];
        files.retain(|file| checksums.contains_key(&format!("{FILE}{}", file.key)));
        for (key, checksum) in &checksums {
            let key = &key[FILE.len()..];
            let file = files.iter().find(|file| file.key == key);
            let is_same = file.is_some_and(|file| format!("{:08x}", file.checksum) == *checksum);
            if !is_same && !self.settings.allow_rebuilt {
                let place = file.map_or("it is missing".into(), |file| file.path.to_string_lossy());
                let file = format!("{}'s {} ({place})", player.name, printable(key));
                return Err(JournalError::Rebuilt(file));
            }
        }
        Ok(())
    }

    /// Version 1 holds four checksums, so it can tell only the kind of setting that differs.
    fn check_version_1(&self, recorded: &Facts) -> Result<(), JournalError> {
        let settings = self.settings;
        let has = |key: &str, checksum: u32| {
            recorded.0.get(key).is_some_and(|text| u32::from_str_radix(text, 16) == Ok(checksum))
        };
        let sum = |text: String| crc32fast::hash(text.as_bytes());
        let other = |kind: &str| Err(JournalError::OtherSettings(kind.to_owned()));
        // Its rules include the time margin, which can be found only by trying each up to a minute.
        let mut margins =
            [settings.time_margin.as_micros()].into_iter().chain((0..=60_000).map(|ms| ms * 1000));
        let Adjudication { resign_one_sided, draw_after_move, .. } = settings.adjudication;
        let programs = settings.players.iter().zip(&self.files).map(|(player, files)| {
            let is_path = player.program.components().count() > 1;
            match files.iter().find(|file| file.key == PROGRAM && is_path) {
                Some(file) => format!("{:08x}\n", file.checksum),
                None => format!("{}\n", player.program.display()),
            }
        });
        if !has("engine-settings", sum(settings.players.iter().map(player_version_1).collect())) {
            other("engine settings")
        } else if !has("openings", settings.openings.checksum()) {
            other("openings")
        } else if resign_one_sided
            || draw_after_move > 0
            || self.shared.0.contains_key("spsa-games")
            || !margins.any(|margin| has("rules", sum(rules_version_1(settings, margin))))
        {
            other("rules")
        } else if !settings.allow_rebuilt && !has("programs", sum(programs.collect())) {
            Err(JournalError::Rebuilt("an engine's program".to_owned()))
        } else {
            Ok(())
        }
    }
}

fn describe_player(player: &Player) -> Facts {
    let Player { name: _, program: _, arguments, directory, options, limits, restart } = player;
    let mut facts = Facts::parse(&limits.to_string());
    facts.add("args", (!arguments.is_empty()).then(|| join_words(arguments.iter().cloned())));
    facts.add("dir", directory.as_deref().map(Path::display));
    facts.add("restart", restart.then_some("on"));
    for (name, value) in options {
        facts.add(&format!("option.{name}"), Some(value));
    }
    facts
}

fn player_version_1(player: &Player) -> String {
    let Player { name, arguments, directory, options, limits, restart, .. } = player;
    let directory = directory.as_deref().unwrap_or(Path::new("")).display();
    let mut text = format!("{name}\0{}\0{directory}\0{limits}\0{restart}", arguments.join("\t"));
    for (name, value) in options {
        let _ = write!(text, "\0{name}={value}");
    }
    text + "\n"
}

fn rules_version_1(settings: &Match, margin: u128) -> String {
    let Adjudication { resign, draw, draw_after, max_moves, .. } = settings.adjudication;
    let agreement =
        |rule: Option<Agreement>| rule.map_or([0; 2], |r| [r.centipawns, r.moves.get()]);
    let ([resign_score, resign_moves], [draw_score, draw_moves]) =
        (agreement(resign), agreement(draw));
    let max_moves = max_moves.map_or(0, u32::from);
    let seeds = match settings.format {
        Format::RoundRobin => 0,
        Format::Gauntlet { seeds } => seeds,
    };
    let chess960 = settings.chess960;
    format!(
        "{seeds} {chess960} {margin} {resign_score}/{resign_moves} {draw_score}/{draw_moves}/{draw_after} {max_moves}"
    )
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::openings::Openings;

    #[test]
    fn version_1_is_recognised_whatever_the_time_margin() {
        let player = |own: &[&str]| Player::with_settings("augur", &["tc=1+0.01", "nodes=10"], own);
        let players =
            [player(&["name=a", "option.Hash=1", "args=--eval hce"]), player(&["name=b"])];
        let mut settings = Match::new(players.map(Result::unwrap).into());
        (settings.chess960, settings.openings) =
            (true, Openings::chess960().shuffled(0).shuffled(0));
        let moves = 3.try_into().unwrap();
        settings.adjudication.resign = Some(Agreement { centipawns: 400, moves });
        settings.adjudication.draw_after = 40;
        let recorded = Facts::parse(
            "engine-settings=36a2cc5f openings=7ebf6d80 rules=724c4830 programs=7fd06ca2",
        );
        let check = |settings: &Match| Fingerprint::new(settings, None).check_version_1(&recorded);
        check(&settings).unwrap();
        settings.time_margin = Duration::from_millis(250);
        check(&settings).unwrap();
        settings.adjudication.draw_after = 30;
        assert!(check(&settings).unwrap_err().to_string().contains("other rules"));
    }
}
