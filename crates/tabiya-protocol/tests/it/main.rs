//! The crate as its users see it.

#[cfg(unix)]
mod client;
mod lines;
mod uci;
mod xboard;

use std::fmt::{Debug, Display};
use std::str::FromStr;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 2000,
        ..ProptestConfig::default()
    }
}

/// Checks that each line is read, and written back unchanged.
fn assert_round_trips<T: FromStr<Err: Debug> + Display>(lines: &str) {
    for line in lines.lines().map(str::trim) {
        assert_eq!(line.parse::<T>().expect(line).to_string(), line);
    }
}

/// Lines of a protocol's own words and awkward values, in any order.
fn word_salad(first: &'static str, others: &'static str) -> impl Strategy<Value = String> {
    let any_of = |words: &'static str| {
        prop::sample::select(words.split(' ').collect::<Vec<_>>()).prop_map(String::from)
    };
    let word =
        prop_oneof![4 => any_of(others), 3 => "-?[0-9]{1,4}", 1 => "-?[0-9]{18,22}", 1 => ".{0,3}"];
    (any_of(first), prop::collection::vec(word, 0..7))
        .prop_map(|(first, rest)| format!("{first} {}", rest.join(" ")))
}

/// Checks that whatever is read is written as one line that can be read again.
fn assert_writes_readably<T: FromStr<Err: Debug> + Display>(line: &str) {
    if let Ok(message) = line.parse::<T>() {
        let written = message.to_string();
        assert!(!written.contains(['\n', '\r']));
        written.parse::<T>().map(drop).expect(&written);
    }
}
