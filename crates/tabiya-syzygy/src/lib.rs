#![doc = include_str!("../README.md")]

mod checksum;
mod distance;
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
mod verifier;

pub use distance::Distance;
pub use error::{Damage, ProbeError, Problem};
pub use guide::TableGuide;
pub use material::TableName;
pub use tablebases::Tablebases;

/// The most men, kings included, that a Syzygy table holds.
pub const MAX_MEN: usize = 7;
