//! An opponent of chosen strength, for any search that can score several moves exactly (MultiPV).
//!
//! A [`Level`] says how to search and [chooses](Level::choose) among the results. A [`Bandit`]
//! watches the [`quality`] of both sides' moves and finds the level that suits a player.
//!
//! ```
//! use rand::SeedableRng;
//! use tabiya_board::Position;
//! use tabiya_eval::Score;
//! use tabiya_skill::{Bandit, Level, quality};
//!
//! let mut bandit = Bandit::new(Level::nearest(900));
//! let (level, position) = (bandit.opponent(), Position::start());
//!
//! // Search within `level.nodes(&position)` for `level.lines(&position)` lines. Then:
//! let e4 = (position.parse_san("e4")?, Score::cp(30));
//! let a4 = (position.parse_san("a4")?, Score::cp(-20));
//! let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
//! let choice = level.choose(&position, [e4, a4], &mut rng).ok_or("no moves")?;
//!
//! // The player replies with a move worth -200 where the best was worth 0.
//! bandit.record(quality(Score::ZERO, Score::cp(-200)), quality(e4.1, choice.score));
//! assert_eq!(bandit.suggestion(), None, "one move proves nothing");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bandit;
mod choice;
mod level;

pub use bandit::{Arm, ArmReport, Bandit, quality};
pub use choice::{Choice, ChoiceKind};
pub use level::{Knowledge, Level};
