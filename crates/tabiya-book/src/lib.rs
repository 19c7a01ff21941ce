#![doc = include_str!("../README.md")]

mod book;
mod book_move;
mod build;
mod drill;
mod error;
mod explore;
mod knn;
mod limits;
mod polyglot;
mod repertoire;
mod route;
mod tree;

pub use book::Book;
pub use book_move::BookMove;
pub use build::{BookBuilder, KnnBuilder, KnnOptions, PolyglotBuilder, PolyglotOptions};
pub use drill::{Answer, Drill, Progress, Step, Summary};
pub use error::{BuildError, OpenError, ReadError, SaveError};
pub use explore::{
    Departure, Explorer, ExplorerBuilder, ListedGame, Opening, OpeningNames, OpeningNamesError,
    Scope, Stats, Trace, WeakLine,
};
pub use limits::{MAX_KNN_POSITIONS, MAX_LISTED, MAX_POLYGLOT_ENTRIES, MAX_TREE_PLIES};
pub use repertoire::Repertoire;
pub use route::Route;
pub use tree::{Branch, Figures, Tree, View};
