//! The two languages that chess engines speak, as types, and a [`Client`] that drives a UCI program.
//!
//! Each protocol has a `Command`, which goes to the engine, and a `Reply`, which comes from it. Both are read
//! with [`FromStr`](std::str::FromStr) and written with [`Display`](std::fmt::Display), one line each.
//!
//! ```
//! use tabiya_board::CastlingMode;
//! use tabiya_protocol::uci::{Command, Reply};
//!
//! let Command::Position(position) = "position startpos moves e2e4".parse()? else { panic!() };
//! let game = position.to_game(CastlingMode::Standard)?;
//!
//! let Reply::BestMove { best: Some(best), .. } = "bestmove g8f6".parse()? else { panic!() };
//! let best = best.to_move(game.position())?;
//! assert_eq!(game.position().san(best).to_string(), "Nf6");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
