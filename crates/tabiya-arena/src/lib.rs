#![doc = include_str!("../README.md")]

mod adjudication;
mod contest;
mod fingerprint;
mod game;
mod journal;
mod limits;
mod openings;
mod player;
mod record;
mod report;
mod runner;
mod schedule;
mod standings;
mod stats;
mod summary;
mod table;
mod text;
mod warning;
mod worker;

pub use adjudication::{Adjudication, Agreement};
pub use contest::{Event, Match, MatchError};
pub use journal::JournalError;
pub use limits::{Limits, TimeControl, TimeError, parse_seconds};
pub use openings::{OpeningError, Openings};
pub use player::{Player, PlayerError};
pub use record::Skipped;
pub use report::Report;
pub use schedule::Format;
pub use standings::Standings;
pub use stats::{
    Anchor, EloModel, Encounter, MAX_PLAYERS, Rating, RatingError, Ratings, Results, Sprt,
    SprtError, Verdict,
};
pub use summary::{Forfeit, GameSummary, Termination};
pub use warning::{Warning, WarningKind};
