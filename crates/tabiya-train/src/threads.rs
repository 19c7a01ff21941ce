//! Threads that may search.

use std::{io, panic, thread};

/// Runs `work` on `count` threads with a search's stack, and returns what each returned.
pub(crate) fn run<T: Send>(count: usize, work: &(dyn Fn() -> T + Sync)) -> io::Result<Vec<T>> {
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(tabiya_search::STACK_SIZE);
        let threads: Vec<_> =
            (0..count).map(spawn).map(|builder| builder.spawn_scoped(scope, work)).collect();
        let join = |thread: thread::ScopedJoinHandle<'_, T>| {
            thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
        };
        threads.into_iter().map(|thread| thread.map(join)).collect()
    })
}
