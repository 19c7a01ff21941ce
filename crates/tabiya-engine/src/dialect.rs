//! What a protocol has to decide.

use std::collections::VecDeque;
use std::time::Instant;

use tabiya_protocol::BadLine;

use crate::player::{Player, Verdict};

/// A line from the client.
pub(crate) struct Input {
    pub(crate) line: Result<String, BadLine>,
    pub(crate) read_at: Instant,
}

impl Input {
    pub(crate) fn text(&self) -> &str {
        self.line.as_deref().unwrap_or_else(|bad| bad.text())
    }

    /// The first word, even of a line that is otherwise unreadable.
    pub(crate) fn verb(&self) -> &str {
        self.text().split_whitespace().next().unwrap_or_default()
    }
}

/// What follows a command.
pub(crate) enum Flow {
    Continue,
    Switch(Box<dyn Dialect>),
    Quit,
}

/// One protocol's reading of commands. None of its methods waits for a search.
pub(crate) trait Dialect: Send {
    /// Carries out a command: any while the player is free, else one that [`triage`](Self::triage) picked.
    fn execute(&mut self, player: &mut Player, input: &Input) -> Flow;

    /// Looks at the commands that wait for a running search. Either picks one to carry out at once, or stops the
    /// search for one that cannot wait, or leaves them all.
    fn triage(&mut self, player: &mut Player, waiting: &VecDeque<Input>) -> Option<usize>;

    /// Answers for a search that is over.
    fn answer(&mut self, player: &mut Player, verdict: &Verdict);

    /// May start a search that nobody asked for, when there is nothing else to do.
    fn idle(&mut self, _player: &mut Player) {}
}
