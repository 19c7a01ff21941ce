//! Deepening the analysis in an experience table, unattended.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, panic, thread};

use tabiya_board::{Game, Position};
use tabiya_eval::Bound;
use tabiya_experience::{Entry, Expansion, Profile, Store};
use tabiya_search::{Clock, Control, Limits, Outcome, STACK_SIZE, Search, Signals, Stopwatch};

/// Why a table stopped growing. All that was finished is in its file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GrowError {
    /// The table's file could not be read or written.
    #[error(transparent)]
    Table(#[from] tabiya_experience::Error),
    /// The system refused a thread.
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
    /// A search gave no move, as when another program has failed.
    #[error("the search gave no move in {0}")]
    NoMove(Box<Position>),
    /// A search gave a move that it was told to leave out, so no line could get an alternative.
    #[error("the engine ignored `searchmoves` in {0}")]
    ExcludedMove(Box<Position>),
}

/// Grows the minimax tree of a table by drop-out expansion, which searches where lines matter most.
///
/// Each search is stored as soon as it ends, and the table is the only state. So a run may be killed
/// and started again, and several may share a table.
///
/// ```
/// use tabiya_analysis::experience::Growth;
/// use tabiya_board::Position;
/// use tabiya_experience::Store;
/// use tabiya_search::{Searcher, Signals};
///
/// let folder = tempfile::tempdir()?;
/// let mut store = Store::open(folder.path().join("my.experience"))?;
/// let mut growth = Growth::new(vec![Position::start()], 500);
/// growth.max_searches = Some(6);
///
/// let mut searcher = Searcher::new(tabiya_hce::Hce::default());
/// assert_eq!(growth.run(&mut store, vec![&mut searcher], &Signals::new(), &|| {})?, 6);
/// assert_eq!(store.table().records().len(), 6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Growth {
    /// The positions to grow from, which all matter alike.
    pub roots: Vec<Position>,
    /// The nodes of one search.
    pub nodes: u64,
    /// Whose scores the searchers give.
    pub profile: Profile,
    /// Ends the run after this many searches.
    pub max_searches: Option<u64>,
    /// No search begins after this time.
    pub max_time: Option<Duration>,
    /// Runs that share a table repeat less of each other's work if this differs.
    pub seed: usize,
}

impl Growth {
    /// A search may take this many times its nodes to reach the depth that its parent needs.
    pub const MAX_OVERRUN: u64 = 8;

    /// No more positions, the roots included, are held in memory to choose the next searches from.
    pub const MAX_POSITIONS: usize = 1_000_000;

    /// Grows from `roots` with about `nodes` nodes a search, until it is stopped.
    pub fn new(roots: Vec<Position>, nodes: u64) -> Self {
        Self {
            roots,
            nodes,
            profile: Profile::default(),
            max_searches: None,
            max_time: None,
            seed: 0,
        }
    }

    /// Runs each of `searchers` on a thread of its own, calls `progress` after each search, and
    /// returns how many there were. It ends early when no line is left to extend.
    ///
    /// # Errors
    /// If the table cannot be written, a thread cannot be started, or a search gives none of the
    /// moves that it was asked about.
    pub fn run(
        &self,
        store: &mut Store,
        mut searchers: Vec<&mut dyn Search>,
        signals: &Signals,
        progress: &(dyn Fn() + Sync),
    ) -> Result<u64, GrowError> {
        let (store, made) = (Mutex::new(store), AtomicU64::new(0));
        let run = Run {
            growth: self,
            store,
            searches: made,
            clock: Stopwatch::start(),
            signals,
            progress,
        };
        // A result may change nothing, as when a deeper score is stored, and must not be asked for again.
        let mut tried = HashSet::new();
        while !run.is_over() {
            let left = self.max_searches.map_or(u64::MAX, |max| max - run.searches());
            let mut batch: Vec<_> = {
                let mut store = lock(&run.store);
                store.refresh()?;
                let tree = store.table().view(self.profile).tree(&self.roots, Self::MAX_POSITIONS);
                // Batches grow with the tree, so that rebuilding it stays a small part of the work.
                let size = searchers.len() * (2 + tree.positions() / 200);
                let is_new = |it: &Expansion| tried.insert((it.position.key(), it.moves.len()));
                tree.expansions().filter(is_new).take(left.min(size as u64) as usize).collect()
            };
            if batch.is_empty() {
                break;
            }
            let turn = self.seed % batch.len();
            batch.rotate_left(turn);
            run.search_all(batch, &mut searchers)?;
        }
        Ok(run.searches())
    }
}

