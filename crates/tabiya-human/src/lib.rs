#![doc = include_str!("../README.md")]

mod candidates;
mod features;
mod file;
mod learner;
mod model;
mod network;
mod row;
mod search;

pub use candidates::Candidates;
pub use file::{LoadError, ModelError};
pub use learner::{Example, Fit, Learner};
pub use model::Model;
pub use network::RATINGS;
pub use search::Scores;
