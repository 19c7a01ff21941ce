#![doc = include_str!("../README.md")]

mod book;
mod book_move;
mod build;
mod error;
mod knn;
mod limits;
mod polyglot;

pub use book::Book;
pub use book_move::BookMove;
pub use build::{BookBuilder, KnnBuilder, KnnOptions, PolyglotBuilder, PolyglotOptions};
pub use error::{BuildError, OpenError, ReadError, SaveError};
pub use limits::{MAX_KNN_POSITIONS, MAX_POLYGLOT_ENTRIES};
