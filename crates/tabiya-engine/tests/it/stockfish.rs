//! Stockfish's networks as `EvalFile` and `EvalFileSmall`.

use std::fs;

use crate::constant_network;
use crate::talk::{assert_mentions, best_moves, run, starting};

const QUEEN_AHEAD: &str = "position fen 4k3/8/8/8/8/8/8/3QK3 w - - 0 1";

fn scores(lines: &[String]) -> Vec<&str> {
    let scores = starting(lines, "Static evaluation:").into_iter();
    scores.map(|line| line.split(' ').find(|word| word.starts_with(['+', '-'])).unwrap()).collect()
}

#[test]
fn a_network_is_known_by_its_contents_and_outlasts_a_refused_one() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, cut] = [25, 50].map(|score| constant_network::write(folder.path(), 128, score));
    fs::File::options().write(true).open(&cut).unwrap().set_len(100_000).unwrap();
    let set = "setoption name EvalFile value";
    let lines = run(format!(
        "{QUEEN_AHEAD}\neval\n{set} {whole}\neval\n{set} {cut}\neval\n{set} <empty>\neval
        {set} {whole}\nsetoption name Threads value 2\ngo depth 3\n"
    ));
    let embedded = scores(&lines)[0];
    assert_eq!(scores(&lines), [embedded, "+0.25", "+0.25", embedded]);
    assert_mentions(&lines, "(raw 1200)");
    assert_mentions(&lines, "EvalFile is unchanged: cannot use the network");
    assert_mentions(&lines, "truncated: it ends after 100000 bytes, within its piece weights");
    assert_eq!(best_moves(&lines).len(), 1);
}

#[test]
fn the_small_network_may_be_set_first_and_scores_only_lopsided_positions() {
    let folder = tempfile::tempdir().unwrap();
    let [large, small] = [25, 300].map(|score| constant_network::write(folder.path(), 128, score));
    let set = "setoption name EvalFile";
    let lines = run(format!(
        "{set}Small value {small}\n{set} value {large}\neval\n{QUEEN_AHEAD}\neval
        {set}Small value missing\neval\n{set}Small value <empty>\neval"
    ));
    assert_mentions(&lines[..1], "EvalFileSmall takes effect when EvalFile is a Stockfish network");
    assert_mentions(&lines, "EvalFileSmall is unchanged");
    assert_eq!(scores(&lines), ["+0.25", "+3.00", "+3.00", "+0.25"]);
}

#[test]
fn a_large_network_is_refused_as_the_small_one() {
    let folder = tempfile::tempdir().unwrap();
    let large = constant_network::write(folder.path(), 640, 0);
    let lines = run(format!("setoption name EvalFileSmall value {large}"));
    assert_mentions(&lines, "as the small network: it is a large one, 640 wide");
}
