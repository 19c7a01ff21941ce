//! Shards: the files that hold training data, as whole games with a score for each move.
//!
//! ```
//! use tabiya_board::{GameResult, Position};
//! use tabiya_eval::Score;
//! use tabiya_train::shard::{Job, Record, Shard};
//!
//! let start = Position::start();
//! let mut game = Record::new(start);
//! game.push(start.parse_san("e4")?, Some(Score::cp(30)))?;
//! game.result = Some(GameResult::Draw);
//!
//! let shard = Shard::new(Job::new("example"), 0, &[game.clone()])?;
//! let copy = Shard::from_bytes(&shard.to_bytes())?;
//! assert_eq!(copy.into_records().next().transpose()?, Some(game));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod file;
mod header;
mod record;
mod set;

pub use error::{FormatError, ShardError};
pub use file::Shard;
pub use header::{Header, Job, MAX_BODY_BYTES};
pub use record::{Labelled, Record, RecordError};
pub use set::{EXTENSION, ShardSet};
