//! What an engine is busy with.

use std::sync::Arc;
use std::time::Instant;

use tabiya_board::Move;
use tabiya_search::{Outcome, Report, Signals};

use crate::request::Request;

/// A search, from its start until its answer.
pub(crate) struct ActiveSearch {
    pub(crate) request: Request,
    pub(crate) started: Instant,
    pub(crate) latest: Report,
    /// Whether the searcher is back. Pondering and analysis keep their answer until it is asked for.
    pub(crate) returned: bool,
    pub(crate) wanted: bool,
}

/// Work that the search thread has been given.
pub(crate) struct Task {
    pub(crate) signals: Arc<Signals>,
    /// None for a tool, such as `bench`.
    pub(crate) search: Option<ActiveSearch>,
}

/// A search that is over.
pub(crate) struct Answer {
    pub(crate) request: Request,
    pub(crate) outcome: Outcome,
    /// The move to play, and the reply to expect.
    pub(crate) chosen: Option<Move>,
    pub(crate) reply: Option<Move>,
}
