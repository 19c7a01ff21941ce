//! `tabiya experience`, run as a user runs it.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const GAMES: &str = "\
[Result \"0-1\"]\n\n1. e4 {[%eval 0.40,12]} e5 {-0.20/11 1.2s} 2. Qh5 {d=9, sd=20, wv=-1.00,} 0-1\n
[Result \"*\"]\n\n1. d4 {[%eval 0.2]} f5 {[%eval 0.9]} 2. c4 {1/2 offered} e6? {[%eval 0.5,20]} *\n
[Result \"0-1\"]\n\n1. f3 e5 2. g4 {[%eval #-1,5]} Qh4# {+M1/3} 0-1\n\n";

/// A folder whose `table` holds `GAMES`.
fn folder_with_table() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.pgn"), GAMES).unwrap();
    assert_eq!(ok(&folder, "import|games.pgn|--into|table"), "table: 8 records, 8 read\n");
    folder
}

/// The exit status, and standard output followed by standard error. `|` separates arguments.
fn experience(folder: &TempDir, args: &str) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
    let output =
        command.arg("experience").args(args.split('|')).current_dir(folder).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn ok(folder: &TempDir, args: &str) -> String {
    let (status, text) = experience(folder, args);
    assert_eq!(status, Some(0), "{text}");
    text
}

fn refused(folder: &TempDir, args: &str, cause: &str) {
    let (status, text) = experience(folder, args);
    assert!(status == Some(1) && text.contains(cause), "{status:?}: {text}");
}

/// The move, centipawns, mate, depth and rank of the first entry after `moves`.
fn first(folder: &TempDir, table: &str, moves: &str) -> Value {
    let list: Value = ok(folder, &format!("show|{table}|--json|--moves|{moves}")).parse().unwrap();
    ["move", "cp", "mate", "depth", "best"].map(|field| list[0][field].clone()).into()
}

#[test]
fn each_way_of_writing_a_score_is_read_for_the_mover() {
    let folder = folder_with_table();
    for (moves, expected) in [
        ("", json!(["e2e4", 40, null, 12, true])),
        ("1. e4", json!(["e7e5", -20, null, 11, true])),
        ("1.e4 e7e5", json!(["d1h5", -100, null, 9, true])),
        ("d4", json!(["f7f5", -90, null, 10, false])),
        ("d4 f5", json!([null, null, null, null, null])),
        ("d4 f5 c4", json!(["e7e6", -50, null, 20, false])),
        ("f3 e5", json!(["g2g4", null, -1, 5, false])),
        ("f3 e5 g4", json!(["d8h4", null, 1, 3, true])),
    ] {
        assert_eq!(first(&folder, "table", moves), expected, "after {moves}");
    }
    assert_eq!(
        ok(&folder, "show|table"),
        "move     uci      value   search  depth  games\n\
         e4       e2e4     +0.40    +0.40     12      0\n\
         d4       d2d4     +0.20    +0.20     10      0\n"
    );
}

#[test]
fn an_imported_blunder_is_no_best_move_and_a_mating_move_mates_in_one() {
    let folder = tempfile::tempdir().unwrap();
    let game = "1. f3 {[%eval -0.5,22]} e5 {[%eval -0.6,22]} 2. g4 {[%eval -9.0,22]} Qh4# {[%eval #-1,1]} 0-1";
    fs::write(folder.path().join("fool.pgn"), game).unwrap();
    ok(&folder, "import|fool.pgn|--into|table");
    assert_eq!(first(&folder, "table", "f3 e5"), json!(["g2g4", -900, null, 22, false]));
    assert_eq!(first(&folder, "table", "f3 e5 g4"), json!(["d8h4", null, 1, 1, true]));
}

#[test]
fn tables_learn_merge_and_are_pruned() {
    let folder = folder_with_table();
    ok(&folder, "import|games.pgn|--into|learned|--backup");
    assert_eq!(ok(&folder, "merge|learned|--into|table"), "table: 8 records, 5 added or changed\n");
    assert_eq!(
        ok(&folder, "merge|learned|table|--into|table"),
        "table: 8 records, 0 added or changed\n"
    );
    // -50 - 495 = -545; -10 + 0.495 * 545 = 259.8.
    assert_eq!(first(&folder, "table", "e4")[1], 260);

    assert!(ok(&folder, "prune|table|--min-depth|10").starts_with("table: 5 records, 3 dropped"));
    let stats: Value = ok(&folder, "stats|table|--json").parse().unwrap();
    assert_eq!(
        ["records", "positions", "learned", "bytes"].map(|f| stats[f].clone()),
        [5, 4, 2, 222]
    );
}

#[test]
fn an_export_imports_at_any_scale_and_replaces_only_their_file_when_forced() {
    let folder = folder_with_table();
    assert_eq!(ok(&folder, "export|table|-o|their.exp"), "their.exp: 5 records\n");
    refused(&folder, "export|table|-o|their.exp", "--force");
    ok(&folder, "export|table|-o|their.exp|--scale|400|--force");
    ok(&folder, "import|their.exp|--into|back|--scale|200");
    assert_eq!(first(&folder, "back", ""), json!(["e2e4", 80, null, 12, true]));
    refused(&folder, "export|table|-o|back|--force", "not replaced");
    refused(&folder, "show|their.exp", "tabiya experience import");
    ok(&folder, "prune|table|--min-depth|99");
    refused(&folder, "export|table|-o|their.exp|--force", "empty file");
}

#[test]
fn damage_fails_the_check_until_it_is_pruned() {
    let folder = folder_with_table();
    let path = folder.path().join("table");
    let mut bytes = fs::read(&path).unwrap();
    bytes[70] ^= 1;
    fs::write(&path, bytes).unwrap();
    refused(
        &folder,
        "verify|table",
        "26 damaged bytes, the first at offset 66; 7 records are intact",
    );
    assert!(ok(&folder, "prune|table").contains("warning"));
    assert_eq!(ok(&folder, "verify|table"), "table: 7 records, no damage\n");
}

#[test]
fn bad_input_is_named() {
    let folder = folder_with_table();
    fs::write(folder.path().join("plain.pgn"), "1. e4 e5 *").unwrap();
    fs::write(folder.path().join("bad.pgn"), format!("1. e5 *\n\n{GAMES}")).unwrap();
    refused(&folder, "import|plain.pgn|--into|new", "plain.pgn: it has no searched moves");
    refused(&folder, "import|bad.pgn|--into|new", "new: 8 records");
    refused(&folder, "import|missing|games.pgn|--into|other", "other: 8 records");
    refused(&folder, "import|games.pgn|--into|plain.pgn", "not a Tabiya experience file");
    refused(&folder, "show|table|--moves|e5", "--moves");
    fs::write(folder.path().join("over.pgn"), "1. f3 e5 2. g4 Qh4# 0-1").unwrap();
    refused(&folder, "train|table|--openings|over.pgn", "over.pgn");
    for action in ["show", "stats", "verify", "prune"] {
        refused(&folder, &format!("{action}|missing"), "missing: ");
    }
    assert_eq!(experience(&folder, "train|table|--alpha|1.5").0, Some(2));
}

#[test]
fn training_repeats_exactly_varies_its_games_and_draws_them() {
    let folder = folder_with_table();
    let options = "--openings|games.pgn|--plies|2|--opening-count|1|--games|8|--nodes|200|--svg|lines.svg|--force";
    let [one, other] = ["a", "b"].map(|table| ok(&folder, &format!("train|{table}|{options}")));
    assert_eq!(one.replace("\na: ", "\nb: "), other);
    assert!(one.starts_with("1. e4 e5\n") && !one.contains("(1 distinct"), "{one}");
    assert!(one.contains("after the first 1 are left out"), "{one}");
    let svg = fs::read_to_string(folder.path().join("lines.svg")).unwrap();
    assert!(
        svg.contains("1. e4 e5")
            && svg.contains("and the last")
            && svg.matches("<circle").count() > 8
    );
}

#[test]
fn a_game_counts_once_however_often_it_is_imported() {
    let folder = folder_with_table();
    for _ in 0..2 {
        ok(&folder, "import|games.pgn|--into|table|--backup");
        let list: Value = ok(&folder, "show|table|--json").parse().unwrap();
        assert_eq!((&list[1]["san"], &list[1]["games"]), (&json!("e4"), &json!(1)));
    }
}

#[test]
fn no_output_replaces_an_input_or_a_users_file() {
    let folder = folder_with_table();
    fs::write(folder.path().join("mine.svg"), "mine").unwrap();
    let bytes = || ["table", "mine.svg"].map(|name| fs::read(folder.path().join(name)).unwrap());
    let before = bytes();
    refused(&folder, "export|table|-o|table|--force", "also an input");
    refused(&folder, "merge|table|--into|table", "also an input");
    refused(&folder, "import|./table|--into|table", "also an input");
    refused(&folder, "export|table|-o|mine.svg", "--force");
    refused(&folder, "train|table|--svg|mine.svg", "--force");
    refused(&folder, "show|games.pgn", "not a Tabiya experience file, but ");
    assert_eq!(bytes(), before);
}

#[test]
fn a_closed_pipe_does_not_hide_a_failed_import() {
    let folder = folder_with_table();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
    command.args(["experience", "import", "missing", "games.pgn", "--into", "new"]);
    assert_eq!(
        command.current_dir(&folder).stdout(writer).output().unwrap().status.code(),
        Some(1)
    );
    assert_eq!(ok(&folder, "verify|new"), "new: 8 records, no damage\n");
}

#[cfg(unix)]
#[test]
fn interrupted_training_keeps_its_games_and_its_picture() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
    command.args("experience train table --games 100000 --nodes 50 --svg lines.svg".split(' '));
    let child = command.current_dir(&folder).stdout(Stdio::piped()).spawn().unwrap();
    let has_begun = (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        folder.path().join("lines.svg").exists()
    });
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(has_begun && String::from_utf8(output.stdout).unwrap().ends_with(" games played\n"));
    assert_eq!(output.status.code(), Some(1));
    ok(&folder, "verify|table");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3, "the table, its folder and the picture");
}

