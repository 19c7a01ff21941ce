//! Whole matches against a scripted engine, which is this same program running only the test in `mock`.

mod mock;
mod play;
mod resume;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use tabiya_arena::{Event, Match, MatchError, Openings, Player, Standings, Warning};
use tabiya_pgn::{GameRecord, Input, Reader};
use tempfile::TempDir;

/// A match of mock engines named `a`, `b` and so on, in a folder of its own.
struct Bench {
    setup: Match,
    folder: TempDir,
}

impl Bench {
    /// Each engine has a script for the mock.
    fn new(scripts: &[&str], games: u32) -> Self {
        let folder = TempDir::new().unwrap();
        let player = |(name, script): (char, &&str)| {
            let settings = [
                format!("name={name}"),
                format!("args=--exact --ignored --quiet matches::mock::engine {name}.log {script}"),
                format!("dir={}", folder.path().display()),
            ];
            Player::with_settings(std::env::current_exe().unwrap(), &["depth=1"], &settings)
                .unwrap()
        };
        let mut setup = Match::new(('a'..).zip(scripts).map(player).collect());
        setup.games = games;
        setup.adjudication.max_moves = 6.try_into().ok();
        setup.pgn = Some(folder.path().join("games.pgn"));
        Self { setup, folder }
    }

    fn set(&mut self, player: usize, setting: &str) {
        self.setup.players[player].set(setting).unwrap();
    }

    fn open_with(&mut self, openings: &str) {
        self.setup.openings = Openings::read(Input::new(openings.as_bytes()), None).unwrap();
    }

    fn try_run(&self) -> Result<Standings, MatchError> {
        self.setup.run(&AtomicBool::new(false), |_| {})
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
        self.setup.run(&AtomicBool::new(false), collect).unwrap();
        all
    }

    fn pgn(&self) -> &Path {
        self.setup.pgn.as_ref().unwrap()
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
