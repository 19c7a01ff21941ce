use std::collections::BTreeSet;

use serde_json::{Value, json};
use tabiya_skill::Level;

use crate::{Site, game};

const BACK_RANK: &str = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 30";

fn reply(site: &Site, game: &Value, level: u32, seed: u64) -> Value {
    let request = json!({ "game": game, "level": level, "seed": seed, "style": "Auto" });
    site.ask("reply", &request).unwrap()
}

#[test]
fn a_level_plays_like_a_person_unless_an_engines_style_is_chosen() {
    let site = Site::new();
    for style in [Value::Null, json!("Human")] {
        let answer =
            site.ask("reply", &json!({ "game": {}, "level": 1, "seed": 0, "style": style }));
        assert_eq!(answer.unwrap()["source"], json!({ "kind": "human", "level": 1 }));
    }
}

#[test]
fn a_weak_engine_level_opens_from_the_book_and_then_varies_with_the_seed() {
    let site = Site::new();
    assert_eq!(reply(&site, &game("", ""), 1, 0)["source"], json!({ "kind": "book", "level": 1 }));

    let later = game("", "e2e4 e7e5 g1f3 b8c6");
    let replies: Vec<_> = (0..30).map(|seed| reply(&site, &later, 1, seed)).collect();
    let kinds: BTreeSet<_> =
        replies.iter().filter_map(|it| it["source"]["kind"].as_str()).collect();
    assert!(kinds.contains("sampled") && kinds.contains("slip") && !kinds.contains("book"));
    assert_eq!(reply(&site, &later, 1, 7), replies[7]);
}

#[test]
fn every_engine_level_and_the_hint_see_a_mate_in_one() {
    let site = Site::new();
    let levels = site.ask("setup", &Value::Null).unwrap()["levels"].as_array().unwrap().len();
    assert_eq!(levels, Level::all().len());
    for level in Level::all() {
        assert_eq!(reply(&site, &game(BACK_RANK, ""), level.number(), 0)["ply"]["san"], "Ra8#");
    }
    assert_eq!(site.about("hint", &game(BACK_RANK, "")).unwrap()["san"], "Ra8#");
    assert!(site.ask("reply", &json!({ "game": {}, "level": 0, "seed": 0 })).is_err());
}

#[test]
fn an_evaluation_is_from_whites_view_whoever_moves() {
    let site = Site::new();
    for turn in ["w", "b"] {
        let fen = format!("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR {turn} KQkq - 0 1");
        let evaluation = site.about("evaluate", &game(&fen, "")).unwrap();
        assert!(evaluation["score"]["cp"].as_i64().unwrap() < -300);
        assert_eq!(evaluation["personality"]["white"]["name"], "Petrosian");
        assert_eq!(evaluation["personality"]["black"], json!({ "name": "Tal", "plan": "attack" }));
        assert_eq!(evaluation["features"][0]["name"], "Queens");
        assert!(evaluation["features"][0]["cp"].as_i64().unwrap() < -300);
    }
    let mated = site.about("evaluate", &game(BACK_RANK, "a1a8")).unwrap();
    assert!(mated["score"]["mate"] == 0 && mated["score"]["cp"].as_i64().unwrap() > 0);
}

/// Asks the coach about game 1, with these fields added.
fn coach(site: &Site, earlier: &Value, fields: Value) -> Result<Value, String> {
    let mut request =
        json!({ "level": 5, "automatic": false, "bandit": earlier["bandit"], "id": 1 });
    let Value::Object(fields) = fields else { panic!("no object") };
    request.as_object_mut().unwrap().extend(fields);
    site.ask("coach", &request)
}

