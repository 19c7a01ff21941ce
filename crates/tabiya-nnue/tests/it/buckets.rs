//! King buckets and output buckets, and version 2 of the file format.

use std::sync::Arc;

use tabiya_eval::Evaluator;
use tabiya_nnue::{Buckets, FloatNetwork, Network, NetworkError, Nnue};

use crate::support::{bucketed_float, buckets, on_every_kernel, position, random_game};

const FIXTURE: &[u8] = include_bytes!("../../../../fixtures/network-v2.nnue");

/// The fixture and these floating-point scores were made from the documentation, without this crate.
#[test]
fn version_2_opens_and_is_written_back_unchanged() {
    let network = Network::from_bytes(FIXTURE).unwrap();
    assert!(network.to_bytes() == FIXTURE);
    assert_eq!(
        network.to_string(),
        "2 x (768 x 2 -> 32) -> 2 x 4, result share 0.25, scale 200, checksum 6c8eb805"
    );
    for mut nnue in on_every_kernel(network) {
        for (fen, exact) in [
            ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 52.2),
            ("r5k1/pp3ppp/2n5/8/8/1KN5/PP3PPP/R7 b - - 0 1", 55.9),
            ("8/pp3p2/5k2/8/8/8/PP3PP1/1K5R w - - 0 1", 13.7),
            ("8/8/1k6/8/8/8/4P3/4K2R b - - 0 1", -25.1),
        ] {
            let score = f64::from(nnue.evaluate_fresh(&position(fen)).raw());
            assert!((score - exact).abs() < 2.0, "{fen}: {score}");
        }
    }
}

#[test]
fn damage_to_the_king_layout_is_refused() {
    for offset in 32..96 {
        let mut file = FIXTURE.to_vec();
        file[offset] ^= 1 << (offset % 8);
        assert_eq!(Network::from_bytes(&file), Err(NetworkError::Corrupt("weights")));
        let cut = Network::from_bytes(&FIXTURE[..offset]);
        assert_eq!(cut, Err(NetworkError::Truncated { found: offset, needed: 96 }));
    }
}

#[test]
fn every_kind_of_layout_round_trips() {
    let by_file: Vec<u8> = (0..64).map(|square| square % 8 / 3).collect();
    let by_file = Buckets::NONE.with_king_layout(&by_file).unwrap();
    for buckets in [buckets(1, 32), buckets(8, 1), Buckets::UNMIRRORED, by_file] {
        let network = Network::quantise(&bucketed_float(32, buckets, 1)).unwrap();
        assert_eq!(Network::from_bytes(&network.to_bytes()), Ok(network));
    }
}

#[test]
fn finer_buckets_change_no_score() {
    let embedded = Network::embedded().to_float().unwrap();
    for coarse in [embedded, bucketed_float(32, buckets(2, 2), 1)] {
        let fine = coarse.clone().with_buckets(buckets(8, 8)).unwrap();
        let [mut coarse, mut fine] =
            [coarse, fine].map(|float| Nnue::new(Arc::new(Network::quantise(&float).unwrap())));
        for position in (0..4).flat_map(random_game) {
            assert_eq!(fine.evaluate_fresh(&position), coarse.evaluate_fresh(&position));
        }
    }
}

#[test]
fn buckets_that_would_change_scores_or_overfill_a_file_are_refused() {
    let float = bucketed_float(32, buckets(4, 2), 1);
    for other in [buckets(2, 2), buckets(4, 1), buckets(4, 3), Buckets::UNMIRRORED] {
        assert_eq!(float.clone().with_buckets(other), Err(NetworkError::CoarserBuckets));
    }
    let each_square = Buckets::NONE.with_king_layout(&(0..32).collect::<Vec<_>>()).unwrap();
    let refusal = FloatNetwork::zeroed(2048).with_buckets(each_square).unwrap_err();
    assert_eq!(refusal, NetworkError::TooManyWeights { width: 2048, king_buckets: 32 });

    assert_eq!(Buckets::NONE.with_kings(3), Err(NetworkError::KingBuckets(3)));
    assert_eq!(Buckets::NONE.with_outputs(0), Err(NetworkError::OutputBuckets(0)));
    for (layout, highest) in [(&[0; 33][..], 0), (&[32; 32], 32)] {
        let refusal = NetworkError::KingLayout { squares: layout.len(), highest };
        assert_eq!(Buckets::NONE.with_king_layout(layout), Err(refusal));
    }
}
