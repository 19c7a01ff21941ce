#![doc = include_str!("../README.md")]

mod console;
mod dialect;
mod engine;
mod error;
mod extension;
#[cfg(feature = "evaluators")]
pub mod extensions;
mod game_tracker;
mod lag;
mod launch;
mod log;
mod memory;
mod options;
mod parts;
mod request;
mod rig;
mod searching;
#[cfg(any(feature = "book", feature = "evaluators"))]
mod seed;
mod server;
mod session;
mod set_option;
mod settings;
mod state;
mod task;
mod tools;
mod uci;
mod xboard;

pub use console::Console;
pub use engine::Engine;
pub use error::{Refusal, RunError};
pub use extension::{CommandSpec, EndCause, Extension, GameEnd};
pub use request::{Purpose, Request};
pub use rig::Rig;
pub use tabiya_protocol::{OptionSpec, OptionValue};
