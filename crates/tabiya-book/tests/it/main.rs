//! Tests of the book crate through its public interface.

mod building;
mod knn;
mod playing;
mod reading;

use tabiya_board::{CastlingMode, Game, Position};
use tabiya_book::Book;

fn game(sans: &str) -> Game {
    let mut game = Game::default();
    for san in sans.split_whitespace() {
        game.play_san(san).unwrap();
    }
    game
}

/// A position's book moves, such as `e2e4 3, d2d4 1`.
fn listing(book: &Book, position: &Position, mode: CastlingMode) -> String {
    let moves = book.moves(position).into_iter();
    let texts = moves.map(|entry| format!("{} {}", position.uci(entry.mv, mode), entry.weight));
    texts.collect::<Vec<_>>().join(", ")
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(3),
        failure_persistence: None,
        ..Default::default()
    }
}
