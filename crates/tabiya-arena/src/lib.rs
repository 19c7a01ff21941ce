//! Matches between UCI programs, and the statistics that say who is stronger.
//!
//! A [`Match`] plays each opening with both colours, appends every game to a PGN file, and resumes
//! from that file. An engine that crashes, hangs or moves illegally loses the game and is restarted.
//!
//! ```no_run
//! use std::sync::atomic::AtomicBool;
//! use tabiya_arena::{Match, Openings, Player, Report, Sprt};
//!
//! let player = |program, name| Player::with_settings(program, &["tc=1+0.01"], &[name]);
//! let mut contest = Match::new(vec![player("./new", "name=new")?, player("./old", "name=old")?]);
//! contest.openings = Openings::read(tabiya_pgn::Input::open("book.epd")?, None)?.shuffled(1);
//! contest.sprt = Some(Sprt::new(0.0, 10.0)?);
//! contest.games = 20_000;
//!
//! let standings = contest.run(&AtomicBool::new(false), |_event| {})?;
//! println!("{}", Report::new(&standings, None, contest.sprt)?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The statistics work on results from anywhere:
//!
//! ```
//! use tabiya_arena::{Anchor, Ratings, Results};
//! use tabiya_board::GameResult::{Draw, WhiteWins};
//!
//! let mut results = Results::default();
//! for _ in 0..50 {
//!     results.add_pair("new", "old", [WhiteWins, Draw]);
//! }
//! let ratings = Ratings::new(&results, Some(&Anchor::new("old", 2800)))?;
//! assert_eq!(ratings.rows()[0].elo.round(), 2991.0);
//! println!("{ratings}");
//! # Ok::<(), tabiya_arena::RatingError>(())
//! ```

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
