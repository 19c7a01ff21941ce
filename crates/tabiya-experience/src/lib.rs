#![doc = include_str!("../README.md")]
// Much of what the table offers inside the crate serves the learner, which needs files.
#![cfg_attr(not(feature = "files"), allow(dead_code))]

mod backup;
mod bloom;
mod branch;
mod entry;
mod expansion;
mod guide;
mod history;
mod listing;
mod outlook;
mod profile;
pub mod shashchess;
mod size;
mod statistics;
mod table;
mod tree;
mod view;

#[cfg(feature = "files")]
mod compaction;
#[cfg(feature = "files")]
mod edit;
#[cfg(feature = "files")]
mod error;
#[cfg(feature = "files")]
mod event;
#[cfg(feature = "files")]
mod file;
#[cfg(feature = "files")]
mod folder;
#[cfg(feature = "files")]
mod format;
#[cfg(feature = "files")]
mod game_log;
#[cfg(feature = "files")]
mod import;
#[cfg(feature = "files")]
mod journal;
#[cfg(feature = "files")]
mod learner;
#[cfg(feature = "files")]
mod pgn;
#[cfg(feature = "files")]
mod plan;
#[cfg(feature = "files")]
mod recording;
#[cfg(feature = "files")]
mod scored_game;
#[cfg(feature = "files")]
mod settings;
#[cfg(feature = "files")]
mod store;
#[cfg(feature = "files")]
mod variations;

pub use backup::Backup;
pub use entry::{Entry, Record};
pub use expansion::Expansion;
pub use guide::ExperienceGuide;
pub use listing::{Listing, TreeListing};
pub use profile::Profile;
pub use statistics::Statistics;
pub use table::Table;
pub use tree::{Tree, TreeLine};
pub use view::TableView;

#[cfg(feature = "files")]
pub use {
    compaction::Retention,
    error::{Error, ErrorKind},
    event::Event,
    file::Damage,
    import::Import,
    learner::Learner,
    plan::{Action, Finding, Occasion, Plan},
    scored_game::ScoredGame,
    settings::{Book, Settings},
    store::Store,
};
