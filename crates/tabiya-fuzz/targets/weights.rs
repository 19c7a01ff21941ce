//! Hand-crafted weights and logistic models that are read evaluate without overflow.
#![no_main]

use tabiya_board::Position;
use tabiya_eval::Evaluator;
use tabiya_hce::{Hce, Weights};
use tabiya_logistic::Logistic;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let lopsided: Position = "6rk/6pp/8/8/8/QQQQQQQ1/QQRRBBNN/K7 w - - 0 1".parse().unwrap();
    if let Ok(weights) = text.parse::<Weights>() {
        Hce::new(weights).evaluate_fresh(&lopsided);
    }
    if let Ok(mut model) = text.parse::<Logistic>() {
        model.evaluate_fresh(&lopsided);
    }
});
