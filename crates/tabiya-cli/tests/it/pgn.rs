//! `tabiya pgn`, `tabiya suite` and `tabiya analyse`, which share their reading of files.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

struct Run {
    status: i32,
    out: String,
    err: String,
}

/// Runs the command in `folder`, with a small `input`.
fn tabiya_in(folder: &Path, arguments: &str, input: &str) -> Run {
    let mut child = Command::new(env!("CARGO_BIN_EXE_tabiya"))
        .args(arguments.split(' '))
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that fails early does not read its input.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), out, err }
}

fn tabiya(arguments: &str, input: &str) -> Run {
    tabiya_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/pgn"), arguments, input)
}

fn json_lines(run: &Run) -> Vec<Value> {
    run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn json_holds_the_whole_game() {
    let run = tabiya(
        "pgn - --to jsonl",
        "[White \"A\"] 1. e4! {[%eval #3,9] [%clk 0:01:00] x} (1. d4) 1-0",
    );
    let expected = json!({
        "tags": { "White": "A", "Result": "1-0" },
        "start_fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "final_fen": "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1",
        "result": "1-0",
        "moves": ["e4"],
        "uci": ["e2e4"],
        "notes": [{
            "index": 0, "nags": [1], "mate": 3, "depth": 9, "clock": 60.0, "comment": "x",
            "variations": [{ "moves": ["d4"], "uci": ["d2d4"] }],
        }],
    });
    assert_eq!((run.status, json_lines(&run)), (0, vec![expected]));
}

#[test]
fn bad_games_and_files_are_reported_and_the_rest_is_read() {
    let run = tabiya("pgn missing.pgn - club.pgn.zst --to jsonl", "Title\n1. e4 e4 *\n1. d4 *");
    assert_eq!((run.status, json_lines(&run).len()), (1, 3));
    let messages: Vec<_> = run.err.lines().collect();
    assert!(messages[0].starts_with("error: cannot open missing.pgn"));
    assert!(messages[1].starts_with("note: standard input, line 1: skipped"));
    assert!(messages[2].starts_with("error: standard input, game 1, line 2: at move 1..."));
}

#[test]
fn a_file_that_ends_within_a_game_gets_a_note() {
    let unfinished = "[Result \"1-0\"] 1. e4 e5\n";
    let run = tabiya("pgn - --to none", &unfinished.repeat(2));
    let note =
        "note: standard input, game 2: the file ends before the result, so moves may be missing\n";
    assert_eq!((run.status, run.err.as_str()), (0, note));
    for whole in ["[Result \"1-0\"] 1. e4 1-0", "[Result \"*\"] 1. e4 *", "1. e4 e5"] {
        assert_eq!(tabiya("pgn - --to none", whole).err, "", "{whole}");
    }
}

#[test]
fn a_bad_variation_gets_a_note_and_the_game_is_kept() {
    let run = tabiya("pgn -", "1. e4 e5\n2. Nf3 (2. Ke3 d6) Nc6 *");
    assert_eq!((run.status, run.out.trim()), (0, "1. e4 e5 2. Nf3 {(2. Ke3 d6)} 2... Nc6 *"));
    assert!(run.err.starts_with("note: standard input, game 1, line 2: at move 2., \"Ke3\""));
}

#[test]
fn converting_twice_changes_nothing() {
    for format in ["pgn", "epd"] {
        let first = tabiya(&format!("pgn club.pgn --to {format}"), "");
        assert!(first.out.contains("1/2-1/2"));
        assert_eq!(tabiya(&format!("pgn - --to {format}"), &first.out).out, first.out);
    }
}

#[test]
fn all_positions_come_with_their_moves() {
    let run = tabiya("pgn - --to epd --all-positions", "1. e4 0-1");
    let operations: Vec<_> =
        run.out.lines().map(|line| line.split_once(" - ").unwrap().1).collect();
    assert_eq!(operations, ["sm e4; c9 \"0-1\";", "c9 \"0-1\";"]);
    assert_eq!(tabiya("pgn - --all-positions", "").status, 2);
}

const SUITE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm #1;\n6k1/5ppp/8/8/8/8/8/R3K3 w - - am Ra8;\n";

#[test]
fn a_suite_is_totalled_and_can_be_a_check() {
    let run = tabiya("suite - --depth 3", SUITE);
    assert_eq!(run.status, 0);
    assert!(
        run.out.ends_with("solved 1 of 2 (50.0%), mates found 1, best mates 1\n"),
        "{}",
        run.out
    );
    assert_eq!(tabiya("suite - --depth 3 --require 2", SUITE).status, 1);
    let lines = json_lines(&tabiya("suite - --depth 3 --count 1 --json", SUITE));
    assert_eq!((&lines[0]["san"], &lines[1]["total"]["problems"]), (&json!("Ra8#"), &json!(1)));
    assert_eq!(lines[0]["move"], "a1a8");
}

#[test]
fn a_bad_problem_is_reported_and_the_rest_are_attempted() {
    let run = tabiya("suite - --depth 3", &format!("4k3/8/8/8/8/8/8/4K3 w - - bm Qa1;\n{SUITE}"));
    assert_eq!(run.status, 1);
    assert!(run.err.contains("line 1: in bm") && run.out.contains("solved 1 of 2"));
    assert_eq!(tabiya("suite -", "").status, 1);
}

#[test]
fn each_game_is_annotated_and_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let games = "1. f3 e5 2. g4 {oops} Qh4# 0-1\n1. e4 *";
    let run = tabiya_in(folder.path(), "analyse - --depth 4 --svg graph.svg", games);
    assert_eq!(run.status, 0, "{}", run.err);
    assert!(run.out.replace('\n', " ").contains("2. g4 $4 {[%eval #-1,"), "{}", run.out);
    assert!(run.out.contains("oops") && run.err.contains("game 2"));
    assert!(run.out.contains("[%class") && run.err.contains("Capablanca-Tal"));
    for name in ["graph.svg", "graph-2.svg"] {
        assert!(std::fs::read_to_string(folder.path().join(name)).unwrap().starts_with("<svg"));
    }
    assert_eq!(tabiya_in(folder.path(), "analyse - --svg games.pgn", games).status, 2);
}

