//! The built program, on real pipes.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use tabiya_board::{CastlingMode, Game, Position};
use tabiya_protocol::uci::Go;
use tabiya_protocol::{Client, Launch};

const AUGUR: &str = env!("CARGO_BIN_EXE_augur");
const PATIENCE: Duration = Duration::from_mins(2);

#[test]
fn it_plays_a_chess960_game_to_the_end() {
    let mut engine = Client::start(&Launch::new(AUGUR)).unwrap();
    for option in [
        "Hash",
        "Threads",
        "Move Overhead",
        "SyzygyPath",
        "UCI_ShowWDL",
        "OwnBook",
        "Eval",
        "EvalFile",
    ] {
        assert!(engine.option(option).is_some(), "{option}");
    }
    engine.set_castling_mode(CastlingMode::Chess960).unwrap();
    let mut game = Game::from(Position::chess960(77).unwrap());
    while game.ending().is_none() {
        engine.set_position(&game).unwrap();
        let answer = engine.go(&Go::nodes(500), PATIENCE, |_| {}).unwrap();
        game.play(answer.best.unwrap().to_move(game.position()).unwrap()).unwrap();
    }
    assert!(engine.take_messages().is_empty());
    assert!(engine.quit(PATIENCE).unwrap().success());
}

#[test]
fn arguments_are_commands() {
    let output = Command::new(AUGUR)
        .args(["--eval", "hce", "position startpos", "go perft 3"])
        .output()
        .unwrap();
    assert!(output.status.success() && output.stdout.ends_with(b"Nodes searched: 8902\n"));
}

#[test]
fn a_closed_output_is_a_clean_end() {
    let mut child =
        Command::new(AUGUR).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"go infinite\n").unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_output_cuts_perft_short_without_an_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(Command::new(AUGUR).arg("perft 6").stdout(writer).status().unwrap().success());
}

#[cfg(target_os = "linux")]
#[test]
fn a_cap_on_memory_refuses_or_reduces_the_threads() {
    for (threads, is_refused) in [(1024, true), (450, false)] {
        let output = Command::new("sh")
            .args(["-c", "ulimit -v 1000000; exec \"$@\"", "sh", AUGUR])
            .args([&format!("setoption name Threads value {threads}"), "go depth 1"])
            .output()
            .unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert_eq!(text.contains("cannot be had"), is_refused, "{text}");
        assert!(text.contains("bestmove") && output.status.code().is_some(), "{text}");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_that_nobody_reads_is_refused_as_a_log() {
    let pipe = format!("{}/unread-{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let command = format!("setoption name Debug Log File value {pipe}");
    let output = Command::new(AUGUR).arg(command).output().unwrap();
    std::fs::remove_file(&pipe).unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("cannot write to"));
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_within_the_table_and_30_megabytes_while_it_is_resized() {
    let mut engine = Client::start(&Launch::new(AUGUR)).unwrap();
    for megabytes in ["60", "64", "62"] {
        engine.set_option("Hash", megabytes).unwrap();
        engine.go(&Go::depth(5), PATIENCE, |_| {}).unwrap();
    }
    let status = std::fs::read_to_string(format!("/proc/{}/status", engine.process_id())).unwrap();
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next())
        .unwrap();
    assert!((64..=64 + 30).contains(&(peak.parse::<u32>().unwrap() / 1024)), "{peak} kB");
}
