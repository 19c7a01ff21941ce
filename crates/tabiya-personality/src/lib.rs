#![doc = include_str!("../README.md")]

mod class;
mod features;
mod guide;
mod style;

pub use class::Class;
pub use guide::Personality;
