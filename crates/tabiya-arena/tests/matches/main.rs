//! Whole matches against a scripted engine, which is this same program started with `mock`.

mod mock;
mod play;
mod resume;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use libtest_mimic::{Arguments, Trial};
use tabiya_arena::{Event, Match, MatchError, Openings, Player, Standings, Warning};
use tabiya_pgn::{GameRecord, Input, Reader};
use tempfile::TempDir;

type Tests = &'static [(&'static str, fn())];

/// Lists test functions with their names.
macro_rules! tests {
    ($($test:ident),* $(,)?) => {
        pub(crate) const TESTS: crate::Tests = &[$((stringify!($test), $test)),*];
    };
}
use tests;

fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    if words.first().is_some_and(|word| word == "mock") {
        return mock::run(&words[1..]).unwrap();
    }
    let trial = |&(name, test): &(&str, fn())| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    let trials = play::TESTS.iter().chain(resume::TESTS).map(trial).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// A match of mock engines named `a`, `b` and so on, in a folder of its own.
struct Bench {
    contest: Match,
    folder: TempDir,
}

impl Bench {
    /// Each engine has a script for [`mock::run`].
    fn new(scripts: &[&str], games: u32) -> Self {
        let folder = TempDir::new().unwrap();
        let player = |(name, script): (char, &&str)| {
            let settings = [
                format!("name={name}"),
                format!("args=mock {name}.log {script}"),
                format!("dir={}", folder.path().display()),
            ];
            Player::with_settings(std::env::current_exe().unwrap(), &["depth=1"], &settings)
                .unwrap()
        };
        let mut contest = Match::new(('a'..).zip(scripts).map(player).collect());
        contest.games = games;
        contest.adjudication.max_moves = 6.try_into().ok();
        contest.pgn = Some(folder.path().join("games.pgn"));
        Self { contest, folder }
    }

    fn set(&mut self, player: usize, setting: &str) {
        self.contest.players[player].set(setting).unwrap();
    }

    fn open_with(&mut self, openings: &str) {
        self.contest.openings = Openings::read(Input::new(openings.as_bytes()), None).unwrap();
    }

    fn try_run(&self) -> Result<Standings, MatchError> {
        self.contest.run(&AtomicBool::new(false), |_| {})
    }

    fn run(&self) -> Standings {
        self.try_run().unwrap()
    }

    fn warnings(&self) -> Vec<Warning> {
        let mut all = Vec::new();
        let collect = |event: Event| {
            if let Event::Finished { warnings, .. } = event {
                all.extend_from_slice(warnings);
            }
        };
        self.contest.run(&AtomicBool::new(false), collect).unwrap();
        all
    }

    fn pgn(&self) -> &Path {
        self.contest.pgn.as_ref().unwrap()
    }

    fn games(&self) -> Vec<GameRecord> {
        Reader::open(self.pgn()).unwrap().map(Result::unwrap).collect()
    }

    /// The value of a tag in each game.
    fn tags(&self, name: &str) -> Vec<String> {
        self.games().iter().map(|game| game.tags.get(name).unwrap().to_owned()).collect()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The lines starting with `prefix` that all processes of an engine heard.
    fn heard(&self, engine: &str, prefix: &str) -> Vec<String> {
        let log = fs::read_to_string(self.path(&format!("{engine}.log"))).unwrap_or_default();
        log.lines().filter(|line| line.starts_with(prefix)).map(String::from).collect()
    }

    fn starts(&self, engine: &str) -> usize {
        self.heard(engine, "process ").len()
    }
}
