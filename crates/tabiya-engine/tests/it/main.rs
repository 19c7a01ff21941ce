//! Engines run in this process, and talked to through pipes.

mod constant_network;
mod extension;
mod lifetime;
mod options;
mod stockfish;
mod talk;
mod tools;
mod uci;
mod uci_results;
mod xboard;
