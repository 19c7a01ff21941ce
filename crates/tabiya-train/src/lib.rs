#![doc = include_str!("../README.md")]

pub mod data;
pub mod datagen;
mod filter;
pub mod generations;
pub mod hce;
pub mod human;
mod interrupt;
pub mod label;
pub mod logistic;
pub mod nnue;
mod player;
mod plot;
mod random;
mod run;
mod sample;
mod scoring;
mod setting;
pub mod shard;
mod shuffle;
mod threads;

pub use filter::SCORE_LIMIT;
pub use interrupt::Interrupt;
pub use player::Player;
pub use run::{Progress, Run, RunError};
pub use setting::SettingError;
