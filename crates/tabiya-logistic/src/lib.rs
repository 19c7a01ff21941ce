#![doc = include_str!("../README.md")]

mod explanation;
mod features;
mod file;
mod model;

pub use explanation::{Contribution, Explanation};
pub use features::{Feature, features};
pub use file::{LoadError, ModelError};
pub use model::{Calibration, Logistic};
