//! The network that ships.

use tabiya_eval::Evaluator;
use tabiya_nnue::Nnue;

use crate::support::position;

#[test]
fn the_embedded_network_knows_what_the_pieces_are_worth() {
    let mut nnue = Nnue::default();
    let scores =
        ["rnbqkbnr/pppppppp", "rnbqkbnr/ppppp1pp", "r1bqkbnr/pppppppp", "rnb1kbnr/pppppppp"]
            .map(|black| position(&format!("{black}/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1")))
            .map(|position| nnue.evaluate_fresh(&position).raw());
    assert!(scores.is_sorted() && scores[0].abs() < 80 && scores[3] > 600, "{scores:?}");
}
