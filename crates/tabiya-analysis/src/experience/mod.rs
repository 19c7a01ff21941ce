//! Filling an experience table by searching. It needs the feature `experience`.

mod chart;
mod self_play;

pub use chart::chart;
pub use self_play::{Round, SelfPlay};
