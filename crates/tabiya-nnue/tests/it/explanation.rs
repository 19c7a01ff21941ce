//! An explanation agrees with evaluations.

use std::sync::Arc;

use tabiya_board::{Position, Square};
use tabiya_eval::Evaluator;
use tabiya_nnue::{Network, Nnue};

use crate::support::{on_every_kernel, position, random_float, random_network, with_threats};

#[test]
fn a_pieces_worth_is_what_its_owner_loses_without_it() {
    let whole = position("4k3/2r5/8/8/8/8/1N6/4K3 b - - 0 1");
    let network = Network::quantise(&with_threats(random_float(64, 1), 1)).unwrap();
    for mut nnue in on_every_kernel(network) {
        let score = nnue.evaluate_fresh(&whole).raw();
        let no_knight = nnue.evaluate_fresh(&position("4k3/2r5/8/8/8/8/8/4K3 b - - 0 1")).raw();
        let no_rook = nnue.evaluate_fresh(&position("4k3/8/8/8/8/8/1N6/4K3 b - - 0 1")).raw();

        let explanation = nnue.explain(&whole);
        assert_eq!(explanation.score.raw(), score);
        let worths: Vec<_> =
            explanation.pieces.iter().map(|worth| (worth.square, worth.centipawns)).collect();
        assert_eq!(worths, [(Square::B2, no_knight - score), (Square::C7, score - no_rook)]);
    }
}

#[test]
fn each_head_is_the_network_with_all_the_share() {
    let (network, start) = (random_network(64, 2), Position::start());
    let explanation = Nnue::new(Arc::new(network.clone())).explain(&start);
    let heads = [0.0, 1.0].map(|share| {
        Nnue::new(Arc::new(network.clone().with_result_share(share).unwrap())).evaluate(&start)
    });
    assert_eq!([explanation.score_head, explanation.result_head], heads);
    assert_ne!(heads[0], heads[1]);
}

#[test]
fn a_piece_that_shields_its_king_has_a_worth_too() {
    let nnue = Nnue::new(Arc::new(random_network(32, 3)));
    let explanation = nnue.explain(&position("4k3/4n3/8/8/8/8/4R3/4K3 w - - 0 1"));
    let knight = f64::from(explanation.pieces[1].centipawns) / 100.0;
    let text = explanation.to_string();
    assert!(
        text.contains(&format!("7  .        .        .        .        n {knight:.2}")),
        "{text}"
    );
}
