//! The threads that play a match's games.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::error::MatchError;
use crate::worker::{Message, Plan, Worker};

/// How long a stopping match waits for moves that are being thought about.
const STOP_GRACE: Duration = Duration::from_secs(2);

/// The worker threads, which are stopped on drop.
pub(crate) struct Pool {
    plan: Arc<Plan>,
    inbox: Receiver<Message>,
    /// Each thread, and whether it has left its last game.
    threads: Vec<(JoinHandle<()>, bool)>,
}

impl Pool {
    pub(crate) fn start(plan: Plan, size: usize) -> Result<Self, MatchError> {
        let (outbox, inbox) = mpsc::channel();
        let mut pool = Self { plan: Arc::new(plan), inbox, threads: Vec::new() };
        for index in 0..size {
            let worker = Worker::new(Arc::clone(&pool.plan), outbox.clone());
            let thread =
                thread::Builder::new().name("match".into()).spawn(move || worker.run(index));
            pool.threads.push((thread.map_err(MatchError::Thread)?, false));
        }
        Ok(pool)
    }

    pub(crate) fn receive(&mut self, timeout: Duration) -> Result<Message, RecvTimeoutError> {
        let message = self.inbox.recv_timeout(timeout)?;
        if let Message::Leaving(index) = message {
            self.threads[index].1 = true;
        }
        Ok(message)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.plan.halt.store(true, Ordering::Relaxed);
        let deadline = Instant::now() + STOP_GRACE;
        while self.receive(deadline.saturating_duration_since(Instant::now())).is_ok() {}
        for (thread, is_leaving) in self.threads.drain(..) {
            if (is_leaving || thread.is_finished())
                && let Err(panic) = thread.join()
                && !thread::panicking()
            {
                std::panic::resume_unwind(panic);
            }
        }
    }
}