/// What the threads of a run share.
struct Run<'a> {
    growth: &'a Growth,
    store: Mutex<&'a mut Store>,
    searches: AtomicU64,
    clock: Stopwatch,
    signals: &'a Signals,
    progress: &'a (dyn Fn() + Sync),
}

impl Run<'_> {
    fn searches(&self) -> u64 {
        self.searches.load(Ordering::Relaxed)
    }

    fn is_over(&self) -> bool {
        self.signals.is_stopped()
            || self.growth.max_time.is_some_and(|max| self.clock.elapsed() >= max)
            || self.growth.max_searches.is_some_and(|max| self.searches() >= max)
    }

    fn search_all(
        &self,
        batch: Vec<Expansion>,
        searchers: &mut [&mut dyn Search],
    ) -> Result<(), GrowError> {
        let batch = Mutex::new(batch.into_iter());
        let next = || lock(&batch).next().filter(|_| !self.is_over());
        thread::scope(|scope| {
            let mut workers = Vec::new();
            for searcher in searchers {
                let work =
                    || std::iter::from_fn(next).try_for_each(|it| self.expand(&it, *searcher));
                let builder = thread::Builder::new().stack_size(STACK_SIZE);
                workers.push(builder.spawn_scoped(scope, work).map_err(GrowError::Thread)?);
            }
            (workers.into_iter()).try_for_each(|it| {
                it.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
            })
        })
    }

    fn expand(&self, expansion: &Expansion, searcher: &mut dyn Search) -> Result<(), GrowError> {
        let Growth { nodes, profile, .. } = *self.growth;
        {
            let mut store = lock(&self.store);
            store.refresh()?;
            if expansion.is_done(store.table().view(profile)) {
                return Ok(());
            }
        }
        let (game, clock) = (Game::from(expansion.position), Stopwatch::start());
        let mut search = |limits: Limits| {
            let limits = limits
                .with_nodes(nodes.saturating_mul(Growth::MAX_OVERRUN))
                .with_root_moves(expansion.moves.iter().copied());
            searcher.search_with(
                &game,
                &limits,
                Control { clock: &clock, signals: self.signals },
                &mut |_| {},
            )
        };
        let mut outcome = search(Limits::soft_nodes(nodes));
        if outcome.depth < expansion.min_depth.into() && !outcome.score().is_decisive() {
            let deeper = search(Limits::depth(expansion.min_depth.into()));
            outcome = if deeper.depth >= outcome.depth { deeper } else { outcome };
        }
        if self.signals.is_stopped() {
            return Ok(());
        }
        let found =
            best_of(&outcome).ok_or_else(|| GrowError::NoMove(expansion.position.into()))?;
        if !expansion.moves.contains(&found.mv) {
            return Err(GrowError::ExcludedMove(expansion.position.into()));
        }
        let mut store = lock(&self.store);
        let record = expansion.record(store.table().view(profile), found, outcome.elapsed);
        store.merge(&[record])?;
        self.searches.fetch_add(1, Ordering::Relaxed);
        (self.progress)();
        Ok(())
    }
}

/// A line whose score is only a bound has not finished its last depth.
fn best_of(outcome: &Outcome) -> Option<Entry> {
    let line = outcome.lines.first()?;
    let depth = outcome.depth.saturating_sub((line.bound != Bound::Exact).into());
    Some(Entry::new(*line.moves.first()?, line.score, depth))
}

/// A panic reaches the caller when its thread is joined.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
