//! What can go wrong.

use std::io;

/// Why an option or a command was refused, in words for the user. Any error or text converts into it.
pub type Refusal = Box<dyn std::error::Error + Send + Sync>;

/// Why an engine did not run to a clean end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The engine could not be put together, as when the default of an option was refused.
    #[error("{0}")]
    Setup(Refusal),
    /// The output failed in another way than by being closed, or a thread could not be started.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Some of the commands given to [`Engine::run_commands`](crate::Engine::run_commands) were refused; the output says why.
    #[error("{0} of the commands failed")]
    Commands(usize),
    /// The search or the extension panicked.
    #[error("the engine has crashed")]
    Panicked,
}
