//! Scores, winning chances, and the two traits through which a search learns about chess:
//! an [`Evaluator`] scores positions, and a [`Guide`] adds outside knowledge.
//!
//! ```
//! use tabiya_board::{Position, Role};
//! use tabiya_eval::{Evaluator, Score};
//!
//! #[derive(Clone)]
//! struct PawnCounter;
//!
//! impl Evaluator for PawnCounter {
//!     fn evaluate(&mut self, position: &Position) -> Score {
//!         let pawns = |color| position.pieces(color, Role::Pawn).count() as i32;
//!         let us = position.side_to_move();
//!         Score::cp(100 * (pawns(us) - pawns(!us)))
//!     }
//! }
//!
//! let position: Position = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1".parse()?;
//! assert_eq!(PawnCounter.evaluate_fresh(&position).to_string(), "-1.00");
//! # Ok::<(), tabiya_board::FenError>(())
//! ```

mod chances;
mod evaluator;
mod guide;
mod score;

pub use chances::{Chances, ChancesModel};
pub use evaluator::{Blend, Evaluator};
pub use guide::{Guide, Recollection, RootAdvice, Selectivity, TableResult, Unguided};
pub use score::{Bound, Score};

/// The most plies that a search looks ahead of its root.
pub const MAX_PLY: usize = 128;