#[test]
fn a_grown_tree_goes_on_where_it_stopped_and_exports_as_pgn_and_as_a_book() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("lines.pgn"), "1. e4 (1. d4) c5 *").unwrap();
    let grow = "grow|table|lines.pgn|--nodes|500|--threads|2|--positions";
    assert_eq!(ok(&folder, &format!("{grow}|4")), "table: 4 records, 4 searches made\n");
    for moves in ["", "e4", "d4", "e4 c5"] {
        let known = ok(&folder, &format!("show|table|--json|--moves|{moves}"));
        assert!(known.contains("\"best\":true"), "after {moves}: {known}");
    }
    assert_eq!(ok(&folder, &format!("{grow}|16")), "table: 20 records, 16 searches made\n");

    let lines: Value = ok(&folder, "tree|table|--json").parse().unwrap();
    assert_eq!(lines[0]["cp"], first(&folder, "table", "")[1]);
    // The best move may be the last search's, with nothing below it yet.
    let below = lines.as_array().unwrap().iter().map(|line| line["positions"].as_u64().unwrap());
    assert!(below.sum::<u64>() >= 3, "{lines}");

    let best = lines[0]["san"][0].as_str().unwrap();
    ok(&folder, "export|table|-o|tree.pgn");
    let pgn = fs::read_to_string(folder.path().join("tree.pgn")).unwrap();
    let record: tabiya_pgn::GameRecord = pgn.parse().unwrap();
    let start = record.line.start();
    assert_eq!(record.line.moves().next(), start.parse_san(best).ok());
    assert!(record.line.walk().count() >= 20, "{pgn}");

    ok(&folder, "export|table|--to|polyglot|-o|book.bin");
    let book = tabiya_book::Book::open(folder.path().join("book.bin")).unwrap();
    assert!(book.moves(start).iter().any(|it| Ok(it.mv) == start.parse_san(best)));
}

