#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[macro_use]
mod macros;

mod arrow;
pub mod attacks;
mod bitboard;
mod castling;
pub mod cpu;
mod game;
mod key;
mod moves;
mod notation;
mod perft;
mod piece;
mod position;
#[cfg(feature = "serde")]
mod serde_text;
mod square;

pub use arrow::{Arrow, ArrowColor, ParseArrowError};
pub use bitboard::{Bitboard, Squares};
pub use castling::{CastlingMode, CastlingSide};
pub use game::{Ending, Game, GameResult, ParseResultError};
pub use key::Key;
pub use moves::{MAX_MOVES, Move, MoveKind, MoveList};
pub use notation::{FenError, FenField, SanError, Svg, UciMoveError};
pub use perft::{PerftCase, PerftSuiteError, divide, perft};
pub use piece::{Color, Piece, Role};
pub use position::{IllegalMove, Position, Setup, SetupError};
pub use square::{File, ParseSquareError, Rank, Square};
