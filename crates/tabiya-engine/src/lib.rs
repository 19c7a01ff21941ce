#![doc = include_str!("../README.md")]

mod console;
mod dialect;
mod engine;
mod extension;
mod follower;
mod launch;
mod log;
mod memory;
mod options;
mod parts;
mod player;
mod rig;
mod server;
mod session;
mod tools;
mod uci;
mod xboard;

pub use console::Console;
pub use engine::{Engine, RunError};
pub use extension::{CommandSpec, EndCause, Extension, GameEnd, Purpose, Refusal, Request};
#[cfg(feature = "evaluators")]
pub use parts::{Blended, BuiltInEvaluator};
pub use rig::Rig;
pub use tabiya_protocol::{OptionSpec, OptionValue};
