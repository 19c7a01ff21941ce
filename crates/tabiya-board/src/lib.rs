//! Chess positions and their rules: legal moves for standard chess, Chess960 and double Chess960,
//! FEN, SAN and UCI notation, position keys, exchange evaluation and the ways a game ends.
//!
//! A [`Position`] is always valid and is cheap to copy: playing a move returns a new one. A
//! [`Game`] adds the history that the repetition rule needs, and a [`Setup`] is a board to edit.
//!
//! ```
//! use tabiya_board::{Color, Ending, Game, Position, perft};
//!
//! let mut game = Game::default();
//! for san in ["f3", "e5", "g4", "Qh4#"] {
//!     game.play_san(san)?;
//! }
//! assert_eq!(game.ending(), Some(Ending::Checkmate { winner: Color::Black }));
//!
//! let position: Position = "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1".parse()?;
//! let castle = position.parse_uci("e1g1")?;
//! assert_eq!(position.san(castle).to_string(), "O-O");
//! assert_eq!(position.play(castle)?.to_string(), "r3k3/8/8/8/8/8/8/5RK1 b q - 1 1");
//!
//! assert_eq!(perft(&Position::start(), 3), 8902);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! - `std` (default): [`cpu`] detects instruction sets at run time. Without it the crate needs
//!   only `alloc`.
//! - `serde`: positions as FEN, games as a start and UCI moves, and the small types.

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[macro_use]
mod macros;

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

pub use bitboard::{Bitboard, Squares};
pub use castling::{CastlingMode, CastlingSide};
pub use game::{Ending, Game, GameResult, ParseResultError};
pub use key::Key;
pub use moves::{MAX_MOVES, Move, MoveKind, MoveList};
pub use notation::{FenError, FenField, SanError, UciMoveError};
pub use perft::{PerftCase, PerftSuiteError, divide, perft};
pub use piece::{Color, Piece, Role};
pub use position::{IllegalMove, Position, Setup, SetupError};
pub use square::{File, ParseSquareError, Rank, Square};
