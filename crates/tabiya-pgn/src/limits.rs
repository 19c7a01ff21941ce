//! The largest inputs that are read. They bound memory, and lie far above real files.

/// The most text in one game or one line, in bytes.
pub const MAX_BYTES: usize = 16 << 20;

/// The most moves and variations in one game, counted together.
pub const MAX_MOVES: usize = 1_000_000;

/// The deepest nesting of variations.
pub const MAX_NESTING: usize = 500;

/// The largest window that an xz or zstd file may ask its decompressor to keep, in bytes.
pub const MAX_WINDOW: usize = 128 << 20;
