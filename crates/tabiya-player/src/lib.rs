#![doc = include_str!("../README.md")]

mod config;
mod corrected;
mod evaluation;
mod evaluator;
mod guides;
mod handicap;
mod json;
#[cfg(feature = "files")]
mod learning;
#[cfg(feature = "files")]
mod loading;
mod player;
mod searcher;

pub use config::PlayerConfig;
pub use evaluation::{AnyNetwork, EvalKind, Evaluation};
pub use evaluator::{AnyEvaluator, Blended};
pub use handicap::{Handicap, Turn};
#[cfg(feature = "files")]
pub use learning::Learning;
#[cfg(feature = "files")]
pub use loading::{EvalSpec, LoadError};
pub use player::{Played, Player, Source};
pub use searcher::AnySearcher;
