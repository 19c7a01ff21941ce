//! Games and shards for the tests.

use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{GameResult, Position};
use tabiya_eval::Score;
use tabiya_train::shard::{Job, Record, Shard, ShardSet};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/training").join(name)
}

/// Random moves from a double Chess960 start, scored by material and won by whoever ends with more.
pub(crate) fn random_game(seed: u64) -> Record {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let [white, black] = [(); 2].map(|()| random.random_range(0..960));
    let mut record = Record::new(Position::double_chess960(white, black).unwrap());
    for _ in 0..120 {
        let Some(&mv) = record.end().legal_moves().choose(random) else { break };
        record.push(mv, Some(Score::cp(material(record.end())))).unwrap();
    }
    let us = record.end().side_to_move();
    record.result = Some(match material(record.end()) {
        200.. => GameResult::won_by(us),
        ..-199 => GameResult::won_by(!us),
        _ => GameResult::Draw,
    });
    record
}

/// For the side to move.
pub(crate) fn material(position: &Position) -> i32 {
    let worth = |color| -> i32 {
        let roles = tabiya_board::Role::ALL.into_iter().zip([100, 300, 300, 500, 900]);
        roles.map(|(role, worth)| worth * position.pieces(color, role).count() as i32).sum()
    };
    worth(position.side_to_move()) - worth(!position.side_to_move())
}

/// Adds shard `number` to `folder` and opens all that is there.
pub(crate) fn save(folder: &Path, number: u64, records: &[Record]) -> ShardSet {
    let shard = Shard::new(Job::new("test"), number, records).unwrap();
    shard.save(folder.join(format!("{number}.shard"))).unwrap();
    ShardSet::open(&[folder]).unwrap()
}

pub(crate) fn records(path: &Path) -> Vec<Record> {
    ShardSet::open(&[path]).unwrap().records().map(Result::unwrap).collect()
}
