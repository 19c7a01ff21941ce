//! The sizes that a network may have.

/// The number of inputs in a king bucket: one for each kind of piece on each square.
pub const INPUTS: usize = 768;
/// A network's width is a multiple of this.
pub const WIDTH_STEP: usize = 32;
/// The most hidden neurons that a view may have.
pub const MAX_WIDTH: usize = 4096;
/// The largest file that is read or written.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// The most pieces that a valid position holds.
pub(crate) const MAX_PIECES: usize = 32;
/// The latest version of our file format.
pub(crate) const VERSION: u16 = 3;
