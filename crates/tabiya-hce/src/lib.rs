#![doc = include_str!("../README.md")]

mod coefficients;
mod evaluation;
mod evaluator;
mod explanation;
mod packed;
mod pawn_cache;
mod sink;
mod terms;
#[cfg(feature = "tune")]
pub mod tune;
mod weights;

pub use coefficients::Coefficients;
pub use evaluator::Hce;
pub use explanation::{Explanation, GroupScore};
pub use terms::Group;
pub use weights::{LoadError, ParseError, ParseFault, Weight, Weights};
