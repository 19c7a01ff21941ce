//! The built command, as a user runs it.

mod analyse;
mod board;
mod book;
#[path = "../../../tabiya-engine/tests/it/constant_network.rs"]
mod constant_network;
mod eval;
mod experience;
mod explore;
mod help;
#[cfg(unix)]
mod matches;
mod pgn;
mod play;
mod train;
