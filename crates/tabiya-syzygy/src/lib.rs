//! Syzygy endgame tables of up to seven men.
//!
//! [`Tablebases`] finds the files and answers probes from any number of threads. [`TableGuide`]
//! puts those answers to work in a search. Neither fails because of a bad folder or file: the
//! position counts as unknown, and the cause waits in [`Tablebases::take_problems`].
//!
//! ```
//! use std::sync::Arc;
//! use tabiya_board::Position;
//! use tabiya_syzygy::{TableGuide, Tablebases};
//!
//! let tables = Arc::new(Tablebases::open("chess/syzygy 3-4-5"));
//! let position: Position = "8/8/8/4k3/8/8/8/KBN5 w - - 0 1".parse()?;
//! match tables.distance(&position) {
//!     Ok(distance) => println!("{:?} in {} plies", distance.result, distance.plies),
//!     Err(error) => println!("unknown: {error}"),
//! }
//! for problem in tables.take_problems() {
//!     println!("info string {problem}");
//! }
//!
//! // For `Searcher::with_guide`.
//! let guide = TableGuide::new(tables).with_probe_limit(5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checksum;
mod error;
mod file;
mod guide;
mod layout;
mod material;
mod numbering;
mod probe;
mod reader;
mod stream;
mod table;
mod tablebases;
#[cfg(test)]
mod tests;

pub use error::{Damage, ProbeError, Problem};
pub use guide::TableGuide;
pub use material::TableName;
pub use probe::Distance;
pub use tablebases::Tablebases;

/// The most men, kings included, that a Syzygy table holds.
pub const MAX_MEN: usize = 7;
