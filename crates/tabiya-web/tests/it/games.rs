use proptest::prelude::*;
use serde_json::{Value, json};
use tabiya_board::{Game, Position};

use crate::{Site, game, seeded};

const FOOLS_MATE: &str = "f2f3 e7e5 g2g4 d8h4";

fn legal(site: &Site, fen: &str, san: &str) -> Value {
    let view = site.about("view", &game(fen, "")).unwrap();
    view["legal"].as_array().unwrap().iter().find(|ply| ply["san"] == san).unwrap().clone()
}

#[test]
fn a_view_has_the_moves_the_check_and_the_ending() {
    let site = Site::new();
    let start = site.about("view", &game("", "")).unwrap();
    assert_eq!((start["legal"].as_array().unwrap().len(), &start["ending"]), (20, &Value::Null));

    let mate = site.about("view", &game("", FOOLS_MATE)).unwrap();
    assert_eq!(mate["ending"], json!({ "result": "0-1", "reason": "checkmate" }));
    assert_eq!([&mate["plies"][3]["san"], &mate["plies"][3]["check"]], ["Qh4#", "e1"]);
    assert_eq!(mate["plies"][3]["spoken"], "queen d8 to h4, checkmate");

    let repeated = site.about("view", &game("", &"g1f3 g8f6 f3g1 f6g8 ".repeat(2))).unwrap();
    assert_eq!(repeated["ending"]["reason"], "threefold repetition");
    assert_eq!(repeated["legal"], json!([]));
}

#[test]
fn special_moves_say_where_the_piece_goes() {
    let site = Site::new();
    let fen = "1n2k3/P7/8/3pP3/8/8/8/R3K2R w KQ d6 0 9";
    assert_eq!(legal(&site, fen, "O-O")["targets"], json!(["h1", "g1"]));
    assert_eq!(legal(&site, fen, "O-O-O")["spoken"], "castles queenside");
    assert_eq!(legal(&site, fen, "exd6")["spoken"], "pawn e5 takes en passant on d6");
    assert_eq!(legal(&site, fen, "axb8=N")["promotion"], "knight");

    // Here Kg1 is a move of its own.
    let chess960 = "4k3/8/8/8/8/8/8/5K1R w H - 0 1";
    assert_eq!(legal(&site, chess960, "O-O")["targets"], json!(["h1"]));
    assert_eq!(legal(&site, chess960, "O-O")["uci"], "f1h1");
}

#[test]
fn typed_moves_are_read_or_explained() {
    let site = Site::new();
    let fen = "4k3/8/8/8/8/2p5/1P1B4/4K1NR w K - 0 1";
    let parse = |text| site.ask("parse", &json!({ "game": game(fen, ""), "text": text }));
    for (text, san) in
        [(" nf3 ", "Nf3"), ("bxc3", "bxc3"), ("Bxc3", "Bxc3"), ("be3", "Be3"), ("g1h3", "Nh3")]
    {
        assert_eq!(parse(text).unwrap()["san"], san);
    }
    assert!(parse("Qh5").unwrap_err().contains("Qh5"));
    assert!(parse("").is_err() && parse("é").is_err());
}

#[test]
fn a_bad_game_is_refused_with_the_place() {
    let site = Site::new();
    let shuffles = |count| game("", &"g1f3 g8f6 f3g1 f6g8 ".repeat(count));
    assert!(site.about("view", &shuffles(300)).is_ok());
    for (route, game, expected) in [
        ("view", shuffles(301), "1204 plies, and the limit is 1200"),
        ("view", game("", "e2e4 e2e4"), "ply 2"),
        ("view", game("8/8/8/8/8/8/8/8 w", ""), "bad start"),
        ("hint", game("", FOOLS_MATE), "over: checkmate"),
        ("export", json!({ "comments": { "1": "early" } }), "no ply 1"),
        ("export", json!({ "tags": vec![["A", "b"]; 201] }), "201 tags"),
    ] {
        let reason = site.about(route, &game).unwrap_err();
        assert!(reason.contains(expected), "{reason}");
    }
}

