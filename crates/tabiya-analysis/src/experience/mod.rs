//! Filling an experience table by searching, and making a book of it. It needs the feature `experience`.

mod book;
mod chart;
mod grow;
mod self_play;

pub use book::to_book;
pub use chart::chart;
pub use grow::{GrowError, Growth};
pub use self_play::{Round, SelfPlay};
