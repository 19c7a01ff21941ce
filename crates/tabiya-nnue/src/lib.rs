#![doc = include_str!("../README.md")]

mod accumulator;
mod error;
mod evaluator;
mod explain;
mod features;
mod float;
mod format;
mod kernel;
mod network;
mod output;
mod prophet;
mod refresh;

pub use error::{LoadError, NetworkError};
pub use evaluator::Nnue;
pub use explain::{Explanation, PieceWorth};
pub use features::{INPUTS, feature};
pub use float::{FloatNetwork, SCALE, WEIGHT_LIMIT};
pub use network::{MAX_FILE_BYTES, MAX_WIDTH, Network, WIDTH_STEP};
