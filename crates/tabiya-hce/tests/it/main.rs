//! Tests of the evaluation through its public interface.

mod endings;
mod properties;
mod support;
mod terms;
mod tuner;
mod weights;
