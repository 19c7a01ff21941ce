//! Making books from games.

mod knn;
mod polyglot;
mod records;

pub use knn::{KnnBuilder, KnnOptions};
pub use polyglot::{PolyglotBuilder, PolyglotOptions};
pub use records::BookBuilder;
