//! The two threads of an engine.
//!
//! One reads commands and one searches. Each acts on the session itself, under a lock, so `go` reaches the search
//! in one wake-up and `bestmove` leaves in none.

use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Instant;

use tabiya_protocol::LineReader;
use tabiya_search::STACK_SIZE;
use tracing::dispatcher;

use crate::dialect::{Input, MAX_LINE};
use crate::error::RunError;
use crate::session::{Pause, Session};
use crate::state::{Job, State};

/// Where commands come from.
pub(crate) enum Source<'a> {
    Client(&'a mut dyn Read),
    Arguments(Vec<String>),
}

/// How an engine ended: with this many refused commands, or with an error.
pub(crate) type Ending = Result<usize, RunError>;

/// Runs an engine, and sends its ending to `ended`. An error means that it never started.
pub(crate) fn serve(
    mut state: State,
    defaults: &[(String, String)],
    source: Source<'_>,
    output: &mut (dyn Write + Send),
    ended: &Sender<Ending>,
) -> Result<(), RunError> {
    let log = state.log.dispatch();
    let _logging = dispatcher::set_default(&log);
    state.prepare(defaults).map_err(RunError::Setup)?;

    let (jobs, inbox) = mpsc::channel();
    let server = Server {
        session: Mutex::new(Some(Session::new(state, output, jobs))),
        changed: Condvar::new(),
        ended,
    };
    thread::scope(|scope| {
        let _alarm = PanicAlarm(&server);
        let builder = thread::Builder::new().name("search".into()).stack_size(STACK_SIZE);
        builder.spawn_scoped(scope, || dispatcher::with_default(&log, || server.work(inbox)))?;
        match source {
            Source::Client(input) => server.listen(input),
            Source::Arguments(commands) => server.run_in_turn(commands),
        }
        server.pause(Pause::EndOfInput, |_| false);
        Ok(())
    })
}

struct Server<'a> {
    /// None once the engine has ended.
    session: Mutex<Option<Session<'a>>>,
    changed: Condvar,
    ended: &'a Sender<Ending>,
}

impl<'a> Server<'a> {
    fn lock(&self) -> MutexGuard<'_, Option<Session<'a>>> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the session and lets it act. Returns whether it has a backlog, or `None` if it has ended.
    fn update(&self, change: impl FnOnce(&mut Session<'a>)) -> Option<bool> {
        let mut slot = self.lock();
        let session = slot.as_mut()?;
        change(session);
        session.advance();
        if session.pause.is_some() {
            self.changed.notify_all();
        }
        if !session.is_over() {
            return Some(session.has_backlog());
        }
        let _ = self.ended.send(slot.take()?.close());
        None
    }

    fn work(&self, inbox: Receiver<Job>) {
        let _alarm = PanicAlarm(self);
        for job in inbox {
            job(&|change| {
                self.update(|session| change(&mut session.state));
            });
        }
    }

    fn listen(&self, input: &mut dyn Read) {
        let mut lines = LineReader::new(BufReader::new(input), MAX_LINE);
        // A client whose input fails is as gone as one that closed it.
        while let Some(line) = lines.read_line().inspect_err(log_failure).ok().flatten() {
            let input = Input { line, read_at: Instant::now() };
            let is_last = input.line.is_ok() && input.verb() == "quit";
            match self.update(|session| session.accept(input)) {
                Some(true) if !is_last => {
                    self.pause(Pause::Backlog, |session| !session.has_backlog());
                }
                Some(false) if !is_last => {}
                _ => return,
            }
        }
    }

    fn run_in_turn(&self, commands: Vec<String>) {
        for command in commands {
            self.update(|session| {
                session.pause = Some(Pause::Argument);
                session.accept(Input { line: Ok(command), read_at: Instant::now() });
            });
            self.wait(Session::is_idle);
        }
    }

    /// Reads nothing until `done`, or the engine's end.
    fn pause(&self, pause: Pause, done: impl Fn(&Session<'a>) -> bool) {
        self.update(|session| session.pause = Some(pause));
        self.wait(done);
        self.update(|session| session.pause = None);
    }

    fn wait(&self, done: impl Fn(&Session<'a>) -> bool) {
        drop(
            self.changed.wait_while(self.lock(), |slot| {
                slot.as_ref().is_some_and(|session| !done(session))
            }),
        );
    }
}

fn log_failure(error: &io::Error) {
    tracing::error!(%error, "cannot read commands");
}

/// Ends the engine when either thread panics. A crash is better than a client that waits for ever.
struct PanicAlarm<'s, 'a>(&'s Server<'a>);

impl Drop for PanicAlarm<'_, '_> {
    fn drop(&mut self) {
        if thread::panicking() {
            if let Some(session) = self.0.lock().take() {
                session.state.stop();
            }
            let _ = self.0.ended.send(Err(RunError::Panicked));
            self.0.changed.notify_all();
        }
    }
}
