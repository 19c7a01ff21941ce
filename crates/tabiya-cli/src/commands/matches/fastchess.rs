//! Translating the command lines of fastchess and cutechess-cli into ours.

use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use tabiya_arena::{Player, parse_seconds};

/// Flags that ask for what is always so, or that only pace the other runners' messages.
const WITHOUT_EFFECT: [&str; 7] = [
    "-recover",
    "-check-mate-pvs",
    "-force-concurrency",
    "-ratinginterval",
    "-scoreinterval",
    "-outcomeinterval",
    "-autosaveinterval",
];

/// Our arguments for `words`, which come after `match`. Those that are ours already pass unchanged.
pub(super) fn translate(words: &[String]) -> anyhow::Result<Vec<String>> {
    if !words.iter().any(|word| matches!(&**word, "-engine" | "-each" | "-quick" | "-config")) {
        return Ok(words.to_vec());
    }
    let mut line = Translation::default();
    for group in words.chunk_by(|_, next| !is_flag(next)) {
        let (flag, values) = (&*group[0], &group[1..]);
        ensure!(is_flag(flag), "{flag:?} follows no option");
        if flag.starts_with("--") || is_short(flag) {
            line.ours.extend_from_slice(group);
        } else {
            line.add(flag, values).map_err(|error| anyhow!("{flag}: {error:#}"))?;
        }
    }
    line.finish()
}

/// Negative numbers are not flags.
fn is_flag(word: &str) -> bool {
    word.strip_prefix('-')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_alphabetic() || c == '-'))
}

/// Such as `-j` and `-j2`.
fn is_short(flag: &str) -> bool {
    flag.chars().skip(2).all(|c| c.is_ascii_digit())
}

#[derive(Default)]
struct Translation<'a> {
    words: Vec<String>,
    /// Our own options, which come last and so override.
    ours: Vec<String>,
    engines: Vec<&'a [String]>,
    each: Vec<String>,
    rounds: Option<u32>,
    games: Option<u32>,
    is_gauntlet: bool,
    seeds: Option<&'a str>,
    is_shuffled: bool,
    seed: Option<&'a str>,
}

impl<'a> Translation<'a> {
    fn set(&mut self, option: &str, value: &str) {
        self.words.push(format!("--{option}={value}"));
    }

    fn switch(&mut self, option: &str) {
        self.words.push(format!("--{option}"));
    }

    fn add(&mut self, flag: &str, values: &'a [String]) -> anyhow::Result<()> {
        let single = || match values {
            [value] => Ok(value.as_str()),
            _ => Err(anyhow!("it takes one value")),
        };
        let count = || single()?.parse::<u32>().context("it takes a whole number");
        match flag {
            "-engine" => self.engines.push(values),
            "-each" => self.each.extend_from_slice(values),
            "-rounds" => self.rounds = Some(count()?),
            "-games" => self.games = Some(count()?),
            "-repeat" => ensure!(values.iter().all(|n| n == "2"), "each opening is played twice"),
            "-concurrency" => self.set("concurrency", single()?),
            "-maxmoves" if single()? == "0" => {}
            "-maxmoves" => self.set("max-moves", single()?),
            "-srand" => self.seed = Some(single()?),
            "-seeds" => self.seeds = Some(single()?),
            "-strict" => self.switch("strict"),
            "-tournament" => match single()? {
                "gauntlet" => self.is_gauntlet = true,
                "roundrobin" | "round-robin" => {}
                other => bail!(lacking(other)),
            },
            "-variant" => match single()? {
                "fischerandom" => self.switch("chess960"),
                "standard" => {}
                other => bail!(lacking(other)),
            },
            "-openings" => self.openings(values)?,
            "-sprt" => self.sprt(values)?,
            "-resign" => self.resign(values)?,
            "-draw" => self.draw(values)?,
            "-pgnout" => self.pgn(values)?,
            "-report" if values == ["penta=true"] => {}
            "-config" => bail!("not supported; a match resumes with --resume FILE.pgn"),
            _ => ensure!(WITHOUT_EFFECT.contains(&flag), "not supported by tabiya match"),
        }
        Ok(())
    }

    fn openings(&mut self, values: &[String]) -> anyhow::Result<()> {
        required(values, "file")?;
        for word in values {
            match split(word) {
                ("file", path) => self.set("openings", path),
                ("plies", plies) => self.set("plies", plies),
                ("start", number) => self.set("opening-start", number),
                ("order", "random") => self.is_shuffled = true,
                // The contents tell the format.
                ("format", "epd" | "pgn")
                | ("order", "sequential")
                | ("policy", "default" | "round") => {}
                _ => bail!(lacking(word)),
            }
        }
        Ok(())
    }

    fn sprt(&mut self, values: &[String]) -> anyhow::Result<()> {
        self.set("sprt", &format!("{},{}", required(values, "elo0")?, required(values, "elo1")?));
        for word in values {
            match split(word) {
                (rate @ ("alpha" | "beta"), value) => self.set(rate, value),
                ("elo0" | "elo1", _) | ("model", "normalized" | "logistic") => {}
                _ => bail!(lacking(word)),
            }
        }
        // That is fastchess's default.
        if find(values, "model") != Some("logistic") {
            self.switch("normalized");
        }
        Ok(())
    }

