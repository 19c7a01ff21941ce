use serde_json::{Value, json};

use crate::{Site, game};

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

    let mate = site.ask("create", &game("", FOOLS_MATE)).unwrap();
    assert_eq!(mate["ending"], json!({ "result": "0-1", "reason": "checkmate" }));
    assert_eq!([&mate["nodes"][4]["san"], &mate["nodes"][4]["check"]], ["Qh4#", "e1"]);
    assert_eq!(mate["nodes"][4]["spoken"], "queen d8 to h4, checkmate");

    let repeated = site.about("view", &game("", &"g1f3 g8f6 f3g1 f6g8 ".repeat(2))).unwrap();
    assert_eq!(repeated["ending"]["reason"], "threefold repetition");
    assert_eq!(repeated["legal"].as_array().unwrap().len(), 20, "analysis may go on");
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
        ("view", shuffles(5001), "20004 plies, and the limit is 20000"),
        ("view", game("", "e2e4 e2e4"), "ply 2"),
        ("view", game("8/8/8/8/8/8/8/8 w", ""), "bad start"),
        ("hint", game("", FOOLS_MATE), "over: checkmate"),
    ] {
        let reason = site.about(route, &game).unwrap_err();
        assert!(reason.contains(expected), "{reason}");
    }
    let create = |game| site.ask("create", &game).unwrap_err();
    assert!(create(json!({ "comments": { "1": "early" } })).contains("no ply 1"));
    assert!(create(json!({ "tags": vec![["A", "b"]; 201] })).contains("201 tags"));
}

#[test]
fn a_move_typed_without_its_capital_gets_the_real_objection() {
    let request = json!({ "game": game("", "d2d4 d7d5 g1f3 g8f6"), "text": "nd2" });
    assert!(Site::new().ask("parse", &request).unwrap_err().contains("ambiguous"));
}

#[test]
fn premoves_ignore_what_stands_in_the_way() {
    let view = Site::new().about("view", &game("", "e2e4")).unwrap();
    let targets = |from: &str| {
        let premoves = view["premoves"].as_array().unwrap();
        premoves.iter().find(|it| it["from"] == from).map(|it| it["targets"].clone())
    };
    assert_eq!(targets("a2").unwrap(), json!(["a3", "b3", "a4"]));
    assert_eq!(targets("e4").unwrap(), json!(["d5", "e5", "f5"]));
    assert_eq!(targets("g1").unwrap(), json!(["e2", "f3", "h3"]));
    assert_eq!(targets("e1").unwrap(), json!(["c1", "d1", "f1", "g1", "d2", "e2", "f2"]));
    assert_eq!(targets("e7"), None);
}
