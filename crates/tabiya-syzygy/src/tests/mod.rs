//! Tests on tables that the tests solve and write themselves.

mod damage;
mod folders;
mod format;
mod play;
mod solver;
mod writer;

use std::fs;
use std::sync::Arc;

use tabiya_board::Position;
use tempfile::TempDir;

use crate::Tablebases;

fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::Builder::new().prefix("end games ").tempdir().unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

fn tables_with(files: &[(&str, &[u8])]) -> (Arc<Tablebases>, TempDir) {
    let folder = folder_with(files);
    (Arc::new(Tablebases::open(folder.path())), folder)
}

fn problems(tables: &Tablebases) -> Vec<String> {
    tables.take_problems().iter().map(ToString::to_string).collect()
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    }
}
