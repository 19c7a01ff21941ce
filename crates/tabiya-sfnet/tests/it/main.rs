//! Tests on small networks of random weights, and on Stockfish's own where they are at hand.

mod evaluation;
mod files;
mod model;
mod real_networks;
mod support;
