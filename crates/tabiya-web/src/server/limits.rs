//! The bounds on connections.

use std::time::Duration;

pub(crate) const HEAD_BYTES: usize = 64 << 10;
/// Further connections wait to be accepted.
pub(crate) const CONNECTIONS: usize = 64;
/// Requests that are worked on at once: this many slow ones, and as many quick ones.
pub(crate) const WORKERS: usize = 4;
/// For the head to arrive, and again for the body.
pub(crate) const READ_TIME: Duration = Duration::from_secs(10);
pub(crate) const WORK_TIME: Duration = Duration::from_mins(1);
/// Frees the place of a client that never reads its answer.
pub(crate) const CONNECTION_TIME: Duration = Duration::from_secs(90);
