//! The bounds on what a request may hold and cost.

use std::time::Duration;

pub(super) const REQUEST_BYTES: usize = 4 << 20;
pub(super) const FILE_BYTES: usize = 64 << 20;
pub(super) const FILE_GAMES: usize = 100_000;
/// Of one game's PGN. As JSON it still fits in a request, even if every character is escaped.
pub(super) const GAME_BYTES: usize = 1 << 20;
/// Of one game, variations included. The rules end any single line well before this.
pub(super) const GAME_PLIES: usize = 20_000;
pub(super) const TAGS: usize = 200;
/// Of its PGN, which is read again for every turn of a drill.
pub(super) const REPERTOIRE_BYTES: usize = 2 << 20;
/// The explorer's indices that stay in memory, so that two tabs do not push out each other's.
pub(super) const KEPT_INDICES: usize = 2;

/// For the evaluation bar and a draw offer.
pub(super) const QUICK_NODES: u64 = 20_000;
/// For each of the three scores around an exchange, for which the opponent's reply waits.
pub(super) const COACH_NODES: u64 = 2_000;
pub(super) const HINT_NODES: u64 = 300_000;
/// For the level that sets no limit of its own.
pub(super) const FULL_STRENGTH_NODES: u64 = 1_500_000;
/// Shared by all the positions of a review. Each mistake takes one share more.
pub(super) const REVIEW_NODES: u64 = 4_000_000;
pub(super) const REVIEW_NODES_EACH: u64 = 60_000;
pub(super) const ANALYSIS_TIME: Duration = Duration::from_secs(30);
pub(super) const ANALYSIS_LINES: usize = 5;
