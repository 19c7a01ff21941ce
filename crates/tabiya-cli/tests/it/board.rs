//! `tabiya fen` and `tabiya perft`.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

const CORNERS: &str = "r3k2r/8/8/8/8/8/8/R3K2R b KQkq - 0 1";
const SHUFFLED: &str = "4k3/8/8/8/8/8/8/1R2K3 w Q - 0 1";

/// The exit status, standard output and standard error.
fn tabiya(args: &[&str], input: &str) -> (i32, String, String) {
    let mut child = Command::new(env!("CARGO_BIN_EXE_tabiya"))
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn facts(args: &[&str]) -> Value {
    serde_json::from_str(&tabiya(&[&["fen", "--json"], args].concat(), "").1).unwrap()
}

#[test]
fn fen_gives_its_facts_as_json() {
    let standard = facts(&[CORNERS]);
    assert_eq!(standard["fen"], CORNERS);
    assert_eq!(standard["shredder_fen"], CORNERS.replace("KQkq", "HAha"));
    assert_eq!(standard["polyglot_key"], "05741f66c60de55a");
    assert_eq!(standard["moves"].as_object().unwrap().len(), 26);
    assert_eq!(standard["moves"]["e8g8"], "O-O");
    assert_eq!(facts(&[CORNERS, "--chess960"])["moves"]["e8h8"], "O-O");
}

#[test]
fn fen_draws_a_position_from_standard_input() {
    let (status, out, errors) = tabiya(&["fen", "-"], "R5k1/5ppp/8/8/8/8/8/4K3 b\r\n");
    assert_eq!((status, errors.as_str()), (0, ""));
    assert!(out.starts_with("8  R . . . . . k .\n") && out.contains("checkmate, 1-0"), "{out}");
}

#[test]
fn fen_warns_of_a_repair_and_strict_refuses_it() {
    let (status, _, errors) = tabiya(&["fen", SHUFFLED], "");
    assert!(status == 0 && errors.contains("castling rights") && errors.contains("--chess960"));
    assert_eq!(tabiya(&["fen", SHUFFLED, "--strict"], "").0, 1);
    let (status, _, errors) = tabiya(&["fen", "8/8/8/8/8/8/8/4K3 w"], "");
    assert_eq!((status, errors.trim()), (1, "error: bad FEN: piece placement: Black has no king"));
}

#[test]
fn perft_divides_and_ends_with_the_total() {
    let (_, out, _) = tabiya(&["perft", "3"], "");
    assert!(out.contains("e2e4: 600\n") && out.ends_with("\n8902\n"), "{out}");
    assert_eq!(tabiya(&["perft", "0"], "").1.trim(), "1");
    assert!(tabiya(&["perft", "1", "--fen", SHUFFLED], "").1.contains("e1b1: 1\n"));
}

#[test]
fn perft_refuses_bad_usage() {
    for args in [&["perft"][..], &["perft", "65"], &["perft", "1", "--max-depth", "1"]] {
        assert_eq!(tabiya(args, "").0, 2, "{args:?}");
    }
}

#[test]
fn a_suite_reports_what_failed_and_what_was_skipped() {
    let suite = format!("{CORNERS} ;D1 26 ;D2 1\n4k3/8/8/8/8/P7/PPPPPPPP/4K3 w ;D1 18\n");
    let (status, out, _) = tabiya(&["perft", "--suite", "-"], &suite);
    assert!(status == 1 && out.starts_with("line 1: failed: depth 2 gives 568, not 1"), "{out}");
    let (status, out, _) = tabiya(&["perft", "--suite", "-", "--max-depth", "1"], &suite);
    assert!(status == 0 && out.ends_with("1 passed, 0 failed, 1 skipped\n"), "{out}");
    assert_eq!(tabiya(&["perft", "--suite", "-"], "# empty\n").0, 1);
}

#[test]
fn a_suite_may_be_in_utf16() {
    let suite: String = format!("{CORNERS} ;D1 26\r\n").chars().flat_map(|c| [c, '\0']).collect();
    assert_eq!(tabiya(&["perft", "--suite", "-"], &suite).1, "1 passed, 0 failed, 0 skipped\n");
}