#[test]
fn imports_games_and_positions() {
    let site = Site::new();
    let file =
        b"[White \"Ren\xe9\"]\r\n{Hi} 1. e4 {good} (1. d4) e5 1-0\r\n[White \"B\"]\r\n1. e5 *";
    let games = &site.post("import", file).unwrap()["games"];
    let expected = json!({
        "start": null, "moves": ["e2e4", "e7e5"], "tags": [["White", "René"]],
        "comments": { "0": "Hi", "1": "good" }, "result": "1-0",
    });
    assert_eq!(
        games[0],
        json!({ "game": expected, "turn": "white", "warnings": [], "abridged": true })
    );
    assert!(games[1]["error"].as_str().unwrap().starts_with("game 2, line 4"));

    let position = &site.post("import", b" 4k3/8/8/8/8/8/8/5K1R b K\n").unwrap()["games"][0];
    assert_eq!(position["game"]["start"], "4k3/8/8/8/8/8/8/5K1R b H - 0 1");
    assert_eq!(position["turn"], "black");

    let many = site.post("import", "[Event \"x\"]\n1. e4 *\n".repeat(101).as_bytes()).unwrap();
    assert_eq!((many["games"].as_array().unwrap().len(), &many["more"]), (100, &json!(true)));

    for (file, expected) in [
        (&b""[..], "no game or position"),
        (b"4k3/8/8/8/8/8/4K3 w - - 0 1", "ranks"),
        (b"1. e4 -- 2. d4 *", "null move"),
        (b"\x1f\x8b\x08", "compressed"),
    ] {
        let reason = site.post("import", file).unwrap_err();
        assert!(reason.contains(expected), "{reason}");
    }
}

#[test]
fn an_exported_game_imports_the_same() {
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

        let pgn = site.about("export", &original).unwrap();
        let found = site.post("import", pgn["pgn"].as_str().unwrap().as_bytes()).unwrap();
        let copy = &found["games"][0]["game"];
        prop_assert_eq!(site.about("view", copy).unwrap(), site.about("view", &original).unwrap());
        prop_assert_eq!(&copy["tags"][0], &original["tags"][0]);
        prop_assert_eq!(&copy["comments"], &original["comments"]);
    });
}

#[test]
fn a_review_finds_the_blunder() {
    let review = Site::new().about("review", &game("", FOOLS_MATE)).unwrap();
    let blunder = review["mistakes"].as_array().unwrap().last().unwrap();
    assert_eq!((&blunder["ply"], &blunder["grade"]), (&json!(3), &json!("blunder")));
    assert_eq!(blunder["better"]["color"], "white");
    assert_eq!(review["positions"][4]["points"], 0.0);
    assert_eq!(review["summary"]["black"]["blunders"], 0);
    assert!(review["pgn"].as_str().unwrap().contains("g4 $4"));
}

#[test]
fn an_import_passes_on_the_readers_warnings() {
    let site = Site::new();
    let warnings = |text: &str| {
        site.post("import", text.as_bytes()).unwrap()["games"][0]["warnings"].to_string()
    };
    assert_eq!(warnings("1. e4 e5 *"), "[]");
    assert!(warnings("FEN: 4k3/8/8/8/8/8/P6p/R3K3 w Q - 0 1\n1. a4 *").contains("line 1"));
    assert!(warnings("[Result \"1-0\"]\n1. e4 e5 2. Nf3").contains("moves may be missing"));
}

#[test]
fn a_move_typed_without_its_capital_gets_the_real_objection() {
    let request = json!({ "game": game("", "d2d4 d7d5 g1f3 g8f6"), "text": "nd2" });
    assert!(Site::new().ask("parse", &request).unwrap_err().contains("ambiguous"));
}
