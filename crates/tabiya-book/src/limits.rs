/// The most entries that a Polyglot book may have: 2 GiB, on disk and in memory.
pub const MAX_POLYGLOT_ENTRIES: usize = 1 << 27;

/// The most positions that a k-NN book may have. An unknown position is compared with them all.
pub const MAX_KNN_POSITIONS: usize = 100_000;

/// The most plies that a tree, or a search through a repertoire, follows.
pub const MAX_TREE_PLIES: usize = 200;

/// The most games that an explorer of one position's surroundings can list.
pub const MAX_LISTED: usize = 1_000;
