//! `Debug Log File`: the conversation and the libraries' diagnostics.

use std::fs::File;
use std::io::{self, Read, Write};
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tracing::{Dispatch, Level};

use crate::error::Refusal;

/// A destination for `tracing` events that can change while the engine runs.
#[derive(Clone, Default)]
pub(crate) struct Log(Arc<Mutex<State>>);

#[derive(Default)]
enum State {
    #[default]
    Closed,
    Open(File),
    /// Closed by an error, of which the user has yet to hear.
    Failed(io::Error),
}

impl Log {
    /// Appends to `path` from now on; an empty path ends logging.
    pub(crate) fn open(&self, path: &str) -> Result<(), Refusal> {
        let file = (!path.is_empty()).then(|| append_to(path)).transpose();
        let file = file.map_err(|error| format!("cannot write to {path}: {error}"))?;
        *self.state() = file.map_or(State::Closed, State::Open);
        Ok(())
    }

    /// The error that ended logging, once.
    pub(crate) fn take_failure(&self) -> Option<io::Error> {
        let mut state = self.state();
        match mem::take(&mut *state) {
            State::Failed(error) => return Some(error),
            other => *state = other,
        }
        None
    }

    /// The subscriber for the engine's own threads. It is never made global, as one process may hold several engines.
    pub(crate) fn dispatch(&self) -> Dispatch {
        let log = self.clone();
        let builder = tracing_subscriber::fmt().with_max_level(Level::DEBUG).with_target(false);
        builder.log_internal_errors(false).with_writer(move || log.clone()).into()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn append_to(path: &str) -> io::Result<File> {
    let mut options = File::options();
    options.append(true).create(true);
    // A pipe that nobody reads would be waited for; this way of opening refuses it instead.
    #[cfg(unix)]
    let _probe =
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options.clone(), libc::O_NONBLOCK)
            .open(path)?;
    let file = options.open(path)?;
    // Devices and pipes have no length, and nothing to spoil.
    if file.metadata()?.len() > 0 && !is_log(File::open(path)?)? {
        return Err(io::Error::other("the file exists, and is not an engine's log"));
    }
    Ok(file)
}

/// Whether the file starts as `tracing` starts a line: with a time in UTC and a level.
fn is_log(file: File) -> io::Result<bool> {
    let mut head = Vec::new();
    file.take(64).read_to_end(&mut head)?;
    let head = String::from_utf8_lossy(&head);
    let mut words = head.split_whitespace();
    Ok(words.next().is_some_and(|time| time.contains('T') && time.ends_with('Z'))
        && words.next().is_some_and(|level| level.parse::<Level>().is_ok()))
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut state = self.state();
        if let State::Open(file) = &mut *state
            && let Err(error) = file.write_all(bytes)
        {
            *state = State::Failed(error);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
