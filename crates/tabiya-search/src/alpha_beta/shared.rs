//! What all threads of one search share.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use tabiya_board::Game;
use tabiya_eval::RootAdvice;

use crate::parameters::Parameters;
use crate::transposition::TranspositionTable;
use crate::{Control, Limits};

/// What the caller asked for.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) game: &'a Game,
    pub(crate) limits: &'a Limits,
    /// The root moves; never empty.
    pub(crate) advice: &'a [RootAdvice],
    pub(crate) control: Control<'a>,
}

pub(crate) struct Shared<'a> {
    pub(crate) job: Job<'a>,
    pub(crate) tt: &'a TranspositionTable,
    pub(crate) parameters: Parameters,
    /// The threads after these prune and reduce nothing.
    pub(crate) selective_threads: usize,
    pub(crate) progress: Progress,
}

/// Totals that each thread adds to now and then, since counting every node together is slow.
#[derive(Default)]
pub(crate) struct Progress {
    pub(super) nodes: AtomicU64,
    pub(super) tbhits: AtomicU64,
    pub(super) finished: AtomicBool,
}

impl Progress {
    /// Tells the helpers to stop when the returned guard is dropped.
    pub(crate) fn finish_on_drop(&self) -> impl Drop {
        struct Guard<'a>(&'a AtomicBool);
        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                self.0.store(true, Relaxed);
            }
        }
        Guard(&self.finished)
    }
}
