//! Streaming PGN and EPD, read as people save them and written so that they read back the same.
//!
//! A [`Reader`] yields one [`GameRecord`] at a time, with every move checked. A bad game is an
//! error that names its number, line and cause, and the next game is still read. Compression and
//! encoding are found from the content.
//!
//! ```
//! use tabiya_pgn::Reader;
//!
//! let text = "[White \"Ann\"]\n1. e4 {[%clk 0:03:00] best by test} e5 (1... c5!?) 1-0\n\
//!             [White \"Bo\"]\n1. e5 *";
//! let mut games = Reader::new(text.as_bytes()); // or Reader::open("games.pgn.zst")?
//!
//! let game = games.next().unwrap()?;
//! assert_eq!(game.tags.get("White"), Some("Ann"));
//! for (position, ply) in game.line.replay() {
//!     if let Some(mv) = ply.mv() {
//!         println!("{} {}", position.san(mv), ply.notes().comment);
//!     }
//! }
//!
//! let error = games.next().unwrap().unwrap_err();
//! assert_eq!((error.game, error.line), (2, 4));
//! # Ok::<(), tabiya_pgn::ReadError>(())
//! ```
//!
//! Records are built a move at a time:
//!
//! ```
//! use tabiya_board::{GameResult, Position};
//! use tabiya_pgn::{Eval, GameRecord};
//!
//! let mut game = GameRecord::new(Position::start());
//! game.tags.set("White", "Ann \"the Rook\"");
//! let mv = game.line.end().parse_san("d4")?;
//! let notes = game.line.push(mv)?;
//! notes.eval = Some(Eval::centipawns(25).at_depth(18));
//! notes.comment.push("book");
//! game.set_result(Some(GameResult::Draw));
//!
//! assert!(game.to_pgn()?.ends_with("1. d4 {[%eval 0.25,18] book} 1/2-1/2\n\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Epd`] and [`EpdReader`] do the same for files of positions.

mod commands;
mod compression;
mod epd;
mod epd_reader;
mod error;
mod input;
mod lexer;
pub mod limits;
mod line;
mod movetext;
mod notes;
mod reader;
mod record;
mod scan;
mod spelling;
mod start;
mod tag_syntax;
mod tags;
mod writer;

pub use commands::{Advantage, Eval};
pub use epd::{Epd, EpdError, Operation};
pub use epd_reader::{EpdReadError, EpdReader};
pub use error::{ReadError, ReadErrorKind, WriteError};
pub use input::{Format, Input, InputError, Lines};
pub use line::{Line, Ply, Variation, VariationError};
pub use notes::{Comment, Nag, Notes};
pub use reader::{Reader, SkippedText};
pub use record::GameRecord;
pub use tags::Tags;
