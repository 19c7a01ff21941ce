//! A hand-crafted chess evaluation: tapered, exactly colour-symmetric, in centipawns for the side
//! to move.
//!
//! The code only counts things, such as passed pawns or safe checks. What each is worth comes from
//! [`Weights`], which a text file can replace. The same counts give the score ([`Hce`]), an account
//! of it ([`Explanation`]) and the input of a tuner ([`Coefficients`]).
//!
//! ```
//! use tabiya_board::Position;
//! use tabiya_eval::{Evaluator, Score};
//! use tabiya_hce::{Group, Hce, Weights};
//!
//! let queen_odds: Position = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1".parse()?;
//! let mut hce = Hce::default();
//! assert!(hce.evaluate(&queen_odds) > Score::cp(700));
//! println!("{}", hce.explain(&queen_odds));
//!
//! // A weak opponent that knows nothing of pawn structure or king safety.
//! let naive = Hce::new(Weights::default().without(Group::PawnStructure).without(Group::KingSafety));
//! assert_eq!(naive.explain(&queen_odds).group(Group::KingSafety).white, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod coefficients;
mod evaluation;
mod evaluator;
mod explanation;
mod packed;
mod pawn_cache;
mod terms;
#[cfg(feature = "tune")]
pub mod tune;
mod weights;

pub use coefficients::Coefficients;
pub use evaluator::Hce;
pub use explanation::{Explanation, GroupScore};
pub use terms::Group;
pub use weights::{LoadError, ParseError, ParseFault, Weight, Weights};
