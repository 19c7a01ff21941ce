//! A network that is read evaluates without overflow, and is written so that it reads back.
#![no_main]

use std::sync::Arc;

use tabiya_board::Position;
use tabiya_eval::Evaluator;
use tabiya_fuzz::seal;
use tabiya_nnue::{Network, Nnue};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let mut sealed = file.to_vec();
    seal(&mut sealed, 32..file.len(), 24);
    seal(&mut sealed, 0..28, 28);
    if let Ok(network) = Network::from_bytes(file).or_else(|_| Network::from_bytes(&sealed)) {
        assert_eq!(Network::from_bytes(&network.to_bytes()).unwrap(), network);
        Nnue::new(Arc::new(network)).evaluate_fresh(&Position::start());
    }
});
