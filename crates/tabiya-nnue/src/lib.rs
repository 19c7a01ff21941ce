//! An efficiently updatable neural network that evaluates chess positions.
//!
//! A [`Network`] is the [embedded](Network::embedded) one, or is read from a file, ours or one of
//! the Prophet engine's, or is quantised from a trainer's [`FloatNetwork`]. [`Nnue`] runs it: it
//! follows a search move by move, and uses the widest SIMD instructions that the processor has.
//! Scores are the same on every processor.
//!
//! ```
//! use std::sync::Arc;
//!
//! use tabiya_board::{Color, Piece, Position, Role, Square};
//! use tabiya_eval::{Evaluator, Score};
//! use tabiya_nnue::{FloatNetwork, Network, Nnue, feature};
//!
//! // One working neuron, which fires while the viewer has a queen.
//! let mut float = FloatNetwork::zeroed(32);
//! let queen = Piece::new(Color::White, Role::Queen);
//! for square in Square::ALL {
//!     float.input_weights[32 * feature(Color::White, Square::E1, queen, square)] = 1.0;
//! }
//! for head in &mut float.output_weights {
//!     (head[0], head[32]) = (1.5, -1.5);
//! }
//!
//! let file = Network::quantise(&float)?.to_bytes();
//! let mut nnue = Nnue::new(Arc::new(Network::from_bytes(&file)?));
//!
//! let position: Position = "3qk3/8/8/8/8/8/8/3QK3 w - - 0 1".parse()?;
//! assert_eq!(nnue.evaluate_fresh(&position), Score::ZERO);
//!
//! let capture = position.parse_san("Qxd8+")?;
//! nnue.push(&position, capture);
//! assert_eq!(nnue.evaluate(&position.play(capture)?), Score::cp(-600));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accumulator;
mod error;
mod evaluator;
mod explain;
mod features;
mod float;
mod format;
mod kernel;
mod network;
mod output;
mod prophet;
mod refresh;

pub use error::{LoadError, NetworkError};
pub use evaluator::Nnue;
pub use explain::{Explanation, PieceWorth};
pub use features::{INPUTS, feature};
pub use float::{FloatNetwork, SCALE, WEIGHT_LIMIT};
pub use network::{MAX_FILE_BYTES, MAX_WIDTH, Network, WIDTH_STEP};
