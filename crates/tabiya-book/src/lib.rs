#![doc = include_str!("../README.md")]

mod book;
mod error;
mod foreign;
mod knn;
mod polyglot;

pub use book::{Book, BookMove};
pub use error::{BuildError, OpenError, ReadError, SaveError};
pub use knn::{KnnBuilder, KnnOptions, MAX_KNN_POSITIONS};
pub use polyglot::{MAX_POLYGLOT_ENTRIES, PolyglotBuilder, PolyglotOptions};
