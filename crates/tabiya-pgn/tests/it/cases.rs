//! Whole files with the final positions that they must give.

use serde_json::Value;
use tabiya_pgn::Reader;

#[test]
fn every_case_gives_its_positions_tags_and_errors() {
    let cases = std::fs::read_to_string(crate::fixture("cases.jsonl")).unwrap();
    assert_eq!(cases.lines().count(), 24);
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let (id, expect) = (&case["id"], &case["expect"]);
        let (mut games, mut bad_games) = (Vec::new(), Vec::new());
        for game in Reader::new(case["input"].as_str().unwrap().as_bytes()) {
            match game {
                Ok(game) => games.push(game),
                Err(error) => bad_games.push(error.game),
            }
        }
        assert_eq!(bad_games, Vec::from_iter(expect["error_in_game"].as_u64()), "{id}");
        let fens: Value = games.iter().map(|game| game.line.end().to_string()).collect();
        assert_eq!(&fens, expect.get("final_fens").unwrap_or(&expect["later_final_fens"]), "{id}");
        for (name, value) in expect["tags"].as_object().into_iter().flatten() {
            assert_eq!(games[0].tags.get(name), value.as_str(), "{id}");
        }
        for game in games {
            assert_eq!(crate::game(&game.to_pgn().unwrap()), game, "{id}");
        }
    }
}
