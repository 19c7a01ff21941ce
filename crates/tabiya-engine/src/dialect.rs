//! What a protocol has to decide.

use std::collections::VecDeque;
use std::time::Instant;

use tabiya_protocol::BadLine;

use crate::state::State;
use crate::task::Answer;

/// The most bytes in a command, which is room for the longest game that the rules allow.
pub(crate) const MAX_LINE: usize = 128 * 1024;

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
    /// Carries out a command: any while the engine is idle, else one that [`triage`](Self::triage) picked.
    fn execute(&mut self, state: &mut State, input: &Input) -> Flow;

    /// Looks at the commands that wait for a running search. Either picks one to carry out at once, or stops the
    /// search for one that cannot wait, or leaves them all.
    fn triage(&mut self, state: &mut State, waiting: &VecDeque<Input>) -> Option<usize>;

    /// Answers for a search that is over.
    fn answer(&mut self, state: &mut State, answer: &Answer);

    /// May start a search that nobody asked for, when there is nothing else to do.
    fn idle(&mut self, _player: &mut State) {}
}
