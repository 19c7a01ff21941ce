//! Tests of the crate through its public interface.

mod data;
mod datagen;
mod generations;
mod hce;
mod human;
mod label;
mod logistic;
mod nnue;
mod shard;
mod support;
