//! Filling a table of experience: from games that have scores, and by repeated self-play.

mod games;
mod plot;
mod self_play;

pub use games::scored_moves;
pub use plot::chart;
pub use self_play::{Round, SelfPlay};
