//! The weights, and their text format.

mod file;
mod parse;
mod values;
mod write;

pub use self::file::LoadError;
pub use self::parse::{ParseError, ParseFault};
pub(crate) use self::values::WeightTable;
pub use self::values::{Weight, Weights};
