//! Ctrl-C and `SIGTERM`.
//!
//! They end a command at once, unless it has called [`watch`]. From then on it polls, keeps its
//! finished work and returns, and `main` makes the exit status 1 whatever it returned.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;
use std::{io, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use tabiya_search::Signals;

/// A second signal ends the command at once, but not one within this time of the first: `timeout`
/// sends its signal twice.
const GRACE: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(20);

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static SEARCH_SIGNALS: LazyLock<Signals> = LazyLock::new(Signals::new);

/// Starts catching the signals, and returns the flag that they set.
pub(crate) fn watch() -> &'static AtomicBool {
    static START: Once = Once::new();
    // If the system refuses, the signals still end the command, as a kill would.
    START.call_once(|| drop(start()));
    &REQUESTED
}

/// Like [`watch`], for the `Control` of a search, which an interruption then stops.
pub(crate) fn search_signals() -> &'static Signals {
    watch();
    &SEARCH_SIGNALS
}

pub(crate) fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Fails once an interruption is requested, for work that has nothing to keep.
pub(crate) fn check() -> io::Result<()> {
    // Not `ErrorKind::Interrupted`, which readers and writers take as a reason to try again.
    if is_requested() { Err(io::Error::other("interrupted")) } else { Ok(()) }
}

fn start() -> io::Result<()> {
    let is_overdue = Arc::new(AtomicBool::new(false));
    let overdue = Arc::clone(&is_overdue);
    thread::Builder::new().stack_size(64 << 10).spawn(move || {
        while !is_requested() {
            thread::sleep(POLL);
        }
        SEARCH_SIGNALS.stop();
        thread::sleep(GRACE);
        overdue.store(true, Ordering::Relaxed);
    })?;
    // A hang-up is left alone, so that `nohup` works.
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, Arc::clone(&is_overdue))?;
        flag::register(signal, Arc::clone(&REQUESTED))?;
    }
    Ok(())
}
