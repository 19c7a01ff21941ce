//! The ways in which a program lets its client down.

use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use crate::{Excerpt, OptionError};

/// Why a call to a [`Client`](crate::Client) failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// The program could not be started.
    #[error("cannot start {}: {cause}", program.display())]
    Start {
        /// The executable.
        program: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The program ended or closed a pipe.
    #[error("the engine {}", obituary(*status, last_words.as_deref()))]
    Crashed {
        /// How it ended, if it did.
        status: Option<ExitStatus>,
        /// The last line of its standard error.
        last_words: Option<String>,
    },
    /// The program did not answer in time.
    #[error("the engine sent no {awaited} within {after:.2?}")]
    Timeout {
        /// The reply that was due.
        awaited: &'static str,
        /// The time that it had.
        after: Duration,
    },
    /// The program has left thousands of commands unread.
    #[error("the engine has stopped reading its input")]
    NotReading,
    /// The program sent an unreadable `bestmove`, or passed a limit.
    #[error("the engine sent {}: {reason}", Excerpt(.line))]
    Garbage {
        /// The line, or its start.
        line: String,
        /// What is wrong with it.
        reason: String,
    },
    /// The engine did not declare an option or a value. The client is still usable.
    #[error(transparent)]
    Option(#[from] OptionError),
    /// An earlier call failed.
    #[error("the engine failed earlier and must be restarted")]
    Lost,
}

fn obituary(status: Option<ExitStatus>, last_words: Option<&str>) -> String {
    let ending =
        status.map_or("closed its input or output".into(), |status| format!("ended ({status})"));
    match last_words {
        Some(words) => format!("{ending}, saying {}", Excerpt(words)),
        None => ending,
    }
}
