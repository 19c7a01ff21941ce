#![doc = include_str!("../README.md")]

pub mod data;
pub mod datagen;
mod file;
mod filter;
pub mod hce;
pub mod label;
pub mod logistic;
pub mod nnue;
pub mod openings;
mod player;
mod plot;
mod random;
mod run;
mod sample;
mod setting;
pub mod shard;

pub use file::replace_file;
pub use filter::SCORE_LIMIT;
pub use player::Player;
pub use run::{Progress, Run, RunError};
pub use setting::SettingError;
