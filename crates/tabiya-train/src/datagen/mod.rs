//! Seeded self-play into shards.
//!
//! ```
//! use tabiya_train::datagen::{Settings, generate};
//! use tabiya_train::{Player, Run};
//!
//! let folder = tempfile::tempdir()?;
//! let settings = Settings::new(1).with_games(4).with_ending_percent(50);
//! let player = Player::hce(Default::default());
//! let made = generate(&settings, &player, &Run::new(folder.path(), 0..1), &|_| {})?;
//! println!("{} positions", made.positions);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod game;
mod openings;
mod settings;

use rand::Rng;

pub(crate) use game::{Adjudication, play_game};
pub(crate) use openings::random_opening;
pub use settings::Settings;

use crate::player::{Player, node_limits};
use crate::random;
use crate::run::{Made, Progress, Run, RunError};
use crate::scoring::Scorer;

/// Plays the shards of `run` that its folder lacks, calling `report` at the start and after each.
///
/// # Errors
///
/// If a setting is out of range, the folder holds shards that are damaged or were made with other
/// settings or by a build that searches differently, or a shard cannot be written.
pub fn generate(
    settings: &Settings,
    player: &Player,
    run: &Run,
    report: &(dyn Fn(Progress) + Sync),
) -> Result<Progress, RunError> {
    let job = settings.job(player)?;
    // Mixing in the whole job gives a new network new openings, even under the same seed.
    let job_hash = job.checksum().into();
    let make = |shard| -> Made {
        let scorer =
            &mut Scorer::new(player, node_limits(settings.soft_nodes, settings.hard_nodes))?;
        let play = |number| {
            let random = &mut random::stream(&[settings.seed, job_hash, shard, number]);
            scorer.clear();
            let is_ending = random.random_ratio(settings.ending_percent, 100);
            let play_out = random.random_ratio(settings.play_out_percent, 100) || is_ending;
            let start = if is_ending {
                openings::random_ending(random)
            } else {
                random_opening(settings, scorer, random)?
            };
            let adjudication = Adjudication { win_score: settings.win_score, play_out };
            play_game(start, &mut [&mut *scorer], adjudication, &run.interrupt)
        };
        (0..settings.games.into()).map(play).collect()
    };
    run.execute(&job, &make, report)
}
