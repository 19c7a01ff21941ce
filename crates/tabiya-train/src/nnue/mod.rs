//! Training a network on the processor.
//!
//! A run lives in a folder. After every epoch it replaces the [`NETWORK`], [`LOSS_CURVE`] and
//! [`CHECKPOINT`] there, and opening the same folder again continues where it stopped.
//!
//! ```
//! use tabiya_train::nnue::{NETWORK, Session, Settings, Trainer};
//! use tabiya_train::shard::ShardSet;
//! # use tabiya_train::{Player, Run, datagen};
//! # let folder = tempfile::tempdir()?;
//! # let (games, run) = (folder.path().join("games"), folder.path().join("run"));
//! # let player = Player::hce(Default::default());
//! # datagen::generate(&datagen::Settings::new(1).with_games(3), &player, &Run::new(&games, 0..1), &|_| {})?;
//!
//! let settings = Settings::default().with_width(32).with_epochs(2).with_validation_percent(0.0);
//! let shards = ShardSet::open(&[games])?;
//! let mut trainer = Trainer::open(&settings, shards, Session::new(&run), &mut |_| {})?;
//! while let Some(epoch) = trainer.next_epoch(&mut |_| {})? {
//!     println!("epoch {}: loss {}", epoch.number, epoch.training.score);
//! }
//! assert_eq!(tabiya_nnue::Network::load(run.join(NETWORK))?.width(), 32);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checkpoint;
mod epoch;
mod error;
mod folder;
mod growth;
mod optimiser;
mod pass;
mod plot;
mod pool;
mod settings;
mod shape;
mod start;
mod td_lambda;
#[cfg(test)]
mod tests;
mod trainer;
mod weights;

pub use checkpoint::{Checkpoint, CheckpointError};
pub use epoch::{Epoch, Loss};
pub use error::TrainError;
pub use folder::{CHECKPOINT, LOSS_CURVE, NETWORK};
pub use growth::Growth;
pub(crate) use pool::positions_in_memory;
pub use settings::Settings;
pub use start::{Start, StartError};
pub use trainer::{Session, Trainer};
