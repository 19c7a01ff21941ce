//! How a conversation with a program can fail.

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
    #[error("the engine {}", describe_crash(*status, last_line.as_deref()))]
    Crashed {
        /// How it ended, if it did.
        status: Option<ExitStatus>,
        /// The last line of its standard error.
        last_line: Option<String>,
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
    /// The engine said that an option did not take effect, in these words. The client is still usable.
    #[error("an option did not take effect: {}", .0.replace(char::is_control, " "))]
    Rejected(String),
    /// An earlier call failed.
    #[error("the engine failed earlier and must be restarted")]
    Lost,
}

fn describe_crash(status: Option<ExitStatus>, last_line: Option<&str>) -> String {
    let ending =
        status.map_or("closed its input or output".into(), |status| format!("ended ({status})"));
    match last_line {
        Some(line) => format!("{ending}, saying {}", Excerpt(line)),
        None => ending,
    }
}
