//! The crate through its public interface. Real processes share a file in `savant`'s tests.

mod backup;
mod files;
mod imports;
mod outlook;
mod profiles;
mod sharing;
mod shashchess;
mod steering;
mod tree;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tabiya_board::{Game, Key, Move};
use tabiya_eval::Score;
use tabiya_experience::{Backup, Entry, Finding, Learner, Occasion, Record, Settings, Store};
use tempfile::TempDir;

const HEADER: usize = 40;
const FRAME: usize = 26;

/// A folder, and the path of a file that is not yet in it.
fn place() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my table");
    (folder, path)
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/experience").join(name)
}

fn config(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(4);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

fn record(number: u64, depth: u32) -> Record {
    let entry = Entry::new(mv(&game(""), "e4"), Score::cp(number as i32 % 500), depth);
    Record { key: Key(number.wrapping_mul(0x2545_f491_4f6c_dd1d)), entry }
}

fn records(numbers: std::ops::Range<u64>) -> Vec<Record> {
    numbers.map(|number| record(number, 10)).collect()
}

fn saved(path: &Path) -> Vec<Record> {
    Store::open_read_only(path).unwrap().table().records().to_vec()
}

fn game(moves: &str) -> Game {
    let mut game = Game::default();
    for san in moves.split_whitespace() {
        game.play_san(san).unwrap();
    }
    game
}

fn mv(game: &Game, san: &str) -> Move {
    game.position().parse_san(san).unwrap()
}

/// One that backs games up.
fn learner(path: &Path) -> Learner {
    let mut settings = Settings::default();
    settings.backup = Some(Backup::default());
    Learner::new(Store::open(path).unwrap(), settings)
}

/// Acts as an engine whose search of `game` takes a second and finds `san`.
fn search(learner: &mut Learner, game: &Game, san: &str, score: Score, depth: u32) {
    let (plan, line) = (learner.plan(game, Occasion::Fixed, &[]), [mv(game, san)]);
    let found = Finding::new(&line, score, depth);
    learner.record(game, &plan, &[found], Duration::from_secs(1));
    learner.move_chosen(game, &plan, found);
}

/// Plays moves such as `e4:20 e5`. Those with centipawns are the engine's, found at depth 10.
fn play(learner: &mut Learner, moves: &str) -> Game {
    let mut game = Game::default();
    for word in moves.split_whitespace() {
        let (san, score) = word.split_once(':').unwrap_or((word, ""));
        if let Ok(raw) = score.parse() {
            search(learner, &game, san, Score::from_raw(raw).unwrap(), 10);
        }
        game.play_san(san).unwrap();
        learner.move_played(&game);
    }
    game
}

/// The values in the file, in the order in which their moves were first stored.
fn values(path: &Path) -> Vec<i32> {
    saved(path).iter().map(|record| record.entry.value.raw()).collect()
}

fn journals(path: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(path.with_added_extension("work")).unwrap();
    let paths = files.map(|file| file.unwrap().path());
    paths.filter(|path| path.extension() == Some("game".as_ref())).collect()
}

fn events(learner: &mut Learner) -> String {
    learner.take_events().iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}
