//! What large tables cost: opening one, the memory that it takes, and probing it.
//!
//! `max alloc` is the peak of the heap.

use std::path::Path;
use std::time::Duration;

use divan::counter::ItemsCount;
use divan::{AllocProfiler, Bencher, black_box};
use rand::seq::IndexedRandom;
use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Game, Key, Position};
use tabiya_eval::{Guide, Score};
use tabiya_experience::{Entry, Finding, Learner, Occasion, Record, Settings, Store};
use tempfile::NamedTempFile;

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

fn main() {
    divan::main();
}

/// Calls `work` with the path of a file of random records.
fn with_file(records: usize, work: impl FnOnce(&Path)) {
    let folder = tempfile::tempdir().unwrap();
    let file = NamedTempFile::new_in(&folder).unwrap();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let entry = Entry::new(Position::start().legal_moves()[0], Score::cp(10), 20);
    let mut store = Store::open(&file).unwrap();
    for _ in 0..records / 10_000 {
        let batch: Vec<_> =
            (0..10_000).map(|_| Record { key: Key(rng.next_u64()), entry }).collect();
        store.merge(&batch).unwrap();
    }
    drop(store);
    work(file.path());
}

/// Positions along random games, more than the processor's caches hold words of the filter for.
fn positions() -> Vec<Position> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let step = |position: &Position| {
        let mv = position.legal_moves().choose(&mut rng).copied();
        let mv = mv.filter(|_| position.fullmove_number() < 40);
        Some(mv.map_or_else(Position::start, |mv| position.play_unchecked(mv)))
    };
    std::iter::successors(Some(Position::start()), step).take(50_000).collect()
}

#[divan::bench(args = [300_000, 3_000_000, 30_000_000], sample_count = 3, sample_size = 1)]
fn open(bencher: Bencher, records: usize) {
    with_file(records, |path| {
        bencher.counter(ItemsCount::new(records)).bench_local(|| Store::open(path).unwrap());
    });
}

#[divan::bench(args = [30_000, 3_000_000], sample_count = 50)]
fn recall_unknown_positions(bencher: Bencher, records: usize) {
    with_file(records, |path| {
        let mut learner = Learner::new(Store::open(path).unwrap(), Settings::default());
        let (game, mut guide, positions) = (Game::default(), learner.guide(), positions());
        learner.plan(&game, Occasion::Fixed, &[]);
        guide.advise_root(&game, &mut []);
        bencher.counter(ItemsCount::new(positions.len())).bench_local(|| {
            black_box(&positions).iter().filter_map(|position| guide.recall(position)).count()
        });
    });
}

/// All that a move costs outside its search.
#[divan::bench(sample_count = 1000, sample_size = 1)]
fn plan_and_record(bencher: Bencher) {
    with_file(300_000, |path| {
        let mut learner = Learner::new(Store::open(path).unwrap(), Settings::default());
        let mut games = positions().into_iter().cycle().map(Game::from);
        bencher.bench_local(|| {
            let game = games.next().unwrap();
            let plan = learner.plan(&game, Occasion::Fixed, &[]);
            let moves = game.position().legal_moves();
            learner.record(&game, &plan, &[Finding::new(&moves, Score::ZERO, 9)], Duration::ZERO);
        });
    });
}
