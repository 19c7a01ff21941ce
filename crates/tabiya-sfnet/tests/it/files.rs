//! Files that load, and files that are refused.

use std::fs;

use tabiya_board::Position;
use tabiya_eval::Evaluator;
use tabiya_sfnet::{Network, NetworkError, Sfnet, is_stockfish_network};

use crate::support::{SAMPLES, on_every_kernel, outputs};

/// Where the first array begins, after a description of four bytes.
const BIASES: usize = 20;
/// Where its numbers begin, if it is compressed.
const FIRST_BIAS: usize = BIASES + 21;

fn refusal(file: &[u8]) -> String {
    Network::from_bytes(file).unwrap_err().to_string()
}

fn with(file: &[u8], offset: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    file[offset..offset + bytes.len()].copy_from_slice(bytes);
    file
}

#[test]
fn the_first_bytes_tell_the_format() {
    for sample in &*SAMPLES {
        assert!(is_stockfish_network(&sample.file[..4]));
        assert!(!is_stockfish_network(&sample.file[..3]));
    }
    let ours = include_bytes!("../../../../fixtures/network-v1.nnue");
    assert!(!is_stockfish_network(ours));
    assert_eq!(refusal(ours), "it is not a Stockfish network");
}

#[test]
fn compression_changes_nothing() {
    let (sample, start) = (&SAMPLES[0], Position::start());
    let plain = Network::from_bytes(&sample.model.file(false)).unwrap();
    assert_eq!(outputs(&mut Sfnet::new(plain.into()), &start), sample.model.outputs(&start));
}

#[test]
fn a_file_of_the_wrong_length_is_refused() {
    for sample in &*SAMPLES {
        let length = sample.file.len();
        for cut in (0..200).chain((200..length).step_by(length / 100)).chain([length - 1]) {
            let message = refusal(&sample.file[..cut]);
            assert!(
                message.contains(&format!("truncated: it ends after {cut} bytes")),
                "{message}"
            );
        }
    }
    assert!(refusal(&SAMPLES[1].file[..5000]).ends_with("within its threat weights"));
    let longer = [&SAMPLES[0].file[..], b"\r\n"].concat();
    assert_eq!(refusal(&longer), "the file has 2 extra byte(s) after the network");
}

#[test]
fn other_architectures_are_refused() {
    let file = &SAMPLES[0].file;
    let stockfish_12 = with(file, 0, &0x7AF3_2F16_u32.to_le_bytes());
    let wrong_version = with(file, 0, &SAMPLES[2].file[..4]);
    for file in [stockfish_12, wrong_version, with(file, 4, &[0]), with(file, 17, &[0x4E])] {
        assert!(refusal(&file).contains("unknown architecture"));
    }

    // A development network with Stockfish 18's header and fewer threats.
    let mut file = SAMPLES[1].file.clone();
    file.drain(1000..1000 + 128 * 100);
    assert!(refusal(&file).contains("piece weights"));
    assert!(refusal(&SAMPLES[1].model.file(false)).ends_with("no compressed array begins"));
}

#[test]
fn damage_is_named_with_its_place() {
    let file = &SAMPLES[0].file;
    let last_hash = file.len() - 4 - (16 * 132 + 32 * 36 + 36);
    // The second array's tag, count and first numbers follow the 128 biases of one byte each.
    let first_long =
        (FIRST_BIAS + 128 + 21..file.len()).find(|&offset| file[offset] >= 0x80).unwrap();
    let cases: [(usize, &[u8], &str); 7] = [
        (8, &[0xff; 4], "header, at byte 8, the description is longer"),
        (BIASES + 17, &[0xff; 4], "biases, at byte 37, the length does not fit"),
        (FIRST_BIAS, &[0xff; 6], "biases, at byte 45, a weight is out of range"),
        (FIRST_BIAS, &[0x80, 0x80, 0x02], "biases, at byte 43, a weight is out of range"),
        (FIRST_BIAS, &[0x80], "biases, at byte 169, the array ends before"),
        (first_long, &[0], "there are too many weights"),
        (last_hash, &[0], "the hash does not match"),
    ];
    for (offset, bytes, expected) in cases {
        let message = refusal(&with(file, offset, bytes));
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn extreme_dense_layers_score_alike_on_every_kernel() {
    let mut file = SAMPLES[0].file.clone();
    let last_stack = file.len() - (16 * 132 + 32 * 36 + 36);
    for byte in [0x7f, 0x80] {
        file[last_stack..].fill(byte);
        let mut evaluators = on_every_kernel(&Network::from_bytes(&file).unwrap().into());
        let start = Position::start();
        let results: Vec<_> = (evaluators.iter_mut())
            .map(|evaluator| (outputs(evaluator, &start), evaluator.evaluate(&start)))
            .collect();
        assert!(results.iter().all(|result| *result == results[0]), "{results:?}");
        assert!(!results[0].1.is_decisive());
    }
}

#[test]
fn a_file_named_after_its_checksum_must_have_it() {
    let (sample, folder) = (&SAMPLES[0], tempfile::tempdir().unwrap());
    let path = folder.path().join(format!("{}.nnue", sample.network.name()));
    fs::write(&path, &sample.file).unwrap();
    assert_eq!(Network::load(&path).unwrap().sha256(), sample.network.sha256());

    fs::write(&path, with(&sample.file, FIRST_BIAS, &[sample.file[FIRST_BIAS] ^ 1])).unwrap();
    let error = Network::load(&path).unwrap_err();
    assert!(matches!(error.cause, NetworkError::WrongChecksum(_)));
    assert!(error.to_string().contains(path.to_str().unwrap()));

    let renamed = folder.path().join("nn-edited.nnue");
    fs::rename(&path, &renamed).unwrap();
    assert_ne!(Network::load(renamed).unwrap().name(), sample.network.name());
    assert!(matches!(Network::load(folder.path()).unwrap_err().cause, NetworkError::Io(_)));
}
