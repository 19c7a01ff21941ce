//! One thread's alpha-beta search.
//!
//! [`deepening`] drives [`root`], which calls [`node`], which ends in [`quiescence`]. All are methods
//! of [`Worker`](worker::Worker), compiled once for each instruction set.

mod correction;
mod deepening;
mod history;
mod node;
mod picker;
mod pruning;
mod quiescence;
mod reward;
mod root;
mod scout;
mod worker;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use tabiya_board::Game;
use tabiya_board::cpu::{Cpu, Task};
use tabiya_eval::{Evaluator, Guide, RootAdvice};

pub(crate) use self::deepening::Trend;
pub(crate) use self::scout::{Inquiry, Question, Scout};
use crate::parameters::Parameters;
use crate::table::Table;
use crate::{Control, Limits, Outcome, Report};

/// What all threads of one search share.
pub(crate) struct Job<'a> {
    pub(crate) game: &'a Game,
    pub(crate) limits: &'a Limits,
    /// The moves to choose from; never empty.
    pub(crate) advice: &'a [RootAdvice],
    pub(crate) control: Control<'a>,
    pub(crate) table: &'a Table,
    pub(crate) parameters: Parameters,
    pub(crate) progress: &'a Progress,
}

/// Totals that each thread adds to now and then, since counting every node together is slow.
#[derive(Default)]
pub(crate) struct Progress {
    nodes: AtomicU64,
    table_hits: AtomicU64,
    finished: AtomicBool,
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

/// What one thread keeps from search to search.
pub(crate) struct Memory {
    history: history::History,
    correction: correction::Correction,
    stack: Box<worker::Stack>,
    logarithms: pruning::Logarithms,
}

impl Memory {
    pub(crate) fn new() -> Self {
        Self {
            history: history::History::new(),
            correction: correction::Correction::new(),
            stack: Box::default(),
            logarithms: pruning::Logarithms::new(),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.history.clear();
        self.correction.clear();
    }
}

/// One thread's part in a [`Job`].
pub(crate) struct Assignment<'a, 'r, E, G> {
    pub(crate) job: &'a Job<'a>,
    pub(crate) memory: &'a mut Memory,
    pub(crate) evaluator: &'a mut E,
    pub(crate) guide: &'a G,
    /// Only the main thread reports, and only it watches the limits.
    pub(crate) report: Option<&'r mut dyn FnMut(&Report)>,
}

impl<E: Evaluator, G: Guide> Task for Assignment<'_, '_, E, G> {
    type Output = Outcome;

    fn run<C: Cpu>(self, cpu: C) -> Outcome {
        let Self { job, memory, evaluator, guide, report } = self;
        let mut worker = worker::Worker::new(cpu, job, memory, evaluator, guide, report.is_some());
        match report {
            Some(report) => worker.deepen(&|_| {}, report),
            None => worker.deepen(&|_| {}, &mut |_| {}),
        }
    }
}

/// A table on the heap that was never on the stack.
fn boxed_rows<T: Clone, const N: usize>(row: T) -> Box<[T; N]> {
    vec![row; N].try_into().unwrap_or_else(|_| unreachable!("the vector has N rows"))
}
