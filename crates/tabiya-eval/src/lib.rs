#![doc = include_str!("../README.md")]

mod chances;
mod either;
mod evaluator;
mod guide;
mod score;

pub use chances::{ChancesModel, Wdl};
pub use either::Either;
pub use evaluator::{Blend, Evaluator};
pub use guide::{Guide, RootAdvice, Selectivity, StoredEntry, TableResult, Unguided};
pub use score::{Bound, Score};

/// The most plies that a search looks ahead of its root.
pub const MAX_PLY: usize = 128;
