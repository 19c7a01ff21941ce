//! A chess engine's lasting memory: what its searches found, and how its games then went.
//!
//! | Type | Job |
//! |---|---|
//! | [`Table`] | The [entries](Entry) of each position, in memory. |
//! | [`Store`] | A table and its file, which several processes may share and any may be killed over. |
//! | [`Backup`] | Q-learning: carries scores from the end of a game towards its start. |
//! | [`Learner`] | All that an engine does with a store, before and after each search and game. |
//! | [`ExperienceGuide`] | Steers a search by the table. |
//! | [`shashchess`] | The files of ShashChess and BrainLearn. |
//!
//! ```
//! use tabiya_board::Game;
//! use tabiya_eval::Score;
//! use tabiya_experience::{Finding, Learner, Occasion, Settings, Store};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("my.experience");
//! let mut learner = Learner::new(Store::open(&path)?, Settings::default());
//!
//! let game = Game::default();
//! let plan = learner.plan(&game, Occasion::Analysis, &[]);
//! // A search that is guided by `learner.guide()` goes here.
//! let e4 = game.position().parse_san("e4")?;
//! learner.record(&game, &plan, &[Finding::new(&[e4], Score::cp(30), 18)], Default::default());
//!
//! let later = Store::open_read_only(&path)?;
//! let known = later.table().moves(game.position());
//! assert_eq!((known[0].mv, known[0].depth), (e4, 18));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backup;
mod choice;
mod entry;
mod error;
mod filter;
mod format;
mod guide;
mod journal;
mod learner;
pub mod shashchess;
mod store;
mod table;

pub use backup::Backup;
pub use choice::Listing;
pub use entry::{Entry, Record};
pub use error::{Error, ErrorKind};
pub use guide::ExperienceGuide;
pub use learner::{Action, Book, Finding, Learner, News, Occasion, Plan, Settings};
pub use store::{Damage, Retention, Store};
pub use table::{Statistics, Table};
