use serde_json::{Value, json};
use tabiya_book::Book;

use crate::{Site, game};

/// The third game is bad, and the fourth repeats the first.
const GAMES: &[u8] = b"[White \"Ann\"] [Black \"R\xe9ti, Richard\"] 1. d4 d5 2. Nf3 1-0
[White \"Bo\"] [Black \"R\xe9ti, Richard\"] [Date \"1925.??.??\"] 1. Nf3 d5 2. d4 1/2-1/2
[White \"Cy\"] [Black \"Di\"] 1. e5 *
[White \"Ann\"] [Black \"R\xe9ti, Richard\"] 1. d4 {Again} d5 2. Nf3 1-0
[White \"R\xe9ti, Richard\"] [Black \"Ann\"] 1. e4 c5 1-0";

const REPERTOIRE: &str = "1. e4 e5 (1... c5 2. c3) 2. Nf3 {Attacks e5.} *";

fn with_file(site: &Site, route: &str, request: &Value, file: &[u8]) -> Result<Value, String> {
    site.post(route, &[format!("{request}\n").as_bytes(), file].concat())
}

fn index(site: &Site, id: &str, filter: &[(&str, &str)]) -> Result<Value, String> {
    with_file(site, "index", &json!({ "id": id, "filter": filter }), GAMES)
}

fn explore(site: &Site, id: &str, moves: &str) -> Value {
    site.ask("explore", &json!({ "id": id, "game": game("", moves) })).unwrap()
}

/// A turn of a drill as White, unless the request says otherwise.
fn drill(site: &Site, pgn: &str, request: &Value) -> Result<Value, String> {
    let mut turn = json!({ "side": "white", "seed": 1 });
    turn.as_object_mut().unwrap().extend(request.as_object().unwrap().clone());
    with_file(site, "drill", &turn, pgn.as_bytes())
}

#[test]
fn a_players_games_are_explored_and_can_be_opened() {
    let site = Site::new();
    let all = index(&site, "all", &[]).unwrap();
    assert_eq!([&all["games"], &all["chosen"], &all["repeats"], &all["faults"]], [5, 3, 1, 1]);
    assert!(all["fault"].as_str().unwrap().starts_with("game 3, line 3"));
    assert_eq!(all["players"][0], json!(["Réti, Richard", 3]));
    assert_eq!(explore(&site, "all", "e2e4")["newest"][0]["index"], 4);
    assert_eq!(index(&site, "twice", &[("unique", "false")]).unwrap()["chosen"], 4);

    index(&site, "black", &[("player", "réti"), ("side", "black")]).unwrap();
    let found = explore(&site, "black", "d2d4 d7d5 g1f3");
    let total = &found["total"];
    assert_eq!([&total["games"], &total["draws"], &total["losses"]], [2, 1, 1]);
    assert_eq!([&total["score"], &total["year"]], [0.25, 1925.0]);
    assert_eq!(found["newest"][0]["row"]["white"], "Bo");

    let saved = site.ask("openings", &json!({ "id": "black", "game": {} })).unwrap();
    let pgn = saved["pgn"].as_str().unwrap();
    assert!(pgn.contains("Nf3 {1 game") && !pgn.contains("e4"), "{pgn}");
}

#[test]
fn a_saved_tree_leaves_out_the_rarest_moves() {
    let site = Site::new();
    for (common, is_kept) in [(499, true), (500, false)] {
        let file = "1. e4 *\n".repeat(common) + "1. h4 *";
        let choice = json!({ "id": "a", "filter": [["unique", "false"]] });
        with_file(&site, "index", &choice, file.as_bytes()).unwrap();
        let saved = site.ask("openings", &json!({ "id": "a", "game": {} })).unwrap();
        assert_eq!(saved["pgn"].as_str().unwrap().contains("h4"), is_kept);
    }
}

#[test]
fn only_the_indices_last_used_are_kept() {
    let site = Site::new();
    for id in ["a", "b"] {
        index(&site, id, &[]).unwrap();
    }
    explore(&site, "a", "");
    index(&site, "c", &[]).unwrap();
    assert_eq!(["a", "b", "c"].map(|id| explore(&site, id, "").is_null()), [false, true, false]);
    assert_eq!(drill(&site, REPERTOIRE, &json!({ "games": "b" })), Ok(Value::Null));
}

#[test]
fn a_bad_filter_or_file_is_explained() {
    let site = Site::new();
    let none = index(&site, "a", &[("player", "Rétti")]).unwrap();
    assert!(none["noMatch"].as_str().unwrap().contains("Réti, Richard"), "{none}");
    assert!(index(&site, "a", &[("min-elo", "high")]).unwrap_err().contains("\"high\""));
    let many = "1. e4 *\n".repeat(100_001);
    for (file, expected) in
        [(&b""[..], "no game"), (b"\x1f\x8b\x08", "compressed"), (many.as_bytes(), "100000 games")]
    {
        let reason = with_file(&site, "index", &json!({ "id": "a" }), file).unwrap_err();
        assert!(reason.contains(expected), "{reason}");
    }
}

#[test]
fn a_repertoire_is_read_from_games_or_a_book() {
    let site = Site::new();
    let read = site.post("repertoire", b"1. e4 (1. d4 Nf6) c5 *\n[Event \"B\"]\n1. e5 *").unwrap();
    assert_eq!(read["side"], "black");
    assert!(read["warnings"][0].as_str().unwrap().starts_with("game 2"));

    let mut book = Vec::new();
    Book::embedded().write(&mut book).unwrap();
    let read = site.post("repertoire", &book).unwrap();
    let turn = drill(&site, read["pgn"].as_str().unwrap(), &json!({})).unwrap();
    assert!(turn["summary"]["positions"].as_u64().unwrap() > 10);

    assert!(site.post("repertoire", b"[Event \"A\"]\n*").unwrap_err().contains("no moves"));
    assert!(site.post("repertoire", &vec![b' '; (2 << 20) + 1]).unwrap_err().contains("2 MiB"));
    let reason = drill(&site, "1. e4 *", &json!({ "side": "black" })).unwrap_err();
    assert!(reason.contains("no move for"), "{reason}");
}

#[test]
fn a_drill_judges_moves_and_replies_as_the_explored_games_do() {
    let site = Site::new();
    let answer = |moves, uci: Option<&str>| {
        drill(&site, REPERTOIRE, &json!({ "game": game("", moves), "answer": uci })).unwrap()
    };
    for miss in [answer("", Some("d2d4")), answer("", None)] {
        assert_eq!([&miss["isRight"], &miss["replies"]], [&json!(false), &json!([])]);
        assert_eq!(miss["expected"][0]["san"], "e4");
        assert_eq!(miss["summary"]["missed"], 1);
    }
    let last = answer("e2e4 e7e5", Some("g1f3"));
    assert_eq!([&last["isRight"], &last["legal"]], [&json!(true), &json!([])]);
    assert_eq!(last["comment"], "Attacks e5.");

    let sicilians = "1. e4 c5 *\n".repeat(500);
    let choice = json!({ "id": "a", "filter": [["unique", "false"]] });
    with_file(&site, "index", &choice, sicilians.as_bytes()).unwrap();
    let sicilians_met = |games: Option<&str>| {
        let turn = |seed| json!({ "game": {}, "answer": "e2e4", "seed": seed, "games": games });
        let replies = (0..20).map(|seed| drill(&site, REPERTOIRE, &turn(seed)).unwrap());
        replies.filter(|turn| turn["replies"][0]["san"] == "c5").count()
    };
    assert!((4..=16).contains(&sicilians_met(None)));
    assert_eq!(sicilians_met(Some("a")), 20);
}
