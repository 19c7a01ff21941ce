//! Training the logistic evaluation on shards.
//!
//! The teacher is the search that scored the shards. Its scores, turned into probabilities, are
//! the soft targets of mini-batch gradient descent. Temperature and neutral offset are then fitted
//! on held-out games.
//!
//! ```
//! use tabiya_train::logistic::{Settings, train};
//! use tabiya_train::shard::ShardSet;
//! # use tabiya_train::{Player, Run, datagen};
//! # let folder = tempfile::tempdir()?;
//! # let (games, player) = (folder.path(), Player::hce(Default::default()));
//! # datagen::generate(&datagen::Settings::new(1).with_games(30), &player, &Run::new(games, 0..1), &|_| {})?;
//!
//! let settings = Settings::default().with_epochs(10).with_validation_percent(40.0);
//! let (model, report) = train(&ShardSet::open(&[games])?, &settings, &mut |_| {})?;
//! println!("{report}\n{model}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod example;
mod fit;
mod report;
mod settings;

use tabiya_logistic::{Calibration, Logistic, ModelError, features};

use self::example::Example;
pub use self::report::{Epoch, Report};
pub use self::settings::Settings;
use crate::filter::{HoldOut, fraction, sigmoid};
use crate::setting::SettingError;
use crate::shard::{ShardError, ShardSet};

/// Why training gave no model.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// A shard could not be read.
    #[error(transparent)]
    Shard(#[from] ShardError),
    /// One side of the split is empty.
    #[error(
        "there are {training} quiet positions to train on and {held_out} held out, and both are \
         needed; give more games, with different first positions"
    )]
    TooFewGames {
        /// The positions to train on.
        training: usize,
        /// The positions of held-out games.
        held_out: usize,
    },
    /// The fit ended outside what a model may hold.
    #[error("the fit is unusable ({0}); give more games or a lower rate")]
    Unusable(#[from] ModelError),
}

/// Fits a model to the positions of `shards` that have a [target](crate::shard::Labelled::target),
/// calling `progress` after each epoch.
///
/// # Errors
///
/// If a setting is out of range, a shard cannot be read, or the games are too few to fit.
pub fn train(
    shards: &ShardSet,
    settings: &Settings,
    progress: &mut dyn FnMut(&Epoch),
) -> Result<(Logistic, Report), TrainError> {
    settings.check()?;
    let [mut training, held_out] = read(shards, settings)?;
    if training.is_empty() || held_out.is_empty() {
        return Err(TrainError::TooFewGames { training: training.len(), held_out: held_out.len() });
    }
    let mut history = Vec::new();
    let (weights, best_epoch) = fit::descend(&mut training, &held_out, settings, &mut |epoch| {
        progress(&epoch);
        history.push(epoch);
    });
    let (slope, shift) = fit::calibrate(&weights, &held_out);
    let mut calibration = Calibration::new(settings.scale);
    calibration.temperature = (1.0 / slope) as f32;
    calibration.neutral_offset = -shift as f32 * settings.scale;
    let model = Logistic::new(weights, calibration)?;
    let report = Report::new(&model, &training, &held_out, history, best_epoch);
    Ok((model, report))
}

/// The examples to train on, and those of held-out games.
fn read(shards: &ShardSet, settings: &Settings) -> Result<[Vec<Example>; 2], ShardError> {
    let kept = settings.positions as f64 / shards.positions() as f64;
    let mut hold_out = HoldOut::new(settings.validation_percent);
    let mut parts = [Vec::new(), Vec::new()];
    for record in shards.records() {
        let record = record?;
        let labelled = record.labelled().filter(|labelled| fraction(&labelled.position) < kept);
        parts[usize::from(hold_out.takes(&record))].extend(labelled.filter_map(|labelled| {
            let centipawns = labelled.target()? as f32;
            let target = sigmoid(centipawns / settings.scale);
            Some(Example { features: features(&labelled.position), centipawns, target })
        }));
    }
    Ok(parts)
}
