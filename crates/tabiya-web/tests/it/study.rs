use serde_json::json;

use crate::{Site, game, movetext};

#[test]
fn a_review_finds_the_blunder_and_keeps_the_users_notes() {
    let pgn = "1. f3 $5 {Mine [%eval 9.99]} (1. a3) e5 2. g4 Qh4# 0-1";
    let review = Site::new().ask("review", &json!({ "pgn": pgn })).unwrap();
    let blunder = review["mistakes"].as_array().unwrap().last().unwrap();
    assert_eq!((&blunder["ply"], &blunder["grade"]), (&json!(3), &json!("blunder")));
    assert_eq!(blunder["better"]["color"], "white");
    assert_eq!(review["summary"]["black"]["blunders"], 0);
    assert!(review["positions"][4]["points"].as_f64().unwrap() < 0.03);
    let accuracy = |side: &str| review["summary"][side]["accuracy"].as_f64().unwrap();
    assert!(accuracy("white") < accuracy("black"));
    let text = movetext(&review);
    for part in ["f3 $5", "Mine", "[%eval 9.99]", "(1. a3)", "g4 $4"] {
        assert!(text.contains(part), "{part} in {text}");
    }
}

#[test]
fn any_good_move_passes_a_second_try() {
    let site = Site::new();
    let grade = |moves| site.about("judge", &game("", moves)).unwrap()["grade"].clone();
    assert!(grade("e2e4").is_null() && grade("d2d4").is_null());
    assert_eq!(grade("f2f3 e7e5 g2g4"), "blunder");
}

#[test]
fn analysis_gives_lines_from_whites_view() {
    let site = Site::new();
    let analyse = |moves| {
        site.ask("analyse", &json!({ "game": game("", moves), "lines": 3, "milliseconds": 30 }))
            .unwrap()
    };
    let found = analyse("f2f3 e7e5 g2g4");
    assert_eq!(found["lines"].as_array().unwrap().len(), 3);
    assert_eq!(found["lines"][0]["plies"][0]["san"], "Qh4#");
    assert_eq!(found["lines"][0]["score"]["mate"], -1);
    assert_eq!(analyse("f2f3 e7e5 g2g4 d8h4")["lines"], json!([]));
}
