//! The board crate, tested through its public interface.

mod exchange;
mod fen;
mod game;
mod geometry;
mod keys;
mod notation;
mod perft;
mod properties;
mod public_data;
#[cfg(feature = "serde")]
mod serde;
mod tactics;

use tabiya_board::{CastlingMode, Position};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

#[track_caller]
fn position(fen: &str) -> Position {
    Position::from_fen(fen, CastlingMode::Chess960).unwrap()
}
