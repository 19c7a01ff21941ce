//! `tabiya analyse` over many games, and what every command does about outputs, Ctrl-C and closed pipes.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const FOOL: &str = "[White \"Ann Lee\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n";
const GIFT: &str =
    "[White \"Lee, Ann\"]\n\n1. e4 e5 2. Nf3 Qh4 3. a3 *\n\n[White \"Bo\"]\n\n1. d4 *\n\n";

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.pgn"), FOOL).unwrap();
    fs::write(folder.path().join("b.pgn"), GIFT).unwrap();
    folder
}

fn command(folder: &TempDir, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
    command.current_dir(folder).args(args.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// The exit status, standard output and standard error.
fn run(folder: &TempDir, args: &str) -> (i32, String, String) {
    let output = command(folder, args).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, err)
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn one_players_games_give_json_a_report_and_puzzles() {
    let folder = folder();
    let args =
        "analyse a.pgn b.pgn --depth 4 --json --player ann,LEE --report r.html --puzzles p.pgn";
    let (status, out, err) = run(&folder, args);
    assert_eq!(status, 0, "{err}");
    let games: Vec<Value> = out.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(games.iter().map(|game| &game["file"]).collect::<Vec<_>>(), ["a.pgn", "b.pgn"]);
    assert_eq!(games[0]["moves"][2]["grade"], "blunder");
    assert!(read(&folder, "r.html").contains("3. a3??"));
    assert!(run(&folder, "suite p.pgn --depth 4").1.ends_with("solved 1 of 1 (100.0%)\n"));

    let (status, _, err) = run(&folder, "analyse a.pgn b.pgn --player Anne");
    assert!(status == 1 && err.contains("\"Ann Lee\", \"Lee, Ann\""), "{err}");
}

#[test]
fn each_player_gets_one_rating_in_the_table_the_json_and_the_report_whatever_the_tags_say() {
    let folder = folder();
    let moves = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O \
                 9. h3 Nb8 10. d4 Nbd7 11. Nbd2 Bb7 12. Bc2 Re8";
    let games = format!(
        "[White \"<Ann>\"]\n[BlackElo \"600\"]\n\n{moves} 0-1\n\n[White \"<ANN>\"]\n\n{moves} 1-0\n\n{FOOL}"
    );
    fs::write(folder.path().join("c.pgn"), games).unwrap();
    let (_, out, _) = run(&folder, "analyse c.pgn --depth 1 --json");
    let ratings: Vec<Value> =
        out.lines().map(|line| line.parse::<Value>().unwrap()["white"]["rating"].take()).collect();
    assert!(ratings[0] == ratings[1] && ratings[2].is_null());
    assert!(ratings[0]["value"].as_u64() > Some(1_600), "a main line of the Spanish: {ratings:?}");

    let text = format!("{} ± {}", ratings[0]["value"], ratings[0]["margin"]);
    let (_, _, err) = run(&folder, "analyse c.pgn --depth 2 --report r.html");
    let (tables, pooled) = err.split_once("over all games").unwrap();
    assert_eq!(tables.lines().filter(|it| it.starts_with("<A") && it.ends_with(&text)).count(), 2);
    let [_, row] = pooled.lines().collect::<Vec<_>>()[..] else { panic!("{pooled}") };
    let overall = row.strip_prefix("<Ann>").unwrap().trim().strip_prefix('2').unwrap().trim();
    let report = read(&folder, "r.html");
    assert!(report.contains(&text) && report.contains(&format!("&lt;Ann&gt;<td>2<td>{overall}")));
}

#[test]
fn results_keep_their_order_and_come_back_from_the_journal() {
    let folder = folder();
    let args = "analyse b.pgn a.pgn b.pgn --depth 4";
    let alone = run(&folder, &format!("{args} --concurrency 1"));
    let resumable = format!("{args} --concurrency 3 --journal j --svg g.svg");
    assert_eq!(run(&folder, &resumable), alone);
    let journal = read(&folder, "j");
    assert_eq!(run(&folder, &resumable), alone);
    assert_eq!(read(&folder, "j"), journal, "nothing was reviewed again");
}

#[test]
fn an_output_in_the_way_is_refused_before_any_work() {
    let folder = folder();
    fs::write(folder.path().join("g-2.svg"), FOOL).unwrap();
    for (args, cause) in [
        ("analyse b.pgn --svg g.svg", "g-2.svg already exists"),
        ("analyse g-2.svg --svg g-2.svg --force", "also an input"),
        ("analyse b.pgn --puzzles a.pgn", "already exists"),
        ("analyse a.pgn --report a.pgn --force", "also an input"),
        ("analyse b.pgn --journal a.pgn --force", "not a journal"),
    ] {
        let (status, out, err) = run(&folder, args);
        assert!(status == 1 && out.is_empty() && err.contains(cause), "{args}: {err}");
    }
    for args in ["analyse a.pgn", "pgn a.pgn", "book build a.pgn -o b.bin"] {
        let input = fs::File::options().append(true).open(folder.path().join("a.pgn")).unwrap();
        assert_eq!(command(&folder, args).stdout(input).output().unwrap().status.code(), Some(1));
    }
    assert_eq!([read(&folder, "a.pgn"), read(&folder, "g-2.svg")], [FOOL; 2]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn a_closed_pipe_hides_no_failure_and_cuts_no_file_short() {
    let folder = folder();
    for (args, input, status) in [
        ("analyse - --depth 2 --svg g.svg", GIFT.to_owned(), 0),
        ("book build - -o b.bin", format!("1. e5 *\n\n{GIFT}"), 1),
        ("pgn -", format!("1. e5 *\n\n{GIFT}"), 1),
    ] {
        let mut child = command(&folder, args).spawn().unwrap();
        drop((child.stdout.take(), child.stderr.take()));
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(status), "{args}");
    }
    assert!(folder.path().join("g-2.svg").exists() && folder.path().join("b.bin").exists());
}

#[cfg(unix)]
#[test]
fn an_interrupted_suite_prints_its_totals() {
    let folder = folder();
    let endless = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - bm e4;";
    fs::write(
        folder.path().join("s.epd"),
        format!("6k1/5ppp/8/8/8/8/8/R3K3 w - - dm 1;\n{endless}"),
    )
    .unwrap();
    let mut child = command(&folder, "suite s.epd --depth 100").spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().contains("solved"));
    let kill = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert!(lines.last().unwrap().starts_with("solved 1 of 1"));
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[cfg(unix)]
#[test]
fn an_engine_that_crashes_or_hangs_costs_one_game() {
    use std::os::unix::fs::PermissionsExt;

    const ENGINE: &str = r#"#!/bin/sh
while read -r line; do case $line in
    uci) echo uciok;;
    isready) echo readyok;;
    position*c2c4) exit 3;;
    position*d2d4) reply=;;
    position*e2e4) reply=e7e5;;
    position*) reply=e2e4;;
    go*) [ -z "$reply" ] || printf 'info depth 7 score cp -33 pv %s\nbestmove %s\n' $reply $reply;;
    quit) exit;;
esac; done
"#;
    let folder = folder();
    // A file that this process wrote may still be open in a sibling test's child, and then cannot be run.
    fs::write(folder.path().join("script"), ENGINE).unwrap();
    assert!(
        Command::new("cp")
            .args(["script", "engine"])
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    fs::set_permissions(folder.path().join("engine"), fs::Permissions::from_mode(0o755)).unwrap();
    fs::write(folder.path().join("c.pgn"), "1. c4 *\n\n1. d4 *\n\n1. e4 *\n").unwrap();
    let (status, out, err) =
        run(&folder, "analyse c.pgn --engine ./engine --timeout 2 --concurrency 1");
    assert_eq!((status, out.matches("[%eval").count()), (1, 1), "{err}");
    assert!(out.contains("1. e4 {[%eval 0.33,7]"), "{out}");
    assert!(
        err.contains("error: c.pgn, game 1:") && err.contains("error: c.pgn, game 2:"),
        "{err}"
    );
}
