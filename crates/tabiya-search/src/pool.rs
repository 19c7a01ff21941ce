//! The thread pool and what its threads share, none of which depends on the evaluator or the guide.

use std::ops::ControlFlow::{self, Break, Continue};
use std::thread;

use smallvec::smallvec;
use tabiya_board::Game;
use tabiya_board::cpu::Isa;
use tabiya_eval::{RootAdvice, Score};

use crate::alpha_beta::{Driver, Job, NodeSearch, Progress, Shared, ThreadData, Worker};
use crate::parameters::Parameters;
use crate::transposition::TranspositionTable;
use crate::{Limits, Line, Observer, Outcome, Report};

/// A stack on which the deepest search fits, even unoptimised. Helper threads get this much;
/// give it to a thread that calls a search, too.
pub const STACK_SIZE: usize = 16 << 20;

/// The most threads that a search uses.
pub const MAX_THREADS: usize = 1024;

const DEFAULT_TABLE_MEGABYTES: usize = 16;
/// The address space that a helper thread needs, with some to spare for its evaluator.
const THREAD_BYTES: usize = STACK_SIZE + (4 << 20);

/// What every thread does. Helpers get an observer that ignores them.
pub(crate) type Algorithm<'a> =
    &'a (dyn Fn(&mut dyn NodeSearch<'_>, &mut dyn Observer) -> Outcome + Sync);

/// Joins a worker to the main thread's evaluator and guide.
pub(crate) type Main<'m> = &'m mut dyn for<'a> FnMut(Isa, Worker<'a>, Driver<'_, 'a>) -> Outcome;

/// Joins a worker to a helper thread's evaluator and guide.
pub(crate) type Helper<'h> =
    Box<dyn for<'a> FnMut(Isa, Worker<'a>, Driver<'_, 'a>) -> Outcome + Send + 'h>;

pub(crate) struct Pool {
    /// Allocated by the first search, unless a size was set before.
    pub(crate) tt: TranspositionTable,
    /// The caller's comes first.
    threads: Vec<ThreadData>,
    pub(crate) parameters: Parameters,
    pub(crate) isa: Isa,
    /// Counted from the last thread.
    pub(crate) full_depth_threads: usize,
    /// That of the guide, at the start of the last search.
    guide_revision: usize,
}

impl Pool {
    pub(crate) fn new() -> Self {
        Self {
            tt: TranspositionTable::default(),
            threads: vec![ThreadData::new()],
            parameters: Parameters::DEFAULT,
            isa: Isa::detect(),
            full_depth_threads: 0,
            guide_revision: 0,
        }
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads.len()
    }

    pub(crate) fn set_threads(&mut self, threads: usize) {
        let wanted = threads.clamp(1, MAX_THREADS);
        let kept = wanted.min(self.threads.len());
        let threads = kept + room_for_threads(wanted - kept);
        if threads < wanted {
            tracing::warn!(threads, "there is no memory for more threads");
        }
        self.threads.resize_with(threads, ThreadData::new);
    }

    pub(crate) fn clear(&mut self) {
        self.tt.clear();
        self.threads.iter_mut().for_each(ThreadData::clear);
    }

    /// Forgets everything if the guide has taken back answers, which the TT may hold.
    pub(crate) fn follow_guide(&mut self, revision: usize) {
        if std::mem::replace(&mut self.guide_revision, revision) != revision {
            self.clear();
        }
    }

    /// Readies the TT and lists the root moves with the guide's advice, unless there are none.
    pub(crate) fn prepare(
        &mut self,
        game: &Game,
        limits: &Limits,
        observer: &mut dyn Observer,
        ask_guide: &mut dyn FnMut(&mut [RootAdvice]),
    ) -> ControlFlow<Outcome, Vec<RootAdvice>> {
        let mut moves = game.position().legal_moves();
        if moves.is_empty() {
            let score = if game.position().in_check() { Score::mated_in(0) } else { Score::ZERO };
            let lines = smallvec![Line { score, ..Line::default() }];
            let outcome = Outcome { lines, ..Outcome::default() };
            observer.report(&outcome);
            return Break(outcome);
        }
        if moves.iter().any(|mv| limits.root_moves.contains(mv)) {
            moves.retain(|mv| limits.root_moves.contains(mv));
        }
        let mut advice: Vec<_> = moves.iter().copied().map(RootAdvice::new).collect();
        ask_guide(&mut advice);
        if !advice.iter().all(|advice| moves.contains(&advice.mv)) {
            tracing::warn!("ignoring a guide that changed the moves at the root");
            advice = moves.into_iter().map(RootAdvice::new).collect();
        }

        if !self.tt.is_allocated()
            && let Err(error) = self.tt.resize(DEFAULT_TABLE_MEGABYTES)
        {
            tracing::warn!(%error, "searching without a useful table");
            self.tt = TranspositionTable::minimal();
        }
        self.tt.new_search();
        Continue(advice)
    }

    /// Has every thread run `algorithm` until the caller's is done. Where all run the same
    /// alpha-beta search, this is Lazy SMP: helpers help only through the TT.
    pub(crate) fn run(
        &mut self,
        job: Job<'_>,
        observer: &mut dyn Observer,
        algorithm: Algorithm<'_>,
        main: Main<'_>,
        helpers: Vec<Helper<'_>>,
    ) -> Outcome {
        let (parameters, isa) = (self.parameters, self.isa);
        let selective_threads = self.threads.len().saturating_sub(self.full_depth_threads);
        let (tt, progress) = (&self.tt, Progress::default());
        let shared = &Shared { job, tt, parameters, selective_threads, progress };
        let (main_data, helper_data) = self.threads.split_at_mut(1);

        thread::scope(|scope| {
            // Also when an observer panics, or the scope would wait for the helpers for ever.
            let _finish = shared.progress.finish_on_drop();
            for ((data, mut helper), number) in helper_data.iter_mut().zip(helpers).zip(1..) {
                let help = move || {
                    let worker = Worker::new(shared, data, number);
                    helper(isa, worker, &mut |search| algorithm(search, &mut |_: &Report| {}));
                };
                let builder = thread::Builder::new().name("search".into()).stack_size(STACK_SIZE);
                if let Err(error) = builder.spawn_scoped(scope, help) {
                    tracing::warn!(%error, "searching with fewer threads than asked for");
                    break;
                }
            }
            let worker = Worker::new(shared, &mut main_data[0], 0);
            main(isa, worker, &mut |search| algorithm(search, observer))
        })
    }
}

/// For how many of `count` more threads the system grants address space. None is touched or kept.
fn room_for_threads(count: usize) -> usize {
    let reserve = |_| {
        let mut block = Vec::<u8>::new();
        block.try_reserve_exact(THREAD_BYTES).ok().map(|()| block)
    };
    let mut blocks = Vec::with_capacity(count);
    blocks.extend((0..count).map_while(reserve));
    // The compiler may take an allocation that is never used as granted.
    std::hint::black_box(blocks).len()
}
