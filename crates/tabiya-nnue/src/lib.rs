#![doc = include_str!("../README.md")]

mod accumulator;
mod buckets;
mod bullet;
mod error;
mod evaluator;
mod explain;
mod features;
mod float;
mod format;
mod kernel;
mod layers;
mod limits;
mod network;
mod output;
mod prophet;
mod quantise;
mod refresh;
mod threats;

pub use buckets::Buckets;
pub use bullet::BulletShape;
pub use error::{LoadError, NetworkError};
pub use evaluator::Nnue;
pub use explain::{Explanation, PieceWorth};
pub use features::feature;
pub use float::{FloatNetwork, SCALE, WEIGHT_LIMIT};
pub use limits::{INPUTS, MAX_FILE_BYTES, MAX_WIDTH, WIDTH_STEP};
pub use network::Network;
pub use threats::{MAX_THREATS, THREAT_INPUTS, THREAT_NEURONS, THREAT_WEIGHT_LIMIT, threat_inputs};
