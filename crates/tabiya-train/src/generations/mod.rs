//! Improving a network by generations: self-play with the best network, training on recent games,
//! and a match that decides whether the candidate becomes the best.
//!
//! A [`Loop`] lives in a folder. It can be killed at any moment, and opening the folder again
//! continues it.
//!
//! ```
//! use tabiya_train::datagen;
//! use tabiya_train::generations::{BEST, Loop, Session, Settings};
//!
//! let folder = tempfile::tempdir()?;
//! // Far too little to learn from: the defaults take minutes for each generation.
//! let settings = Settings::default()
//!     .with_self_play(datagen::Settings::new(1).with_games(2))
//!     .with_positions(100)
//!     .with_match_games(2)
//!     .with_match_nodes(1);
//! let mut training = Loop::open(settings, Session::new(folder.path()))?;
//! if let Some(generation) = training.next_generation(&|_| {})? {
//!     println!("{:+.0} Elo, promoted: {}", generation.pairs.elo(), generation.is_promoted);
//! }
//! assert!(folder.path().join(BEST).exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod folder;
mod games;
mod promotion;
mod report;
mod runner;
mod settings;
mod state;

pub use error::LoopError;
pub use folder::{BEST, PLOT, TABLE};
pub use promotion::Pairs;
pub use report::Table;
pub use runner::{Event, Loop};
pub use settings::{Session, Settings};
pub use state::Generation;
