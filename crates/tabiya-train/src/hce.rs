//! Tuning the hand-crafted evaluation on shards.
//!
//! ```
//! use tabiya_hce::Weights;
//! use tabiya_train::hce::{Settings, train};
//! use tabiya_train::shard::ShardSet;
//! # use tabiya_train::{Player, Run, datagen};
//! # let folder = tempfile::tempdir()?;
//! # let (games, player) = (folder.path(), Player::hce(Default::default()));
//! # datagen::generate(&datagen::Settings::new(1).with_games(2), &player, &Run::new(games, 0..1), &|_| {})?;
//!
//! let settings = Settings::default().with_result_share(0.25);
//! let tuned = train(&Weights::default(), &ShardSet::open(&[games])?, &settings, &mut |_| {})?;
//! assert!(tuned.to_string().starts_with("tabiya-hce"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use tabiya_hce::Weights;
use tabiya_hce::tune::{self, Progress, TuneError};

use crate::filter::{fraction, sigmoid};
use crate::setting::{SettingError, check, setters};
use crate::shard::{Labelled, ShardError, ShardSet};

/// Which positions to tune on, and towards what.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The game result's share of the target; the rest is the search's score.
    pub result_share: f32,
    /// Data with more scored positions than this is thinned evenly to about this many.
    pub positions: u64,
    /// The tuner's own settings. Its sigmoid also turns scores into targets.
    pub tuner: tune::Settings,
}

impl Default for Settings {
    fn default() -> Self {
        Self { result_share: 0.5, positions: 4_000_000, tuner: tune::Settings::new(170.0) }
    }
}

/// Why tuning gave no weights.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// A shard could not be read.
    #[error(transparent)]
    Shard(#[from] ShardError),
    /// The tuner refused its settings or data.
    #[error(transparent)]
    Tune(#[from] TuneError),
}

/// Tunes `start` on the positions of `shards` that have a [target](Labelled::target), calling
/// `report` before the first epoch and after each.
///
/// # Errors
///
/// If a setting is out of range, a shard cannot be read, or there is nothing to tune on.
pub fn train(
    start: &Weights,
    shards: &ShardSet,
    settings: &Settings,
    report: &mut dyn FnMut(&Progress),
) -> Result<Weights, TrainError> {
    check("result share", settings.result_share, 0.0..=1.0)?;
    // The tuner cannot be stopped once it has begun, so damage must come to light first.
    shards.records().try_for_each(|record| record.map(drop))?;

    let kept = settings.positions as f64 / shards.positions() as f64;
    let mut failure = None;
    let records = shards.records().map_while(|record| record.map_err(|e| failure = Some(e)).ok());
    let examples = records
        .flat_map(|record| record.labelled().collect::<Vec<_>>())
        .filter(|labelled| fraction(&labelled.position) < kept)
        .filter_map(|labelled| Some((labelled.position, settings.target(&labelled)?)));
    let tuned = tune::tune(start, examples, &settings.tuner, report);
    failure.map_or_else(|| Ok(tuned?), |error| Err(error.into()))
}

impl Settings {
    setters! {
        with_result_share(result_share: f32),
        with_positions(positions: u64),
        with_tuner(tuner: tune::Settings),
    }

    /// The points that the side to move should expect.
    fn target(&self, labelled: &Labelled) -> Option<f32> {
        let by_score = sigmoid(labelled.target()? as f32 / self.tuner.sigmoid_scale);
        let us = labelled.position.side_to_move();
        let by_result = labelled.result.map_or(by_score, |result| result.points(us) as f32);
        Some((by_score + self.result_share * (by_result - by_score)).clamp(0.0, 1.0))
    }
}
