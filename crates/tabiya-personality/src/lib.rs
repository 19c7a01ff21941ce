//! Alexander Shashin's way to play a position: attack like Tal when ahead, manoeuvre like
//! Capablanca when level, and defend like Petrosian when behind.
//!
//! A [`Class`] says which a score calls for. A [`Personality`] is a [`Guide`](tabiya_eval::Guide)
//! that changes a search's static scores and its pruning to suit.
//!
//! ```
//! use tabiya_board::Position;
//! use tabiya_eval::{Guide, Score};
//! use tabiya_personality::{Class, Personality};
//!
//! assert_eq!(Class::of(Score::cp(20)), Class::CapablancaTal);
//! assert_eq!(Class::of(Score::cp(-50)).to_string(), "Petrosian");
//!
//! // A lead counts for more while there are pieces to attack with.
//! let lead = Score::cp(200);
//! assert!(Personality::auto().adjust(&Position::start(), lead) > lead);
//! ```

mod class;
mod features;
mod guide;
mod taste;

pub use class::Class;
pub use guide::Personality;
