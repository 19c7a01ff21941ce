//! Threat inputs, and version 3 of the file format.

use rand::seq::IndexedRandom;
use tabiya_board::{Color, Piece, Position, Square};
use tabiya_eval::Evaluator;
use tabiya_nnue::{
    FloatNetwork, MAX_THREATS, Network, NetworkError, THREAT_INPUTS, THREAT_NEURONS,
    THREAT_WEIGHT_LIMIT, WEIGHT_LIMIT, threat_inputs,
};

use crate::support::{on_every_kernel, position, random, random_game};

const FIXTURE: &[u8] = include_bytes!("../../../../fixtures/network-v3.nnue");

fn men(position: &Position) -> impl Iterator<Item = (Piece, Square)> + use<> {
    position.piece_map().map(|(square, piece)| (piece, square))
}

/// The numbers of the facts that hold for `side`, in order.
fn facts(men: impl IntoIterator<Item = (Piece, Square)>, side: Color) -> Vec<usize> {
    let mut facts = Vec::new();
    threat_inputs(men, |inputs| {
        let input = inputs[side.index()];
        facts.extend(input.is_multiple_of(2).then_some(input / 2));
    });
    facts.sort_unstable();
    facts
}

/// The fixture and these floating-point scores were made from the documentation, without this crate.
#[test]
fn version_3_opens_and_is_written_back_unchanged() {
    let network = Network::from_bytes(FIXTURE).unwrap();
    assert!(network.to_bytes() == FIXTURE);
    assert_eq!(
        network.to_string(),
        "2 x (768 + threats -> 32) -> 2, result share 0.25, scale 200, checksum 11779a2e"
    );
    for mut nnue in on_every_kernel(network) {
        for (fen, exact) in [
            ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", -282.0),
            ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", -71.3),
            ("r2q1rk1/1b3ppp/p4n2/1pbN2B1/8/3B3Q/PP3PPP/3R1RK1 b - - 0 1", -190.9),
            ("8/1P4k1/8/8/1r3p2/6K1/P7/1R6 w - - 0 1", -171.9),
        ] {
            let score = f64::from(nnue.evaluate_fresh(&position(fen)).raw());
            assert!((score - exact).abs() < 2.0, "{fen}: {score}");
        }
    }
    let (found, needed) = (FIXTURE.len() - 2, FIXTURE.len());
    let cut = Network::from_bytes(&FIXTURE[..found]);
    assert_eq!(cut, Err(NetworkError::Truncated { found, needed }));
}

#[test]
fn each_kind_of_fact_has_its_documented_number() {
    for (what, fen, fact) in [
        ("a knight with one move", "4k3/8/8/8/8/1P6/8/N3K3 w - - 0 1", 1),
        ("a loose rook that a bishop attacks", "4k3/8/8/8/3b4/8/8/R3K3 w - - 0 1", 32 + 16 * 5),
        ("a mate on the back rank", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", 157 + 4 * 16 + 2),
        ("a queen and two weak squares", "7k/8/5Q2/8/8/8/8/4K1R1 b - - 0 1", 285 + 2 * 2 + 1),
        ("a rook that pins a knight", "4k3/4n3/8/8/8/8/4R3/4K3 w - - 0 1", 293 + 3 * 6 + 1),
        ("a bishop behind a knight", "q3k3/8/8/3N4/8/8/6B1/4K3 w - - 0 1", 329 + 1),
        ("a fork of king and queen", "q3k3/8/8/3N4/8/8/8/4K3 w - - 0 1", 353 + 4 + 1),
        ("a pawn that runs through", "7k/8/P7/8/8/8/8/4K3 b - - 0 1", 377 + 19 * 3 + 2),
        ("two pawns and a piece", "4k3/8/8/8/8/8/PP6/R3K3 w - - 0 1", 449 + 2 * 6 + 1),
    ] {
        let found = facts(men(&position(fen)), Color::White);
        assert!(found.contains(&fact), "{what}: {fact} is not in {found:?}");
    }
}

#[test]
fn facts_are_the_same_on_either_wing() {
    for position in (0..20).flat_map(random_game) {
        let mirrored = men(&position).map(|(piece, square)| (piece, square.flip_file()));
        assert_eq!(facts(mirrored, Color::White), facts(men(&position), Color::White));
    }
}

#[test]
fn any_men_anywhere_give_inputs_within_the_limits() {
    let random = &mut random(1);
    for count in (0..=32).cycle().take(3_000) {
        let squares: Vec<_> = Square::ALL.choose_multiple(random, count).copied().collect();
        let men = squares.into_iter().map(|square| (*Piece::ALL.choose(random).unwrap(), square));
        let mut inputs = Vec::new();
        threat_inputs(men, |pair| inputs.extend(pair));
        assert!(inputs.len() <= 2 * MAX_THREATS);
        assert!(inputs.iter().all(|&input| input < THREAT_INPUTS));
    }
}

#[test]
fn threat_weights_fit_an_accumulator_up_to_their_limit() {
    let quantise = |sign: f32, threat_weight: f32| {
        let mut float = FloatNetwork::zeroed(64);
        float.input_weights.fill(sign * WEIGHT_LIMIT);
        float.input_biases.fill(sign * WEIGHT_LIMIT);
        float.threat_weights = Some(vec![sign * threat_weight; THREAT_INPUTS * THREAT_NEURONS]);
        Network::quantise(&float)
    };
    for sign in [1.0, -1.0] {
        assert!(quantise(sign, THREAT_WEIGHT_LIMIT).is_ok());
        assert!(matches!(quantise(sign, 0.7), Err(NetworkError::Overflow { neuron: 32, .. })));
    }
}