    fn resign(&mut self, values: &[String]) -> anyhow::Result<()> {
        self.set("resign-score", required(values, "score")?);
        self.set("resign-moves", required(values, "movecount")?);
        for word in values {
            let is_known =
                matches!(split(word), ("score" | "movecount", _) | ("twosided", "true" | "false"));
            ensure!(is_known, lacking(word));
        }
        if find(values, "twosided") != Some("true") {
            self.switch("resign-one-sided");
        }
        Ok(())
    }

    fn draw(&mut self, values: &[String]) -> anyhow::Result<()> {
        self.set("draw-score", required(values, "score")?);
        self.set("draw-moves", required(values, "movecount")?);
        self.set("draw-after-move", find(values, "movenumber").unwrap_or("0"));
        self.set("draw-after", "0");
        for word in values {
            ensure!(matches!(split(word).0, "score" | "movecount" | "movenumber"), lacking(word));
        }
        Ok(())
    }

    fn pgn(&mut self, values: &[String]) -> anyhow::Result<()> {
        // cutechess-cli takes the file's name alone.
        let (path, rest) = match find(values, "file") {
            Some(path) => (path, values),
            None => values
                .split_first()
                .map(|(path, rest)| (&**path, rest))
                .context("it needs a file")?,
        };
        self.set("pgn", path);
        for word in rest {
            match split(word) {
                ("file" | "nodes" | "timeleft" | "fi", _)
                | ("notation", "san")
                | ("append", "true") => {}
                (key, "false") if key != "append" => {}
                _ => bail!(lacking(word)),
            }
        }
        Ok(())
    }

    fn finish(mut self) -> anyhow::Result<Vec<String>> {
        let mut margins = Vec::new();
        for own in std::mem::take(&mut self.engines) {
            let settings = [&self.each, own].concat();
            let words = engine(&settings).map_err(|error| anyhow!("-engine: {error:#}"))?;
            self.words.extend(words);
            margins.push(find(&settings, "timemargin").unwrap_or("0").to_owned());
            // The other runners wait for ever for a move that no clock limits.
            if find(&settings, "tc") == Some("inf") && find(&settings, "st").is_none() {
                self.set("patience", "3600");
            }
        }
        margins.dedup();
        ensure!(margins.len() <= 1, "timemargin must be the same for all engines");
        if let Some(margin) = margins.first() {
            self.set("time-margin", margin);
        }
        if self.rounds.or(self.games).is_some() {
            let games = u64::from(self.rounds.unwrap_or(1)) * u64::from(self.games.unwrap_or(2));
            self.set("games", &games.to_string());
        }
        if self.is_gauntlet {
            self.set("gauntlet", self.seeds.unwrap_or("1"));
        }
        if self.is_shuffled {
            // A fixed default lets the same command resume.
            self.set("seed", self.seed.unwrap_or("0"));
        }
        Ok([self.words, self.ours].concat())
    }
}

/// `-e PROGRAM` and its settings. A later setting replaces an earlier one.
fn engine(settings: &[String]) -> anyhow::Result<Vec<String>> {
    let command = required(settings, "cmd")?;
    let folder = Path::new(find(settings, "dir").unwrap_or("."));
    // The other runners look in the engine's folder, and cutechess-cli takes arguments after the program.
    let mut parts = Player::new("");
    if folder.join(command).is_file() {
        parts.arguments.push(command.to_owned());
    } else {
        parts.set(&format!("args={command}"))?;
    }
    let (program, arguments) = parts.arguments.split_first().context("cmd= names no program")?;
    let local = folder.join(program);
    let program = if local.is_file() { local.to_string_lossy().into() } else { program.clone() };

    let mut words = vec!["-e".to_owned(), program];
    words.extend(arguments.iter().map(|word| format!("arg={word}")));
    for word in settings {
        match split(word) {
            ("cmd" | "timemargin" | "tc", _) | ("proto", "uci") | ("restart", "auto") => {}
            ("name" | "arg" | "args" | "dir" | "nodes" | "depth" | "restart", _) => {
                words.push(word.clone());
            }
            (key, _) if key.starts_with("option.") => words.push(word.clone()),
            ("plies", plies) => words.push(format!("depth={plies}")),
            ("st", seconds) => {
                words.push(format!(
                    "movetime={}",
                    parse_seconds(seconds.trim_end_matches('s'))?.as_millis()
                ));
            }
            _ => bail!(lacking(word)),
        }
    }
    let clock = find(settings, "tc").filter(|&clock| clock != "inf");
    words.extend(clock.map(|clock| format!("tc={}", clock.trim_end_matches('s'))));
    Ok(words)
}

fn split(word: &str) -> (&str, &str) {
    word.split_once('=').unwrap_or((word, ""))
}

/// The last value of a key.
fn find<'a>(words: &'a [String], key: &str) -> Option<&'a str> {
    words.iter().rev().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
}

fn required<'a>(words: &'a [String], key: &str) -> anyhow::Result<&'a str> {
    find(words, key).with_context(|| format!("it needs {key}="))
}

fn lacking(word: &str) -> String {
    format!("{word} is not supported by tabiya match")
}
