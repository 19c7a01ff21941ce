//! The inputs that a position switches on, and those that differ between two positions.
//!
//! Differences are found by comparing boards, not by reading moves. So castling, promotion and
//! en passant are no special cases, and one update can span any number of plies.

mod list;
mod pawn_pairs;
mod pieces;
mod relations;
mod threats;
mod view;

pub(crate) use list::InputLists;
pub(crate) use pieces::{PieceInputs, changed_squares};
pub(crate) use relations::Relations;
pub(crate) use view::View;
