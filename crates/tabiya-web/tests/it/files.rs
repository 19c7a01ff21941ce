use proptest::prelude::*;
use serde_json::json;
use tabiya_board::{Game, Position};
use tabiya_pgn::Reader;

use crate::{Site, movetext, seeded};

#[test]
fn lists_and_imports_games_and_positions() {
    let site = Site::new();
    let file =
        b"[White \"Ren\xe9\"]\r\n{Hi} 1. e4 {good} (1. d4) e5 1-0\r\n[White \"B\"]\r\n1. e5 *";
    let rows = site.post("list", file).unwrap();
    assert_eq!([&rows[0]["white"], &rows[0]["result"]], ["René", "1-0"]);
    assert!(rows[1]["error"].as_str().unwrap().starts_with("game 2, line 4"));
    let game = site.post("import/0", file).unwrap();
    assert_eq!(movetext(&game), "{Hi} 1. e4 {good} (1. d4) 1... e5 1-0");
    assert!(site.post("import/1", file).unwrap_err().starts_with("game 2, line 4"));
    assert!(site.post("import/2", file).is_err() && site.post("import/x", file).is_err());

    let position = site.post("import/0", b" 4k3/8/8/8/8/8/8/5K1R b K\n").unwrap();
    assert_eq!(position["nodes"][0]["fen"], "4k3/8/8/8/8/8/8/5K1R b H - 0 1");
    assert_eq!(position["nodes"][0]["turn"], "black");

    let passed = site.post("import/0", b"1. e4 -- 2. d4 *").unwrap();
    assert_eq!([&passed["nodes"][2]["san"], &passed["nodes"][2]["turn"]], ["--", "white"]);

    for (file, expected) in [
        (&b""[..], "no game or position"),
        (b"4k3/8/8/8/8/8/4K3 w - - 0 1", "ranks"),
        (b"\x1f\x8b\x08", "compressed"),
    ] {
        let reason = site.post("list", file).unwrap_err();
        assert!(reason.contains(expected), "{reason}");
    }
}

#[test]
fn the_last_of_many_games_can_be_chosen() {
    let site = Site::new();
    let file = "[Event \"x\"]\n1. e4 *\n".repeat(999) + "[Event \"y\"]\n1. d4 *\n";
    assert_eq!(site.post("list", file.as_bytes()).unwrap()[999]["event"], "y");
    assert_eq!(movetext(&site.post("import/999", file.as_bytes()).unwrap()), "1. d4 *");
}

#[test]
fn a_created_game_imports_the_same() {
    let site = Site::new();
    let text = "[a-z<>\"\\\\{}\\[\\];é]{1,12}";
    proptest!(seeded(32), |(number in 0..960_u32, picks: Vec<usize>, tag in text, comment in text)| {
        let mut played = Game::from(Position::chess960(number).unwrap());
        for pick in picks {
            let moves = played.position().legal_moves();
            let Some(&mv) = moves.get(pick % moves.len().max(1)) else { break };
            played.play(mv).unwrap();
        }
        let moves: Vec<_> = played.moves().iter().map(ToString::to_string).collect();
        let start = played.start().shredder_fen().to_string();
        let original =
            json!({ "start": start, "moves": moves, "tags": [["Event", tag]], "comments": { "0": comment } });

        let created = site.ask("create", &original).unwrap();
        let copy = site.post("import/0", created["pgn"].as_str().unwrap().as_bytes()).unwrap();
        prop_assert_eq!(&copy["nodes"], &created["nodes"]);
        prop_assert_eq!(copy["nodes"].as_array().unwrap().len(), moves.len() + 1);
        prop_assert_eq!(&copy["tags"][0], &original["tags"][0]);
        prop_assert_eq!(&copy["nodes"][0]["comment"], &original["comments"]["0"]);
    });
}

#[test]
fn an_import_passes_on_the_readers_warnings() {
    let site = Site::new();
    let warnings =
        |text: &str| site.post("import/0", text.as_bytes()).unwrap()["warnings"].to_string();
    assert_eq!(warnings("1. e4 e5 *"), "[]");
    assert!(warnings("FEN: 4k3/8/8/8/8/8/P6p/R3K3 w Q - 0 1\n1. a4 *").contains("line 1"));
    assert!(warnings("[Result \"1-0\"]\n1. e4 e5 2. Nf3").contains("moves may be missing"));
    assert!(warnings("1. e4 (1. Ke2) e5 *").contains("Ke2"));
}

#[test]
#[ignore = "needs TABIYA_DATA"]
fn annotated_games_come_out_as_the_library_writes_them() {
    let site = Site::new();
    let folder = std::path::Path::new(&std::env::var("TABIYA_DATA").unwrap()).join("pgn/annotated");
    let mut count = 0;
    for entry in std::fs::read_dir(folder).unwrap() {
        let file = std::fs::read(entry.unwrap().path()).unwrap();
        for (index, record) in Reader::new(&file[..]).enumerate() {
            let expected = record.unwrap().to_pgn().unwrap();
            assert_eq!(site.post(&format!("import/{index}"), &file).unwrap()["pgn"], expected);
            assert_eq!(site.edit(&expected, &[], &json!([])).unwrap()["pgn"], expected);
            count += 1;
        }
    }
    assert!(count > 0);
}
