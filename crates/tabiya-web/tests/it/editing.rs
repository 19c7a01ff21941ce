use serde_json::json;

use crate::{Site, movetext};

const GAME: &str = "1. e4 e5 (1... c5 2. Nf3) (1... e6 2. d4) 2. Nf3 *";

#[test]
fn a_tree_lists_each_node_after_its_parent() {
    let pgn =
        "{a} 1. e4 $1 {[%clk 0:01:00] [%eval 0.3] [%cal Gd2d4]} ({b} 1. d4 (1. c4)) {c} 1... e5 *";
    let game = Site::new().edit(pgn, &[2], &json!([])).unwrap();
    let nodes = game["nodes"].as_array().unwrap();
    let shape: Vec<_> =
        nodes[1..].iter().map(|node| json!([node["san"], node["parent"]])).collect();
    assert_eq!(json!(shape), json!([["e4", 0], ["d4", 0], ["c4", 0], ["e5", 1]]));
    assert_eq!(game["at"], 3);
    assert_eq!([&nodes[0]["comment"], &nodes[2]["intro"], &nodes[2]["afterword"]], ["a", "b", "c"]);
    let first =
        json!([nodes[1]["glyphs"], nodes[1]["clock"], nodes[1]["score"]["cp"], nodes[1]["shapes"]]);
    assert_eq!(first, json!([[1], 60_000, 30, ["Gd2d4"]]));
}

#[test]
fn each_edit_does_what_it_says() {
    let site = Site::new();
    for (pgn, path, edits, expected, at) in [
        ("1. e4 e5 *", &[0][..], json!([{ "play": "c7c5" }]), "1. e4 e5 (1... c5) *", "c5"),
        (
            GAME,
            &[0, 2, 0],
            json!(["promote"]),
            "1. e4 e5 (1... e6 2. d4) (1... c5 2. Nf3) 2. Nf3 *",
            "d4",
        ),
        (
            GAME,
            &[0, 2, 0],
            json!(["mainLine"]),
            "1. e4 e6 (1... e5 2. Nf3) (1... c5 2. Nf3) 2. d4 *",
            "d4",
        ),
        (GAME, &[0, 0], json!(["remove"]), "1. e4 c5 (1... e6 2. d4) 2. Nf3 *", "e4"),
        ("1. e4 *", &[0], json!([{ "glyphs": [5] }, { "comment": "Hm" }]), "1. e4 $5 {Hm} *", "e4"),
        ("1. e4 *", &[0], json!([{ "clock": 61_000 }]), "1. e4 {[%clk 0:01:01]} *", "e4"),
        ("1. e4 (1. d4) *", &[1], json!([{ "intro": "Or" }]), "1. e4 ({Or} 1. d4) *", "d4"),
        (
            "1. e4 {[%csl Ge4]} *",
            &[0],
            json!([{ "shape": "Ge4" }, { "shape": "Re7e5" }]),
            "1. e4 {[%cal Re7e5]} *",
            "e4",
        ),
        ("1. e4 1-0", &[0], json!(["stepAside", { "play": "e5" }]), "1. e4 (1. e4 e5) 1-0", "e5"),
        (
            "1. e4 (1. e4 e5) 1-0",
            &[0],
            json!(["stepAside", { "play": "c5" }]),
            "1. e4 (1. e4 e5 (1... c5)) 1-0",
            "c5",
        ),
        (
            "1. e4 e5 2. Qh5 *",
            &[0, 0],
            json!([{ "finish": "0-1" }]),
            "1. e4 e5 (1... e5 2. Qh5) 0-1",
            "e5",
        ),
        (
            "1. f3 e5 2. g4 *",
            &[0, 0, 0],
            json!([{ "play": "Qh4" }]),
            "1. f3 e5 2. g4 Qh4# 0-1",
            "Qh4#",
        ),
        ("1. f3 e5 2. g4 Qh4# 0-1", &[0, 0, 0, 0], json!(["remove"]), "1. f3 e5 2. g4 *", "g4"),
    ] {
        let game = site.edit(pgn, path, &edits).unwrap();
        assert_eq!(movetext(&game), expected);
        assert_eq!(game["nodes"][game["at"].as_u64().unwrap() as usize]["san"], at, "{edits}");
    }
}

#[test]
fn a_flag_loses_only_to_a_side_that_could_mate() {
    let site = Site::new();
    let pgn = "[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"]\n*";
    let result =
        |side| site.edit(pgn, &[], &json!([{ "timeout": side }])).unwrap()["result"].clone();
    assert_eq!([result("white"), result("black")], ["1/2-1/2", "1-0"]);
}

#[test]
fn an_edit_that_would_spoil_the_game_is_refused() {
    let site = Site::new();
    for (path, edit, expected) in [
        (&[7][..], json!("promote"), "no move at that path"),
        (&[], json!("remove"), "this is the start"),
        (&[], json!({ "play": "e5" }), "e5"),
        (&[], json!({ "tag": ["variant", "Atomic"] }), "cannot be changed"),
        (&[], json!({ "tag": ["Result", "2-0"] }), "a result is 1-0"),
        (&[], json!({ "comment": "long ".repeat(220_000) }), "the limit is 1048576"),
    ] {
        let reason = site.edit(GAME, path, &json!([edit])).unwrap_err();
        assert!(reason.contains(expected), "{reason}");
    }
}
