//! The order in which things happen: commands wait their turn behind a search, unless they are urgent.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Write};
use std::sync::mpsc::Sender;

use crate::dialect::{Dialect, Flow, Input};
use crate::error::RunError;
use crate::extension::EndCause;
use crate::state::{Job, State};
use crate::uci::Uci;

/// Commands that may wait, in number and in bytes, before the engine stops reading.
const BACKLOG: (usize, usize) = (1024, 1 << 20);

/// Why no command is being read, which decides what becomes of a search that waits for one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pause {
    /// Too many commands are waiting.
    Backlog,
    /// A command from the command line runs to its end.
    Argument,
    /// No more will come.
    EndOfInput,
}

pub(crate) struct Session<'a> {
    pub(crate) state: State,
    pub(crate) pause: Option<Pause>,
    dialect: Box<dyn Dialect>,
    waiting: VecDeque<Input>,
    output: &'a mut (dyn Write + Send),
    jobs: Sender<Job>,
    write_error: Option<io::Error>,
    quitting: bool,
}

impl<'a> Session<'a> {
    pub(crate) fn new(state: State, output: &'a mut (dyn Write + Send), jobs: Sender<Job>) -> Self {
        let dialect = Box::new(Uci::default());
        Self {
            state,
            pause: None,
            dialect,
            waiting: VecDeque::new(),
            output,
            jobs,
            write_error: None,
            quitting: false,
        }
    }

    pub(crate) fn accept(&mut self, input: Input) {
        tracing::debug!("<< {}", input.text());
        if !input.verb().is_empty() && !input.verb().starts_with('#') {
            self.waiting.push_back(input);
        }
    }

    /// Does everything that can be done without waiting.
    pub(crate) fn advance(&mut self) {
        while self.step() {
            self.dispatch();
        }
        if !self.state.is_busy()
            && !self.quitting
            && matches!(self.pause, None | Some(Pause::Backlog))
        {
            self.dialect.idle(&mut self.state);
        }
        self.dispatch();
    }

    fn step(&mut self) -> bool {
        let next = if self.quitting {
            self.state.abandon();
            None
        } else if self.state.is_busy() {
            self.urgent_command()
        } else {
            self.waiting.pop_front()
        };
        if let Some(input) = next {
            self.execute(&input);
        } else if let Some(answer) = self.state.conclude() {
            self.dialect.answer(&mut self.state, &answer);
            self.dispatch();
            self.state.report_finished(&answer);
        } else {
            return false;
        }
        true
    }

    fn execute(&mut self, input: &Input) {
        match self.dialect.execute(&mut self.state, input) {
            Flow::Continue => {}
            Flow::Switch(dialect) => self.dialect = dialect,
            Flow::Quit => self.quitting = true,
        }
    }

    fn urgent_command(&mut self) -> Option<Input> {
        // A stopped task ends in a moment, and its answer must come before those of later commands.
        if self.state.is_stopping() {
            return None;
        }
        let Some(search) = self.state.search() else {
            // A tool heeds only a `stop` that is not meant for a later search.
            if self
                .waiting
                .iter()
                .map(Input::verb)
                .take_while(|&verb| verb != "go")
                .any(|verb| verb == "stop")
            {
                self.state.stop();
            }
            return None;
        };
        let stranded = match self.pause {
            None => false,
            Some(Pause::Backlog) => search.request.is_endless(),
            Some(Pause::Argument) => self.state.is_holding(),
            Some(Pause::EndOfInput) => !search.request.has_fixed_size(),
        };
        let urgent = self.dialect.triage(&mut self.state, &self.waiting);
        if urgent.is_none() && stranded {
            self.state.stop();
        }
        self.waiting.remove(urgent?)
    }

    /// Sends off the job and the output that are waiting.
    fn dispatch(&mut self) {
        if let Some(job) = self.state.job.take() {
            // The search thread outlives the session.
            let _ = self.jobs.send(job);
        }
        if let Some(error) = self.state.log.take_failure() {
            self.state.console.error(format_args!("the log file is closed: {error}"));
        }
        if let Err(error) = self.state.console.flush(self.output) {
            self.write_error.get_or_insert(error);
            self.quitting = true;
            self.state.abandon();
        }
    }

    pub(crate) fn has_backlog(&self) -> bool {
        self.waiting.len() > BACKLOG.0
            || self.waiting.iter().map(|input| input.text().len()).sum::<usize>() > BACKLOG.1
    }

    pub(crate) fn is_idle(&self) -> bool {
        !self.state.is_busy() && self.waiting.is_empty()
    }

    pub(crate) fn is_over(&self) -> bool {
        if self.quitting {
            !self.state.is_busy()
        } else {
            self.is_idle() && self.pause == Some(Pause::EndOfInput)
        }
    }

    /// Ends the game in progress. Returns the number of commands that were refused.
    pub(crate) fn close(mut self) -> Result<usize, RunError> {
        self.state.end_game(EndCause::Exit, None);
        self.dispatch();
        match self.write_error {
            // A client that has gone away is an ordinary end, even for the work that it cut short.
            Some(error) if error.kind() == ErrorKind::BrokenPipe => Ok(0),
            Some(error) => Err(RunError::Io(error)),
            None => Ok(self.state.console.refusals),
        }
    }
}
