#![doc = include_str!("../README.md")]

mod accumulators;
mod architecture;
mod error;
mod evaluator;
mod explanation;
mod features;
mod file;
mod kernel;
mod layers;
mod memory;
mod network;
mod refresh;
mod scale;
mod transformer;

pub use architecture::{Family, is_stockfish_network};
pub use error::{LoadError, NetworkError};
pub use evaluator::Sfnet;
pub use explanation::Explanation;
pub use network::Network;
pub use scale::Outputs;
