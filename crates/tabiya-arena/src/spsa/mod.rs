//! Tuning an engine's options by simultaneous perturbation stochastic approximation (SPSA).

mod parameter;
mod tuner;

pub use parameter::{Parameter, ParameterError};
pub use tuner::Spsa;