#[test]
fn a_tree_grows_at_one_node_a_search() {
    let folder = tempfile::tempdir().unwrap();
    let report = ok(&folder, "grow|table|--nodes|1|--threads|1|--positions|12");
    assert_eq!(report, "table: 12 records, 12 searches made\n");
}

#[cfg(unix)]
#[test]
fn another_engine_grows_records_of_its_own_and_is_restarted_after_a_crash() {
    use std::os::unix::fs::PermissionsExt;

    // It crashes in its first search, and always after 1. c4. It knows no `searchmoves`.
    const ENGINE: &str = r#"#!/bin/sh
while read -r line; do case $line in
    uci) printf 'id name Mock\noption name Hash type spin default 1 min 1 max 9\n'
         printf 'option name Style type spin default 1 min 1 max 9\nuciok\n';;
    isready) echo readyok;;
    position*/2P5/*) exit 3;;
    position*/4P3/*) reply='-10 pv e7e5';;
    position*) reply='33 pv e2e4';;
    go*) echo "$line" >> searches
         [ -e crashed ] || { : > crashed; exit 3; }
         printf 'info depth 7 score cp %s\nbestmove %s\n' "$reply" "${reply##* }";;
    quit) exit;;
esac; done
"#;
    let folder = tempfile::tempdir().unwrap();
    // A file that this process wrote may still be open in a sibling test's child, and then cannot be run.
    fs::write(folder.path().join("script"), ENGINE).unwrap();
    let copied = Command::new("cp").args(["script", "engine"]).current_dir(&folder).status();
    assert!(copied.unwrap().success());
    fs::set_permissions(folder.path().join("engine"), fs::Permissions::from_mode(0o755)).unwrap();

    let grow = "grow|table|--engine|./engine|--nodes|500|--threads|1";
    assert_eq!(
        ok(&folder, &format!("{grow}|--positions|1")),
        "table: 1 records, 1 searches made\nwarning: restarts of the engine: 1\n"
    );
    ok(&folder, &format!("{grow}|--positions|1|--moves|e4"));
    let searches = fs::read_to_string(folder.path().join("searches")).unwrap();
    assert_eq!(searches, "go nodes 500\n".repeat(3));

    let show = |options: &str| -> Value {
        ok(&folder, &format!("show|table|--json{options}")).parse().unwrap()
    };
    let known = show("|--engine|./engine|--option|Hash=2");
    assert_eq!([&known[0]["search_cp"], &known[0]["cp"]], [33, 10], "{known}");
    assert_eq!(show(""), json!([]));
    assert_eq!(show("|--engine|./engine|--option|Style=2"), json!([]));
    assert_eq!(ok(&folder, "export|table|--engine|./engine|-o|tree.pgn"), "tree.pgn: 2 moves\n");

    refused(&folder, &format!("{grow}|--moves|c4"), "failed twice on one position");
    refused(&folder, grow, "ignored `searchmoves`");
    assert_eq!(show("|--engine|./engine"), known);
}

#[test]
fn a_filter_chooses_the_games_to_import() {
    let folder = folder_with_table();
    assert_eq!(
        ok(&folder, "import|games.pgn|--into|lost|--result|0-1"),
        "lost: 5 records, 5 read\n"
    );
    refused(&folder, "import|games.pgn|--into|won|--result|1-0", "no game matches");
    refused(&folder, "import|table|--into|won|--result|1-0", "no games to select from");
}
