#![doc = include_str!("../README.md")]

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
