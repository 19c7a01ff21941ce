//! `tabiya eval`.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

use crate::constant_network;

const NETWORK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/network-v1.nnue");
const WITHOUT_A_QUEEN: &str = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 1";

fn eval(fen: &str, options: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tabiya")).args(["eval", fen]).args(options).output().unwrap()
}

fn printed(options: &[&str]) -> String {
    let output = eval(WITHOUT_A_QUEEN, options);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn json(options: &[&str]) -> Value {
    serde_json::from_str(&printed(&[options, &["--json"]].concat())).unwrap()
}

#[test]
fn a_network_shows_its_heads_and_each_pieces_worth() {
    let report = json(&["--net", NETWORK]);
    // The fixture's scores in floating point, rounded.
    for (field, exact) in [("cp", -803), ("score_head", -825), ("result_head", -738)] {
        assert!((report[field].as_i64().unwrap() - exact).abs() <= 2, "{report}");
    }
    let pieces = report["pieces"].as_array().unwrap();
    let best = pieces.iter().max_by_key(|piece| piece["cp"].as_i64()).unwrap();
    assert_eq!((pieces.len(), &best["piece"], &best["square"]), (29, &"Q".into(), &"d1".into()));

    let text = printed(&["--eval", "nnue", "--net", NETWORK]);
    let pawns = report["cp"].as_f64().unwrap() / 100.0;
    assert!(text.contains(report["kernel"].as_str().unwrap()), "{text}");
    assert!(text.ends_with(&format!("{pawns:.2} for Black, the side to move\n")), "{text}");
}

#[test]
fn a_stockfish_network_shows_its_raw_outputs() {
    let folder = tempfile::tempdir().unwrap();
    let [large, small] = [25, 300].map(|score| constant_network::write(folder.path(), 128, score));
    let report = json(&["--net", &large]);
    assert_eq!([&report["cp"], &report["psqt"], &report["positional"]], [25, 0, 1200]);
    assert!(report["small"].is_null());

    let report = json(&["--net", &large, "--net-small", &small]);
    assert_eq!([&report["cp"], &report["positional"]], [300, 1200]);
    assert_eq!(report["small"]["positional"], 14_400);

    let unpaired = eval(WITHOUT_A_QUEEN, &["--net", NETWORK, "--net-small", &small]);
    assert_eq!(unpaired.status.code(), Some(2), "{unpaired:?}");
}

#[test]
fn the_hand_crafted_evaluation_shows_its_terms() {
    let report = json(&["--eval", "hce"]);
    assert!(report["cp"].as_i64().unwrap() < -600, "{report}");
    let material = &report["terms"][0];
    assert!(material["white"].as_i64() > material["black"].as_i64(), "{report}");
    assert!(printed(&["--eval", "hce"]).contains(material["name"].as_str().unwrap()));
}

#[test]
fn the_logistic_evaluation_shows_its_features() {
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/logistic-v1.json");
    let report = json(&["--model", model]);
    let queens = serde_json::json!({ "name": "queens", "value": -1.0, "cp": -960.0 });
    assert_eq!(report["features"][5], queens);
    assert!(report["cp"].as_i64() < Some(-960) && report["probability"].as_f64() < Some(0.01));
    assert!(printed(&["--eval", "logistic"]).contains("queens_by_phase"));
}

#[test]
fn bad_input_is_refused_with_the_cause() {
    let cut = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cut.nnue");
    std::fs::write(&cut, &std::fs::read(NETWORK).unwrap()[..1000]).unwrap();
    let cut = cut.to_str().unwrap();
    for (fen, options, status, cause) in [
        ("8/8/8 w", &[][..], 1, "bad FEN: piece placement"),
        (WITHOUT_A_QUEEN, &["--net", cut], 1, "cut.nnue: the file is truncated"),
        (WITHOUT_A_QUEEN, &["--weights", cut], 1, "cut.nnue"),
        (
            WITHOUT_A_QUEEN,
            &["--eval", "hce", "--net", NETWORK],
            2,
            "--net goes only with --eval nnue",
        ),
        (WITHOUT_A_QUEEN, &["--eval", "magic"], 2, "nnue, hce"),
    ] {
        let output = eval(fen, options);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(status), 0), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}
