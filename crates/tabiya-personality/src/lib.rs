#![doc = include_str!("../README.md")]

mod auto;
mod class;
mod features;
mod guide;
mod style;
mod variety;

pub use class::Class;
pub use guide::Personality;
pub use variety::Variety;