#[test]
fn one_game_can_be_chosen() {
    let run = tabiya("analyse club.pgn --depth 2 --game 2", "");
    assert!(run.out.contains("[Round \"2\"]") && !run.out.contains("[Round \"1\"]"));
    assert!(tabiya("analyse club.pgn --game 3", "").err.contains("no game 3, only 2"));
}

#[test]
fn a_closed_output_does_not_turn_a_failed_check_into_a_success() {
    for (arguments, input) in [
        ("suite - --depth 3 --require 2", SUITE),
        ("pgn - missing.pgn --to none", "1. e4 *"),
        ("pgn -", "1. e5 *\n1. e4 *"),
        ("perft --suite -", "4k3/8/8/8/8/8/8/4K2R w K - ;D1 14"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
        command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(1), "{arguments}");
    }
}

#[test]
fn a_filter_selects_games_and_positions() {
    let games =
        "[White \"Lee, Ann\"] 1. e4 *\n[White \"Bo\"] 1. Ke2 *\n[White \"Lee, Cy\"] 1. d4 *";
    let run = tabiya("pgn - --white lee --to none", games);
    assert_eq!(
        (run.status, &*run.out),
        (0, "standard input: 2 games with 2 moves selected, 0 bad\n")
    );
    assert_eq!(run.err, "note: \"lee\" matches several names: \"Lee, Ann\", \"Lee, Cy\"\n");

    let run = tabiya("pgn - --white lee --since 2000", games);
    assert_eq!((run.status, &*run.out), (1, ""));
    for usage in ["--side white", "--since 1.2.2000", "--player=", "--material KRP"] {
        assert_eq!(tabiya(&format!("pgn - {usage}"), games).status, 2, "{usage}");
    }

    let positions = "4k3/8/8/8/8/8/8/4K3 w - -\n4k3/8/8/8/8/8/8/R3K3 w - -\n";
    let run = tabiya("pgn - --material KRvK --to epd", positions);
    assert_eq!(run.out, "4k3/8/8/8/8/8/8/R3K3 w - -\n");
}
