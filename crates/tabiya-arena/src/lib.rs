#![doc = include_str!("../README.md")]

mod adjudication;
mod engine_files;
mod error;
mod event;
mod fingerprint;
mod import;
mod journal;
mod json;
mod limits;
mod openings;
mod player;
mod pool;
mod record;
mod referee;
mod report;
mod runner;
mod sample;
mod schedule;
mod settings;
mod spsa;
mod standings;
mod stats;
mod summary;
mod svg;
mod table;
mod tags;
mod text;
mod warning;
mod worker;

pub use adjudication::{Adjudication, Agreement};
pub use error::{JournalError, MatchError};
pub use event::Event;
pub use import::Skipped;
pub use journal::recorded_command;
pub use limits::{Limits, TimeControl, TimeError, parse_seconds};
pub use openings::{OpeningError, OpeningNote, Openings};
pub use player::{Player, PlayerError};
pub use report::Report;
pub use sample::{Obstacle, SprtSample};
pub use schedule::Format;
pub use settings::Match;
pub use spsa::{Parameter, ParameterError, Spsa};
pub use standings::Standings;
pub use stats::{
    Anchor, EloModel, Encounter, MAX_PLAYERS, Rating, RatingError, Ratings, Results, Sprt,
    SprtError, Verdict,
};
pub use summary::{Forfeit, GameSummary, Termination};
pub use warning::{Warning, WarningKind};
