//! The bounds on what a request may hold and cost.

use std::time::Duration;

pub(crate) const HEAD_BYTES: usize = 64 << 10;
pub(crate) const BODY_BYTES: usize = 1 << 20;
pub(crate) const PLIES: usize = 1_200;
pub(crate) const TAGS: usize = 200;
pub(crate) const IMPORTED_GAMES: usize = 100;

/// Further connections wait to be accepted.
pub(crate) const CONNECTIONS: usize = 64;
/// Requests that are worked on at once.
pub(crate) const WORKERS: usize = 4;
/// For the head to arrive, and again for the body.
pub(crate) const READ_TIME: Duration = Duration::from_secs(10);
pub(crate) const WORK_TIME: Duration = Duration::from_mins(1);
/// Frees the place of a client that never reads its answer.
pub(crate) const CONNECTION_TIME: Duration = Duration::from_secs(90);

/// For the evaluation bar, and for each search that judges a move.
pub(crate) const QUICK_NODES: u64 = 20_000;
pub(crate) const HINT_NODES: u64 = 300_000;
/// For the level that sets no limit of its own.
pub(crate) const FULL_STRENGTH_NODES: u64 = 1_500_000;
/// Shared by all the positions of a review. Each mistake takes one share more.
pub(crate) const REVIEW_NODES: u64 = 4_000_000;
pub(crate) const REVIEW_NODES_EACH: u64 = 60_000;
