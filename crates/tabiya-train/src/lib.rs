//! Training data and trainers for chess evaluations.
//!
//! | Module | Job |
//! |---|---|
//! | [`shard`] | The files that hold scored games. |
//! | [`datagen`] | Makes shards by self-play. |
//! | [`label`] | Makes shards by scoring positions from elsewhere. |
//! | [`data`] | Counts, exports and calibrates on shards. |
//! | [`nnue`] | Trains a network on shards. |
//! | [`hce`] | Tunes the hand-crafted evaluation on shards. |
//! | [`experience`] | Fills a table of experience from games and by self-play. |
//! | [`logistic`] | Trains the logistic evaluation on shards. |
//! | [`openings`] | Plays openings for a book. |
//!
//! Everything is seeded and repeatable, and long work can be killed and run again.
//!
//! ```
//! use tabiya_train::shard::ShardSet;
//! use tabiya_train::{Player, Run, datagen};
//!
//! let folder = tempfile::tempdir()?;
//! let mut settings = datagen::Settings::new(100);
//! settings.games = 1;
//!
//! let player = Player::hce(Default::default());
//! let run = Run::new(folder.path(), 0..2);
//! assert_eq!(datagen::generate(&settings, &player, &run, &|_| {})?.written, 2);
//! assert_eq!(datagen::generate(&settings, &player, &run, &|_| {})?.skipped, 2);
//!
//! for game in ShardSet::open(&[folder.path()])?.records() {
//!     let game = game?;
//!     println!("{} plies, {:?}", game.plies().len(), game.result);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod data;
pub mod datagen;
pub mod experience;
mod file;
mod filter;
pub mod hce;
pub mod label;
pub mod logistic;
pub mod nnue;
pub mod openings;
mod player;
mod plot;
mod random;
mod run;
mod sample;
mod setting;
pub mod shard;

pub use file::replace_file;
pub use filter::SCORE_LIMIT;
pub use player::Player;
pub use run::{Progress, Run, RunError};
pub use setting::SettingError;
