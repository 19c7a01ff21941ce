//! Learning, as a client sees it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tabiya_board::Position;
use tabiya_eval::Score;
use tabiya_experience::{Entry, Record, Store};
use tempfile::TempDir;

use crate::{SAVANT, last_after, run};

pub(crate) const SELF: &str = "setoption name Persisted learning value Self";
const STANDARD: &str = "setoption name Persisted learning value Standard";
/// White, held to these moves, gives the queen away.
pub(crate) const LOSS: [&str; 6] = [
    "position startpos",
    "go depth 4 searchmoves e2e4",
    "position startpos moves e2e4 g7g6",
    "go depth 4 searchmoves d1h5",
    "position startpos moves e2e4 g7g6 d1h5 g6h5",
    "go depth 4",
];

/// A folder to work in, and the path of the default file there.
pub(crate) fn place() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("savant.experience");
    (folder, file)
}

pub(crate) fn run_in(folder: &TempDir, commands: &[&str]) -> String {
    let output = Command::new(SAVANT).current_dir(folder).args(commands).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

pub(crate) fn first_moves(file: &Path) -> Vec<Entry> {
    Store::open_read_only(file).unwrap().table().moves(&Position::start())
}

/// Stores a first move that no search would choose.
fn teach_a4(file: &Path, change: impl FnOnce(&mut Entry)) {
    let start = Position::start();
    let mut entry = Entry::new(start.parse_san("a4").unwrap(), Score::cp(33), 30);
    change(&mut entry);
    Store::open(file).unwrap().merge(&[Record { key: start.key(), entry }]).unwrap();
}

#[test]
fn no_file_is_written_by_default_or_when_read_only() {
    let (folder, _) = place();
    run_in(&folder, &LOSS);
    let read_only = [SELF, "setoption name Read only learning value true"];
    assert!(run_in(&folder, &[&read_only[..], &LOSS].concat()).contains("Experience: 0 records"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn analysis_is_there_at_once_after_a_restart() {
    let (folder, _) = place();
    let first = run_in(&folder, &[STANDARD, "go depth 9"]);
    assert!(first.contains("Experience: stored"), "{first}");

    let again = run_in(&folder, &[STANDARD, "go depth 2"]);
    let (_, last_line) = again.rsplit_once("info depth ").unwrap();
    assert!(last_line.starts_with("9 "), "{again}");
    for key in ["bestmove", "cp"] {
        assert_eq!(last_after(&again, key), last_after(&first, key));
    }
    assert_eq!(last_after(&run_in(&folder, &[STANDARD, "go depth 10"]), "depth"), "10");
    assert!(run_in(&folder, &["experience"]).contains(last_after(&first, "bestmove")));

    let lines = run_in(&folder, &[STANDARD, "setoption name MultiPV value 2", "go depth 1"]);
    assert!(lines.find("info depth 10 ").unwrap() < lines.find("info depth 1 ").unwrap());
}

#[test]
fn only_self_backs_a_lost_game_up() {
    for (mode, games) in [(STANDARD, 0), (SELF, 1)] {
        let (folder, file) = place();
        let output = run_in(&folder, &[&[mode], &LOSS[..]].concat());
        assert_eq!(output.contains("learned from the game: 3 moves"), games == 1, "{output}");
        let e4 = first_moves(&file)[0];
        assert_eq!((e4.games, e4.is_in_doubt()), (games, games == 1));
    }
}

#[test]
fn xboards_result_is_backed_up_at_the_rates_that_are_set() {
    let (folder, file) = place();
    let options = [
        "option Persisted learning=Self",
        "option Learning Rate=100",
        "option Learning Discount=50",
    ];
    let game = ["new", "sd 3", "go", "result 0-1 {White resigns}"];
    let output = run_in(&folder, &[&["xboard", "protover 2"], &options[..], &game].concat());
    assert_eq!(first_moves(&file)[0].value, Score::cp(-500), "{output}");
}

#[test]
fn the_search_leaves_a_move_that_lost() {
    let (folder, file) = place();
    let usual = run_in(&folder, &[SELF, "go depth 5"]);
    let mut entry = first_moves(&file)[0];
    (entry.value, entry.games) = (Score::cp(-300), 1);
    Store::open(&file).unwrap().merge(&[Record { key: Position::start().key(), entry }]).unwrap();
    let next = run_in(&folder, &[SELF, "go depth 5"]);
    assert_ne!(last_after(&next, "bestmove"), last_after(&usual, "bestmove"));
}

#[test]
fn the_book_plays_without_learning_and_leaves_analysis_alone() {
    let (folder, file) = place();
    teach_a4(&file, |_| {});
    let (book, before) = ("setoption name Experience Book value true", fs::read(&file).unwrap());
    let output = run_in(&folder, &[book, "go wtime 600000 btime 600000"]);
    assert!(output.contains("playing from memory") && output.contains("info depth 30"), "{output}");
    assert_eq!(last_after(&output, "bestmove"), "a2a4");
    assert!(!run_in(&folder, &[book, "go depth 3"]).contains("depth 30"));
    let deeper = "setoption name Experience Book Min Depth value 31";
    assert!(!run_in(&folder, &[deeper, book, "go nodes 500"]).contains("depth 30"));
    let later = "position fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 9";
    for (last, is_used) in [(9, true), (8, false)] {
        let last = format!("setoption name Experience Book Max Moves value {last}");
        let output = run_in(&folder, &[book, &last, later, "go nodes 500"]);
        assert_eq!(output.contains("depth 30"), is_used, "{output}");
    }
    assert_eq!(fs::read(&file).unwrap(), before);
}

#[test]
fn a_stored_mate_without_its_line_is_shown_as_a_bound() {
    let (folder, file) = place();
    teach_a4(&file, |entry| *entry = Entry::new(entry.mv, Score::mate_in(9), 30));
    assert!(run_in(&folder, &[STANDARD, "go depth 2"]).contains("score mate 5 lowerbound"));
}

#[test]
fn bench_ignores_experience() {
    let (folder, file) = place();
    run_in(&folder, &[SELF, "go depth 8"]);
    let before = fs::read(&file).unwrap();
    let nodes = |output: &str| output.lines().last().unwrap().split(' ').next().unwrap().to_owned();
    assert_eq!(nodes(&run_in(&folder, &[SELF, "bench 4"])), nodes(&run(&["bench 4"])));
    assert_eq!(fs::read(&file).unwrap(), before);
}

#[test]
fn a_style_or_another_evaluator_learns_apart_and_leaves_analysis_as_it_was() {
    let analyse = [STANDARD, "setoption name UCI_AnalyseMode value true", "go depth 5"];
    let result =
        |output: &str| ["depth", "cp", "bestmove"].map(|it| last_after(output, it).to_owned());
    let fresh = result(&run_in(&place().0, &analyse));
    for other in ["setoption name Personality value Tal", "setoption name Eval value hce"] {
        let (folder, file) = place();
        run_in(&folder, &[SELF, other, "go depth 8"]);
        assert_eq!(first_moves(&file), []);
        assert_eq!(result(&run_in(&folder, &analyse)), fresh);
        assert!(run_in(&folder, &[other, STANDARD, "go depth 2"]).contains("info depth 8 "));
        assert!(run_in(&folder, &[other, "experience"]).contains("      8      0"));
    }
}

#[test]
fn a_blunder_that_an_old_release_imported_is_neither_played_nor_expected() {
    let blunders = "/../../fixtures/experience/version-1-blunders.experience";
    let book = "setoption name Experience Book value true";
    for (moves, go, blunder) in [
        ("", "go depth 4", "g2g4"),
        ("", "go wtime 300 btime 300", "g2g4"),
        ("f2f3 e7e5", "go nodes 2000", "g2g4"),
        ("d2d4 e7e5 d4e5", "go nodes 2000", "d8h4"),
    ] {
        let (folder, file) = place();
        fs::copy(format!("{}{blunders}", env!("CARGO_MANIFEST_DIR")), file).unwrap();
        let output =
            run_in(&folder, &[SELF, book, &format!("position startpos moves {moves}"), go]);
        assert_ne!(last_after(&output, "bestmove"), blunder, "{output}");
    }
    // After 2. dxe5 the table has only 2... Qh4, with nine pawns for White.
    let (folder, file) = place();
    fs::copy(format!("{}{blunders}", env!("CARGO_MANIFEST_DIR")), file).unwrap();
    let output = run_in(&folder, &[SELF, "position startpos moves d2d4 e7e5", "go depth 6"]);
    assert!(last_after(&output, "cp").parse::<i32>().unwrap() < 400, "{output}");
}

#[test]
fn a_game_that_took_another_way_does_not_blame_the_move_found() {
    let (folder, file) = place();
    run_in(
        &folder,
        &[SELF, "go depth 4", "position startpos moves f2f3 e7e5 g2g4 d8h4", "go depth 4"],
    );
    assert_eq!(first_moves(&file)[0].games, 0);
}

#[test]
fn another_kind_of_file_is_named_and_left_alone_and_play_goes_on() {
    let (folder, file) = place();
    fs::write(&file, "notes").unwrap();
    let output = run_in(
        &folder,
        &[SELF, "go depth 2", "setoption name Experience File value my own", "go depth 2"],
    );
    assert!(output.contains("error: savant.experience: not a Tabiya experience file"), "{output}");
    assert_eq!(fs::read(&file).unwrap(), b"notes");
    assert_eq!(first_moves(&folder.path().join("my own")).len(), 1);
}

#[test]
fn a_refutation_down_the_line_turns_the_search_to_another_move() {
    let (folder, file) = place();
    let analyse = [STANDARD, "setoption name UCI_AnalyseMode value true", "go depth 9"];
    let usual = run_in(&folder, &analyse);
    let mut store = Store::open(&file).unwrap();
    let mut position = Position::start();
    for _ in 0..5 {
        position = position.play_unchecked(store.table().moves(&position)[0].mv);
    }
    let mut entry = store.table().moves(&position)[0];
    (entry.score, entry.value, entry.depth) = (Score::cp(300), Score::cp(300), 30);
    store.merge(&[Record { key: position.key(), entry }]).unwrap();

    let next = run_in(&folder, &[analyse[0], analyse[1], "go depth 6"]);
    assert_ne!(last_after(&next, "bestmove"), last_after(&usual, "bestmove"), "{next}");
    assert!(last_after(&next, "cp").parse::<i32>().unwrap() > -100, "{next}");
}
