//! `tabiya explore`, run as a user runs it.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const GAMES: &str = r#"
[White "Bo"] [Black "Ek, Ann"] [Date "2023.01.05"] [WhiteElo "1900"] [BlackElo "1800"] [ECO "D02"]
1. d4 d5 2. Nf3 Nf6 1-0

[White "Cy"] [Black "Ek, Ann"] [Date "2024.02.??"] [Event "Club"]
1. Nf3 d5 2. d4 Nf6 1-0

[White "Di"] [Black "Ek, Ann"]
1. d4 f5 0-1

[White "Ek, Ann"] [Black "Bo"]
1. d4 e6 1-0
"#;

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.pgn"), GAMES).unwrap();
    folder
}

/// The exit status, standard output and standard error. Arguments are separated by spaces.
fn tabiya(folder: &TempDir, args: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
    let output = command.current_dir(folder).args(args.split(' ')).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, err)
}

fn json(folder: &TempDir, args: &str) -> Value {
    let (status, out, err) = tabiya(folder, &format!("explore --json {args}"));
    assert_eq!(status, 0, "{err}");
    out.parse().unwrap()
}

#[test]
fn lists_a_players_moves_and_newest_games() {
    let expected = "\
1. d4 d5 2. Nf3 (D02)

move     share   games   wins  draws losses  score rating  perf.  last
Nf6     100.0%       2      0      0      2   0.0%   1800   1100  2024
all                  2      0      0      2   0.0%   1800   1100  2024

Newest games:
2024.02.??  Nf6     1-0      Cy - Ek, Ann, Club
2023.01.05  Nf6     1-0      Bo (1900) - Ek, Ann (1800)
";
    let (status, out, err) = tabiya(&folder(), "explore games.pgn --black ek --moves d4 d5 Nf3");
    assert_eq!((status, &*out, &*err), (0, expected, ""));
}

#[test]
fn a_file_given_twice_counts_once() {
    let folder = folder();
    let once = json(&folder, "games.pgn --black ek");
    let fields = ["san", "white", "draws", "black"].map(|name| &once["moves"][0][name]);
    assert_eq!(json!(fields), json!(["d4", 1, 0, 1]));
    assert_eq!(json(&folder, "games.pgn games.pgn --black ek"), once);
    assert_eq!(json(&folder, "games.pgn games.pgn --black ek --keep-repeats")["games"], 6);
}

#[test]
fn finds_weak_lines_and_departures() {
    let folder = folder();
    fs::write(folder.path().join("names.tsv"), "D00\tQueen's Pawn\t1. d4").unwrap();
    let worst = json(&folder, "games.pgn --player ek --worst --openings names.tsv");
    assert_eq!(worst.as_array().unwrap().len(), 1);
    assert_eq!(worst[0]["line"], "1. d4 d5 2. Nf3");
    assert_eq!(json!([worst[0]["side"], worst[0]["opening"]["eco"]]), json!(["black", "D00"]));

    fs::write(folder.path().join("mine.pgn"), "1. d4 d5 2. Nf3 *").unwrap();
    let (_, out, _) = tabiya(&folder, "explore games.pgn --player ek --against mine.pgn");
    let rows: Vec<_> = out.lines().skip(3).map(|row| (&row[..6], &row[64..])).collect();
    assert_eq!(
        rows,
        [(" 50.0%", "1. d4 d5 2. Nf3 Nf6 (D02)  (past its end)"), (" 50.0%", "1. d4 f5")]
    );
}

#[test]
fn side_turns_the_figures_to_a_players_opponents() {
    let folder = folder();
    assert_eq!(json(&folder, "games.pgn --black ek")["wins"], 1);
    assert_eq!(json(&folder, "games.pgn --black ek --side white")["wins"], 2);
}

#[test]
fn a_repertoire_that_the_player_never_met_is_not_called_complete() {
    let folder = folder();
    fs::write(folder.path().join("mine.pgn"), "1. b3 e5 2. Bb2 *").unwrap();
    let (_, out, _) = tabiya(&folder, "explore games.pgn --player ek --against mine.pgn");
    assert!(out.contains("too few games"), "{out}");
}

#[test]
fn a_book_for_black_is_explored_from_the_start_and_built_again_from_its_pgn() {
    let folder = folder();
    tabiya(&folder, "book build games.pgn --player ek --side black --loss 1 -o black.bin");
    let tree = json(&folder, "black.bin --plies 2");
    let first = &tree["moves"][0];
    assert_eq!(
        json!([first["san"], first["weight"], first["moves"][0]["san"]]),
        json!(["d4", 0.0, "f5"])
    );

    let (_, pgn, err) = tabiya(&folder, "explore black.bin --pgn");
    assert!(pgn.contains("f5 {weight 2, 67%}") && err.is_empty(), "{pgn}{err}");
    fs::write(folder.path().join("black.pgn"), pgn).unwrap();
    let (_, out, _) = tabiya(&folder, "book build black.pgn --variations -o again.bin");
    assert!(out.starts_with("again.bin: 4 moves"), "{out}");
}

#[test]
fn says_what_is_wrong() {
    let folder = folder();
    tabiya(&folder, "book build games.pgn -o book.bin");
    fs::write(folder.path().join("cut.bin"), [1; 20]).unwrap();
    fs::write(folder.path().join("empty.pgn"), "").unwrap();
    for (args, status, message) in [
        ("games.pgn --worst", 2, "whose games"),
        ("- --player ek --against -", 2, "not both"),
        ("book.bin --player ek", 2, "a book holds no games"),
        ("games.pgn book.bin", 1, "book.bin is a book"),
        ("cut.bin", 1, "cut.bin: entry"),
        ("empty.pgn", 1, "game"),
        ("games.pgn --player Ek,Anne", 1, "Ek, Ann\""),
        ("games.pgn --black ek --against empty.pgn", 1, "empty.pgn: the repertoire has no moves"),
        ("games.pgn --openings games.pgn", 1, "games.pgn: line 2: expected the columns"),
        ("games.pgn --pgn --moves h4", 1, "no moves to write"),
    ] {
        let (found, out, err) = tabiya(&folder, &format!("explore {args}"));
        assert!(
            found == status && out.is_empty() && err.contains(message),
            "{args}: {found} {err}"
        );
    }
}
