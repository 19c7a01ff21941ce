#![doc = include_str!("../README.md")]

mod error;
mod explanation;
mod features;
mod file;
mod model;

pub use error::{LoadError, ModelError};
pub use explanation::{Contribution, Explanation};
pub use features::{Feature, features};
pub use model::{Calibration, Logistic};
