//! Our file format, and what the loader refuses.

use std::fs::File;
use std::sync::Arc;

use proptest::prelude::*;
use tabiya_eval::Evaluator;
use tabiya_nnue::{MAX_FILE_BYTES, Network, NetworkError, Nnue};

use crate::support::{cases, position, random_network};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/network-v1.nnue");

fn fixture() -> Vec<u8> {
    std::fs::read(FIXTURE).unwrap()
}

/// The error for the fixture with `bytes` at `offset` and both checksums made right again.
fn refusal_with(offset: usize, bytes: &[u8]) -> String {
    let mut file = fixture();
    file[offset..][..bytes.len()].copy_from_slice(bytes);
    let body = crc32fast::hash(&file[32..]);
    file[24..28].copy_from_slice(&body.to_le_bytes());
    let header = crc32fast::hash(&file[..28]);
    file[28..32].copy_from_slice(&header.to_le_bytes());
    Network::from_bytes(&file).unwrap_err().to_string()
}

/// The fixture and these floating-point scores were made from the documentation, without this crate.
#[test]
fn version_1_opens_and_is_written_back_unchanged() {
    let network = Network::load(FIXTURE).unwrap();
    assert_eq!(network.to_bytes(), fixture());
    assert_eq!(
        network.to_string(),
        "2 x (768 -> 32) -> 2, result share 0.25, scale 400, checksum e4c5d6c9"
    );
    let mut nnue = Nnue::new(Arc::new(network));
    for (fen, exact) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 7.9),
        ("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 1", -803.0),
        ("8/8/1k6/8/8/8/4P3/4K2R w - - 0 1", 523.6),
    ] {
        let score = f64::from(nnue.evaluate_fresh(&position(fen)).raw());
        assert!((score - exact).abs() < 2.0, "{fen}: {score}");
    }
}

#[test]
fn the_checksum_covers_weights_and_calibration() {
    let checksum = random_network(32, 1).checksum();
    assert_ne!(random_network(32, 2).checksum(), checksum);
    assert_ne!(random_network(32, 1).with_scale(300.0).unwrap().checksum(), checksum);
    assert_ne!(random_network(32, 1).with_result_share(0.0).unwrap().checksum(), checksum);
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn files_round_trip(blocks in 1..5_usize, scale in 1.0..1000.0_f32, seed: u64) {
        let network = random_network(32 * blocks, seed).with_scale(scale).unwrap();
        prop_assert_eq!(Network::from_bytes(&network.to_bytes()), Ok(network));
    }

    #[test]
    fn a_truncated_file_is_refused(found in prop_oneof![1..40_usize, 40..49_512_usize]) {
        let needed = if found < 32 { 32 } else { 49_512 };
        let refusal = Network::from_bytes(&fixture()[..found]);
        prop_assert_eq!(refusal, Err(NetworkError::Truncated { found, needed }));
    }

    #[test]
    fn a_changed_weight_is_refused(offset in 32..49_512_usize, bits in 1..=255_u8) {
        let mut file = fixture();
        file[offset] ^= bits;
        prop_assert_eq!(Network::from_bytes(&file), Err(NetworkError::Corrupt("weights")));
    }
}

#[test]
fn any_changed_bit_of_the_header_is_refused() {
    for bit in 0..32 * 8 {
        let mut file = fixture();
        file[bit / 8] ^= 1 << (bit % 8);
        let refusal = Network::from_bytes(&file).unwrap_err();
        assert!(bit < 10 * 8 || refusal == NetworkError::Corrupt("header"), "{bit}: {refusal}");
    }
}

#[test]
fn well_formed_files_out_of_range_are_refused() {
    let heads = 32 + 769 * 32 * 2;
    for (offset, bytes, cause) in [
        (8, &4_u16.to_le_bytes()[..], "format version 4 is newer"),
        (10, &8_u16.to_le_bytes(), "8 output buckets"),
        (12, &u32::MAX.to_le_bytes(), "the width 4294967295 is not"),
        (16, &f32::NAN.to_le_bytes(), "the result share is NaN"),
        (20, &f32::INFINITY.to_le_bytes(), "the scale is inf"),
        (32, &i16::MAX.to_le_bytes(), "neuron 0 can add up to"),
        (heads + 2, &i16::MIN.to_le_bytes(), "score head weight 1 is -2,"),
        (heads + 4 * 32 * 2 + 4, &i32::MIN.to_le_bytes(), "output bias 1 is -131072,"),
    ] {
        let refusal = refusal_with(offset, bytes);
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn other_files_are_refused_by_name() {
    for (bytes, cause) in [
        (&b""[..], "empty"),
        (b"\n \n", "empty"),
        (b"\x20\x2f\xf3\x7a\x01\x02", "a Stockfish network"),
        (b"\x1f\x8b\x08", "a gzip archive"),
        (b"PK\x03\x04", "a zip archive"),
        (b"TABCHKPT\x01\0\0\0", "a training checkpoint, not a network; use the network.nnue"),
        (b"TABSHARD\x01\0\0\0", "a shard of training data"),
        (b"weights\n1\n", "line 1: \"weights"),
        (b"version https://git-lfs", "a Git LFS pointer"),
        (b"\x7fELF\x02\x01", "an unknown binary file"),
        (b"[Event \"?\"]\n", "a PGN file"),
        (&[fixture(), vec![0; 3]].concat(), "3 extra byte(s)"),
    ] {
        let refusal = Network::from_bytes(bytes).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn load_names_the_file_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let huge = folder.path().join("huge.nnue");
    File::create(&huge).unwrap().set_len(MAX_FILE_BYTES as u64 + 1).unwrap();
    for (path, cause) in [
        (huge, "the limit of 64 MiB"),
        (folder.path().join("absent.nnue"), "cannot read"),
        (folder.path().to_owned(), "a folder, not a file"),
    ] {
        let refusal = Network::load(&path).unwrap_err().to_string();
        assert!(refusal.contains(cause) && refusal.contains(path.to_str().unwrap()), "{refusal}");
    }
}
