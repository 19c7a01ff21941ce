//! Opening books: play from them, and build them from games.
//!
//! A [`Book`] gives the weighted legal moves of a position, whatever kind of file it came from.
//! A [`PolyglotBuilder`] makes one in the `.bin` format that most chess programs read, and a
//! [`KnnBuilder`] one that also answers in positions like those that it has seen.
//!
//! ```
//! use rand::SeedableRng;
//! use tabiya_board::{Game, GameResult, Position};
//! use tabiya_book::{Book, PolyglotBuilder, PolyglotOptions};
//!
//! let mut game = Game::default();
//! game.play_san("e4")?;
//! game.play_san("c5")?;
//!
//! let mut builder = PolyglotBuilder::new(PolyglotOptions::default());
//! builder.add(&game, Some(GameResult::Draw));
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("sicilian.bin");
//! builder.build()?.save(&path)?;
//!
//! let book = Book::open(&path)?;
//! let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
//! assert_eq!(book.pick(&Position::start(), &mut rng), Some(game.moves()[0]));
//! assert_eq!(book.pick(game.position(), &mut rng), None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod book;
mod error;
mod foreign;
mod knn;
mod polyglot;

pub use book::{Book, BookMove};
pub use error::{BuildError, OpenError, ReadError, SaveError};
pub use knn::{KnnBuilder, KnnOptions, MAX_KNN_POSITIONS};
pub use polyglot::{MAX_POLYGLOT_ENTRIES, PolyglotBuilder, PolyglotOptions};
