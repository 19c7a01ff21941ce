//! Training a model of people's moves on rated games, or adapting one to one person.
//!
//! A run lives in a folder. It first searches the positions, and keeps their scores in [`SCORES`]
//! until it ends. After every epoch it replaces the [`MODEL`], [`CURVES`] and [`CHECKPOINT`] there.
//! Opening the same folder again continues where it stopped.
//!
//! ```
//! use tabiya_human::Model;
//! use tabiya_pgn::{Filter, Reader};
//! use tabiya_train::human::{Games, MODEL, Session, Settings, Trainer};
//! # let folder = tempfile::tempdir()?;
//! # let run = folder.path();
//!
//! let pgn = "[White \"Ann\"] [WhiteElo \"1400\"] 1. b3 e5 2. Bb2 Nc6 3. e3 *";
//! let mut filter = Filter::default();
//! filter.set("player", "Ann")?;
//! let mut games = Games::new(Games::DEFAULT_LIMIT);
//! for record in Reader::new(pgn.as_bytes()) {
//!     games.add(&record?, &filter);
//! }
//!
//! let session = Session::new(run).with_start_from(Some(Model::embedded()));
//! let mut trainer = Trainer::open(&Settings::adapting().with_epochs(1), games, session)?;
//! while let Some(epoch) = trainer.next_epoch(&mut |_| {})? {
//!     println!("{epoch:?}");
//! }
//! assert_eq!(Model::read(run.join(MODEL))?.player_rating(), Some(1400.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checkpoint;
mod chunks;
mod epoch;
mod error;
mod folder;
mod games;
mod settings;
mod trainer;

pub use epoch::{Epoch, Report};
pub use error::TrainError;
pub use folder::{CHECKPOINT, CURVES, MODEL, SCORES};
pub use games::{Counts, Games};
pub use settings::{Session, Settings};
pub use trainer::Trainer;
