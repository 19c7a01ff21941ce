//! `tabiya book`, run as a user runs it.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

const GAMES: &str = "\
[Event \"a\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O 1-0\n
[Event \"b\"]\n\n1. e4 c5 1/2-1/2\n
[Event \"c\"]\n\n1. d4 (1. a4) d5 1/2-1/2\n\n";

fn folder_with(games: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.pgn"), games).unwrap();
    folder
}

/// The exit status, standard output and standard error. Arguments are separated by `|`.
fn book(folder: &TempDir, args: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
    let output = command.current_dir(folder).arg("book").args(args.split('|')).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, err)
}

#[test]
fn builds_and_shows() {
    let folder = folder_with(GAMES);
    let (status, out, err) = book(&folder, "build|games.pgn|-o|my book.bin");
    assert_eq!((status, &*out, &*err), (0, "my book.bin: 7 moves from 3 games, 0 skipped\n", ""));
    assert_eq!(
        book(&folder, "show|my book.bin").1,
        "move     uci    weight   share\ne4       e2e4        3   75.0%\nd4       d2d4        1   25.0%\n"
    );

    let (_, out, _) =
        book(&folder, "show|my book.bin|--json|--moves|1.e4 e5 2. Nf3 2...Nc6|f1c4|Bc5");
    let expected = serde_json::json!([{ "move": "e1g1", "san": "O-O", "weight": 2.0, "share": 1.0, "exact": true }]);
    assert_eq!(out.parse::<serde_json::Value>().unwrap(), expected);
    assert!(book(&folder, "show|my book.bin|--moves|a4").1.starts_with("The book has no moves"));
}

#[test]
fn a_knn_book_comes_from_games_or_self_play_and_votes() {
    let folder = folder_with(GAMES);
    assert!(book(&folder, "build|games.pgn|-o|b.json").1.contains("10 moves from 3 games"));
    assert!(book(&folder, "show|b.json|--moves|e4").1.ends_with("e7e5        1   50.0%\n"));
    let (_, out, _) = book(&folder, "show|b.json|--moves|e3");
    assert!(out.contains("similar ones vote") && out.contains("e7e5"), "{out}");
    assert!(book(&folder, "build|games.pgn|-o|c.json|--win|3").2.contains("only with a Polyglot"));

    let play = "self-play|-o|own|--kind|knn|--games|5|--plies|2|--nodes|500";
    assert!(book(&folder, play).1.contains("from 5 games"));
    assert!(fs::read_to_string(folder.path().join("own")).unwrap().contains("tabiya-knn-book"));
    assert!(book(&folder, "self-play|-o|new|--nodes|0").2.contains("'0' for '--nodes"));
}

#[test]
fn options_reach_the_builder() {
    let folder = folder_with(GAMES);
    let options = "--plies|2|--side|black|--loss|7|--draw|0";
    assert!(book(&folder, &format!("build|games.pgn|-o|b.bin|{options}")).1.contains(" 1 moves"));
    assert!(book(&folder, "show|b.bin|--moves|e4").1.ends_with("e7e5        7  100.0%\n"));
    assert!(book(&folder, "build|games.pgn|-o|b.bin|--force|--min-games|2").1.contains(" 1 moves"));
    assert_eq!(book(&folder, "build|games.pgn|-o|b.bin|--plies|0").0, 2);
}

#[test]
fn a_bad_game_is_reported_and_the_rest_used() {
    let bad = "[Event \"x\"]\n\n1. c4 Ke7 1-0\n\n[Event \"y\"]\n\n1. d4 -- 2. e4 *\n\n";
    let folder = folder_with(&format!("{bad}{GAMES}"));
    let (status, out, err) = book(&folder, "build|games.pgn|-o|b.bin");
    assert_eq!((status, &*out), (1, "b.bin: 7 moves from 4 games, 1 skipped\n"));
    assert!(
        err.contains("games.pgn, game 1, line 3") && err.contains("game 2: used only"),
        "{err}"
    );
    assert!(!book(&folder, "show|b.bin").1.contains("c4"));
}

#[test]
fn a_failed_build_changes_no_file() {
    let folder = folder_with(GAMES);
    book(&folder, "build|games.pgn|-o|b.bin");
    let files = || ["games.pgn", "b.bin"].map(|name| fs::read(folder.path().join(name)).unwrap());
    let before = files();
    for (args, cause) in [
        ("build|games.pgn|-o|games.pgn|--force", "also an input"),
        ("build|games.pgn|-o|b.bin|--plies|1", "already exists"),
        ("self-play|-o|b.bin", "already exists"),
        ("build|games.pgn|absent.pgn|-o|b.bin|--force|--plies|1", "absent.pgn"),
        ("build|games.pgn|-o|b.bin|--force|--min-games|9", "would be empty"),
        ("show|games.pgn", "a PGN file, not a Polyglot book"),
        ("show|b.bin|--moves|e4 e4", "--moves, ply 2"),
    ] {
        let (status, _, err) = book(&folder, args);
        assert!(status == 1 && err.contains(cause), "{args}: {err}");
        assert_eq!(files(), before);
    }
}

#[test]
fn a_book_never_gets_the_name_of_another_format() {
    let folder = folder_with(GAMES);
    assert_eq!(book(&folder, "build|games.pgn|-o|rep.PGN").0, 2);
    assert!(!folder.path().join("rep.PGN").exists());
}

#[test]
fn variations_count_when_asked_for() {
    let folder = folder_with(GAMES);
    book(&folder, "build|games.pgn|-o|b.bin|--variations|--side|white");
    assert!(book(&folder, "show|b.bin").1.contains("a2a4"));
}

#[test]
fn a_book_takes_one_players_moves_and_each_game_once() {
    let folder = folder_with(
        "[White \"Ann\"] [Black \"Bo\"] 1. e4 c5 *\n[White \"Bo\"] [Black \"Ann\"] 1. e4 e5 *",
    );
    let build = |options: &str| {
        book(&folder, &format!("build|games.pgn|games.pgn|-o|b.bin|--force|{options}"))
    };
    let (status, out, err) = build("--player|ann|--side|black");
    assert_eq!((status, &*out), (0, "b.bin: 1 moves from 1 games, 0 skipped\n"));
    assert_eq!(err, "note: 1 repeated game was left out\n");
    assert!(book(&folder, "show|b.bin|--moves|e4").1.ends_with("e7e5        1  100.0%\n"));

    assert!(build("--player|ann").1.contains("2 moves from 2 games"));
    assert!(!book(&folder, "show|b.bin|--moves|e4").1.contains("c7c5"));
    assert!(build("--side|black").1.contains("2 moves from 2 games"));
    assert!(build("--keep-repeats").1.contains("from 4 games"));
    assert!(build("--variations").1.contains("from 4 games"));
    let (status, _, err) = build("--player|Anne");
    assert!(status == 1 && err.contains("the nearest names are \"Ann\""), "{err}");
}

#[test]
fn a_repertoire_is_taken_to_the_end_of_its_lines() {
    let folder = folder_with(
        "a3 a6 b3 b6 c3 c6 d3 d6 e3 e6 f3 f6 g3 g6 h3 h6 a4 a5 b4 b5 c4 c5 d4 d5 e4 e5 *",
    );
    for name in ["b.bin", "b.json"] {
        let (_, out, _) = book(&folder, &format!("build|games.pgn|-o|{name}|--variations"));
        assert!(out.contains(": 26 moves"), "{out}");
    }
}