#[test]
fn the_coach_sees_a_queen_change_hands_whoever_gave_it() {
    let site = Site::new();
    let player_takes_the_queen = game("", "e2e4 e7e5 g1f3 d8g5 f3g5");
    let player_hangs_the_queen = game("", "e2e4 e7e5 d1h5 b8c6 h5f7");
    for (game, sign) in [(player_takes_the_queen, 1.0), (player_hangs_the_queen, -1.0)] {
        let show = |level: u32, helped| {
            let exchange = json!({ "game": game, "level": level, "helped": helped });
            let seen = coach(&site, &Value::Null, json!({ "exchange": exchange })).unwrap();
            assert!(seen["verdict"] == "one-sided" && seen["learned"] == true);
            assert!(seen["bandit"]["game"]["standing"].as_f64().unwrap() * sign > 400.0);
            json!([seen["arms"][1]["pulls"], seen["bandit"]["estimate"]["moves"]])
        };
        assert_eq!(show(5, false), json!([1, 1.0]));
        assert_eq!(show(9, false), json!([0, 1.0]), "another level's exchange teaches no arm");
        assert_eq!(show(5, true), json!([0, 0.0]), "a helped move teaches nothing");
    }
}

#[test]
fn the_coach_takes_the_result_of_the_game_that_it_follows_once() {
    let site = Site::new();
    let exchange = json!({ "game": game("", "e2e4 e7e5 g1f3"), "level": 5 });
    let playing = coach(&site, &Value::Null, json!({ "exchange": exchange })).unwrap();
    assert!(playing["verdict"].is_null() && playing["rating"].is_null());
    assert_ne!(playing["opponent"], 5, "an untried arm comes next");

    let other = coach(&site, &playing, json!({ "id": 2, "points": 0 })).unwrap();
    assert!(other["bandit"] == playing["bandit"] && other["verdict"].is_null());
    let over = coach(&site, &playing, json!({ "points": 0 })).unwrap();
    assert!(over["learned"] == true && over["verdict"] == "one-sided");
    assert_eq!(coach(&site, &over, json!({ "points": 0 })).unwrap()["learned"], false);

    for (fields, cause) in [
        (json!({ "points": 2 }), "not from 0 to 1"),
        (json!({ "exchange": { "game": {} } }), "too few moves"),
        (json!({ "exchange": { "game": game("", "e2e4"), "level": 5 } }), "too few moves"),
    ] {
        assert!(coach(&site, &Value::Null, fields).unwrap_err().contains(cause));
    }
}

#[test]
fn a_lone_king_meets_the_chosen_level_and_not_the_one_on_trial() {
    let site = Site::new();
    for (fen, level) in [("8/8/8/4k3/8/8/8/R3K3 w - - 0 30", 3), (BACK_RANK, 2)] {
        let request = json!({ "game": game(fen, ""), "level": 2, "chosen": 3, "seed": 0 });
        assert_eq!(site.ask("reply", &request).unwrap()["source"]["level"], level);
    }
}

#[test]
fn full_strength_is_not_diluted_unless_the_level_is_automatic() {
    let site = Site::new();
    let exchange = json!({ "game": game("", "e2e4 e7e5 g1f3 b8c6"), "level": 16 });
    for (automatic, opponent) in [(false, 16), (true, 15)] {
        let request = json!({ "level": 16, "automatic": automatic, "exchange": exchange });
        assert_eq!(site.ask("coach", &request).unwrap()["opponent"], opponent);
    }
}

#[test]
fn a_draw_is_taken_when_worse_or_when_level_late_in_the_game() {
    let site = Site::new();
    for (fen, to, accepted) in [
        ("", "black", false),
        (BACK_RANK, "black", true),
        (BACK_RANK, "white", false),
        ("6k1/6p1/8/8/8/8/6P1/6K1 w - - 0 50", "black", true),
    ] {
        let answer = site.ask("draw", &json!({ "game": game(fen, ""), "to": to })).unwrap();
        assert_eq!(answer["accepted"], accepted, "{fen} {to}");
    }
}

#[test]
fn every_listed_style_plays_and_an_empty_clock_still_gets_a_move() {
    let site = Site::new();
    let ask = |style: &Value| {
        let request =
            json!({ "game": {}, "level": Level::FULL, "seed": 0, "style": style, "clock": [0, 0] });
        site.ask("reply", &request)
    };
    for style in site.ask("setup", &Value::Null).unwrap()["styles"].as_array().unwrap() {
        assert_eq!(ask(&style["name"]).unwrap()["ply"]["color"], "white");
    }
    assert!(ask(&json!("Nobody")).unwrap_err().contains("no style"));
}
