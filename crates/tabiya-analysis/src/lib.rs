#![doc = include_str!("../README.md")]

mod analyst;
mod chances;
#[cfg(feature = "experience")]
pub mod experience;
mod judgement;
pub mod openings;
mod ratings;
mod report;
mod review;
mod suite;
#[cfg(feature = "uci")]
mod uci;

pub use analyst::{Analyst, Stopped};
pub use judgement::{Judgement, Thresholds};
pub use ratings::Ratings;
pub use report::HtmlReport;
pub use review::{Assessment, Journal, JournalError, MoveReview, Review, Summary};
pub use suite::{
    Attempt, Effort, MateVerdict, Points, Problem, ProblemError, SuiteError, SuiteReader, Tally,
    Totals,
};
pub use tabiya_personality::Class;
pub use tabiya_skill::{Estimate, Rating};
#[cfg(feature = "uci")]
pub use uci::{UciError, UciSearch};
