//! `Debug Log File`: the conversation and the libraries' diagnostics.

use std::fs::File;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tracing::{Dispatch, Level};

use crate::Refusal;

/// A destination for `tracing` events that can change while the engine runs.
#[derive(Clone, Default)]
pub(crate) struct Log(Arc<Mutex<Option<File>>>);

impl Log {
    /// Appends to `path` from now on; an empty path ends logging.
    pub(crate) fn open(&self, path: &str) -> Result<(), Refusal> {
        let file = (!path.is_empty())
            .then(|| File::options().append(true).create(true).open(path))
            .transpose();
        *self.file() = file.map_err(|error| format!("cannot write to {path}: {error}"))?;
        Ok(())
    }

    /// The subscriber for the engine's own threads. It is never made global, as one process may hold several engines.
    pub(crate) fn dispatch(&self) -> Dispatch {
        let log = self.clone();
        let builder = tracing_subscriber::fmt().with_max_level(Level::DEBUG).with_target(false);
        builder.log_internal_errors(false).with_writer(move || log.clone()).into()
    }

    fn file(&self) -> MutexGuard<'_, Option<File>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file().as_mut().map_or(Ok(bytes.len()), |file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
