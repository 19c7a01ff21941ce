//! Everything that a chess engine needs around its search: UCI and xboard, options, pondering, books, endgame
//! tables, a log, `bench` and `genfens`.
//!
//! An engine is an [`Extension`] handed to [`Engine`]. The one required method says what searches; the others
//! add options and commands, choose among moves and follow the game. This is a complete program:
//!
//! ```no_run
#![doc = include_str!("../examples/materialist.rs")]
//! ```
//!
//! An engine also runs inside another program, on any reader and writer:
//!
//! ```
//! # #[cfg(feature = "evaluators")] {
//! use tabiya_engine::{Engine, Extension, Rig};
//!
//! struct Plain;
//!
//! impl Extension for Plain {
//!     fn equip(&mut self, rig: &mut Rig<'_>) {
//!         rig.alpha_beta(rig.evaluator(), tabiya_eval::Unguided);
//!     }
//! }
//!
//! let input = "position fen 6k1/5ppp/8/8/8/8/8/1R4K1 w - -\ngo depth 3\n";
//! let mut output = Vec::new();
//! Engine::new("Plain", "You", Plain).run(input.as_bytes(), &mut output)?;
//! assert!(output.ends_with(b"bestmove b1b8\n"));
//! # }
//! # Ok::<(), tabiya_engine::RunError>(())
//! ```
//!
//! # Features
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `evaluators` | yes | Tabiya's evaluators, and the options that choose among them |
//! | `book` | yes | `OwnBook`, `BookFile` and `bk` |
//! | `syzygy` | yes | `SyzygyPath` and `SyzygyProbeLimit` |
//! | `tune` | no | the search's parameters as options, and `spsa` |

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
