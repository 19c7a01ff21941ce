#![doc = include_str!("../README.md")]

mod kind;
mod outputs;
mod read;
mod replace;

pub use kind::FileKind;
pub use outputs::{OutputError, Outputs};
pub use read::{decode, open, read, read_at_most, read_text};
pub use replace::replace;
