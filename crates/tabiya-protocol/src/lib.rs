#![doc = include_str!("../README.md")]

mod client;
mod lines;
mod moves;
mod option;
mod score;
pub mod uci;
mod words;
pub mod xboard;

pub use client::{Answer, Client, ClientError, Launch};
pub use lines::{BadLine, LineReader};
pub use moves::MoveText;
pub use option::{OptionError, OptionKind, OptionSpec, OptionValue};
pub use score::ScoreText;
pub use words::{Excerpt, ParseError};
