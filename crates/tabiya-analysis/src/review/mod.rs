//! Game review: a score for every position and a grade for every move.

mod annotate;
mod data;
mod graph;
mod journal;
mod puzzles;
mod rating;
mod search;

pub use data::{Assessment, MoveReview, Review, Summary};
pub use journal::{Journal, JournalError};
