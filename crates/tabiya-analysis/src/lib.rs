//! Game review and test suites, for any [`Search`](tabiya_search::Search).
//!
//! An [`Analyst`] holds a search and its limits. It [reviews](Analyst::review) a game, or
//! [attempts](Analyst::attempt) a problem from a suite.
//!
//! ```
//! use tabiya_analysis::{Analyst, Judgement, Problem};
//! use tabiya_hce::Hce;
//! use tabiya_pgn::{Epd, Reader};
//! use tabiya_search::{Control, Limits, Searcher, Signals, Stopwatch};
//!
//! let mut searcher = Searcher::new(Hce::default());
//! let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
//! let mut analyst = Analyst::new(&mut searcher, Limits::depth(6), control);
//!
//! let game = Reader::new(&b"1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"[..]).next().unwrap()?;
//! let review = analyst.review(&game, |_| {})?;
//! assert_eq!(review.moves()[5].judgement, Some(Judgement::Blunder));
//! assert!(review.annotated().to_pgn()?.contains("Nf6 $4"));
//! assert!(review.to_svg().starts_with("<svg"));
//!
//! let epd: Epd = "6k1/5ppp/8/8/8/8/8/R3K3 w - - dm 1;".parse()?;
//! assert!(analyst.attempt(&Problem::try_from(&epd)?)?.is_solved());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analyst;
mod review;
mod suite;

pub use analyst::{Analyst, Stopped};
pub use review::{Assessment, Judgement, MoveReview, Review, Summary, Thresholds};
pub use suite::{Attempt, Effort, MateVerdict, Points, Problem, ProblemError, Tally};
pub use tabiya_personality::Class;
