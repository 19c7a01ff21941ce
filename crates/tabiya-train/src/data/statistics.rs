//! Counts over a set of shards.

use std::collections::BTreeMap;

use serde::Serialize;
use tabiya_board::GameResult;

use crate::shard::{Record, ShardError, ShardSet};

/// What a set of shards holds.
///
/// ```
/// use tabiya_train::data::Statistics;
/// use tabiya_train::shard::ShardSet;
/// use tabiya_train::{Player, Run, datagen};
///
/// let folder = tempfile::tempdir()?;
/// let (settings, player) = (datagen::Settings::new(1).with_games(3), Player::hce(Default::default()));
/// datagen::generate(&settings, &player, &Run::new(folder.path(), 0..1), &|_| {})?;
/// assert_eq!(Statistics::of(&ShardSet::open(&[folder.path()])?)?.games, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// How many shards each job made, by its description.
    pub jobs: BTreeMap<String, u64>,
    /// Shards.
    pub shards: u64,
    /// Bytes of packed records.
    pub bytes: u64,
    /// Games, however many records each was split into.
    pub games: u64,
    /// Games that White won.
    pub white_wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games that Black won.
    pub black_wins: u64,
    /// Games whose result is unknown.
    pub without_result: u64,
    /// Games whose result was called from the scores.
    pub adjudicated: u64,
    /// Positions with a score.
    pub positions: u64,
    /// Of those, the ones that training uses.
    pub trainable: u64,
    /// Trainable positions by the size of their score: below each of [`Self::SCORE_BOUNDS`], and
    /// the rest.
    pub by_score: [u64; 6],
    /// Trainable positions by their pieces: up to 8, 16, 24 and 32.
    pub by_pieces: [u64; 4],
}

impl Statistics {
    /// The centipawns that divide [`Self::by_score`].
    pub const SCORE_BOUNDS: [i32; 5] = [50, 100, 200, 400, 800];

    /// Reads every game of `shards`.
    ///
    /// # Errors
    ///
    /// At the first shard that cannot be read.
    pub fn of(shards: &ShardSet) -> Result<Self, ShardError> {
        let mut statistics = Self::default();
        for header in shards.headers() {
            *statistics.jobs.entry(header.job.to_string()).or_default() += 1;
            statistics.shards += 1;
            statistics.bytes += u64::from(header.body_bytes);
        }
        for record in shards.records() {
            statistics.add(&record?);
        }
        Ok(statistics)
    }

    fn add(&mut self, record: &Record) {
        if !record.same_game {
            self.games += 1;
            self.adjudicated += u64::from(record.adjudicated);
            *match record.result {
                Some(GameResult::WhiteWins) => &mut self.white_wins,
                Some(GameResult::Draw) => &mut self.draws,
                Some(GameResult::BlackWins) => &mut self.black_wins,
                None => &mut self.without_result,
            } += 1;
        }
        for labelled in record.labelled() {
            self.positions += 1;
            if let Some(score) = labelled.target() {
                self.trainable += 1;
                self.by_score[Self::SCORE_BOUNDS.partition_point(|&low| low <= score.abs())] += 1;
                self.by_pieces[(labelled.position.occupied().count() as usize - 1) / 8] += 1;
            }
        }
    }
}
