use std::time::Duration;

use tabiya_board::Move;
use tabiya_eval::MAX_PLY;

use crate::{time, value};

/// What to search and when to stop. The first limit reached ends the search, but one ply is always
/// finished. The default has no limit.
///
/// ```
/// use tabiya_search::Limits;
///
/// let limits = Limits::depth(12).with_nodes(1_000_000).with_lines(3);
/// assert_eq!((limits.depth, limits.lines), (Some(12), 3));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The last depth to search, in plies.
    pub depth: Option<u32>,
    /// Stop at this many nodes.
    pub nodes: Option<u64>,
    /// Start no further depth after this many nodes.
    pub soft_nodes: Option<u64>,
    /// Stop on proving a mate, for either side, in at most this many moves, or at a depth of
    /// four times as many plies and eight more, by which it would all but surely have been found.
    pub mate: Option<u32>,
    /// Stop after this long, less the overhead.
    pub move_time: Option<Duration>,
    /// The mover's clock, of which the search takes a share.
    pub clock: Option<TimeLeft>,
    /// Whether the move is for a game on a clock, although another limit stands in for `clock`.
    pub in_game: bool,
    /// Time that each move loses outside the search.
    pub overhead: Duration,
    /// Scales the share of the clock that a move gets, in percent. No single move can overrun the clock.
    pub time_percent: u32,
    /// On a clock, no move takes less than this, unless the hard limit is lower.
    pub min_time: Duration,
    /// The moves to choose from. Illegal ones are skipped; if none is left, all moves count.
    pub root_moves: Vec<Move>,
    /// How many of the best moves get an exact score and a line (MultiPV).
    pub lines: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            depth: None,
            nodes: None,
            soft_nodes: None,
            mate: None,
            move_time: None,
            clock: None,
            in_game: false,
            overhead: Duration::ZERO,
            time_percent: 100,
            min_time: Duration::ZERO,
            root_moves: Vec::new(),
            lines: 1,
        }
    }
}

impl Limits {
    /// Search this many plies deep.
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// Search this many nodes.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Search until a depth ends with at least this many nodes.
    pub fn soft_nodes(nodes: u64) -> Self {
        Self { soft_nodes: Some(nodes), ..Self::default() }
    }

    /// Search for this long.
    pub fn move_time(time: Duration) -> Self {
        Self { move_time: Some(time), ..Self::default() }
    }

    /// Search for a share of this clock.
    pub fn clock(clock: TimeLeft) -> Self {
        Self { clock: Some(clock), ..Self::default() }
    }

    /// Also stop after this depth.
    #[must_use]
    pub fn with_depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Also stop at this many nodes.
    #[must_use]
    pub fn with_nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Also stop after this long.
    #[must_use]
    pub fn with_move_time(self, time: Duration) -> Self {
        Self { move_time: Some(time), ..self }
    }

    /// Also stop on proving a mate in at most this many moves.
    #[must_use]
    pub fn with_mate(self, moves: u32) -> Self {
        Self { mate: Some(moves), ..self }
    }

    /// Give this many of the best moves an exact score and a line (MultiPV).
    #[must_use]
    pub fn with_lines(self, lines: usize) -> Self {
        Self { lines, ..self }
    }

    /// Choose among these moves only, as UCI's `searchmoves` does.
    #[must_use]
    pub fn with_root_moves(self, moves: impl IntoIterator<Item = Move>) -> Self {
        Self { root_moves: moves.into_iter().collect(), ..self }
    }

    /// Searches for `time` in place of a share of the clock. The move still counts as one in a game.
    pub fn replace_clock(&mut self, time: Duration) {
        self.in_game |= self.clock.take().is_some();
        self.move_time = Some(self.move_time.map_or(time, |own| own.min(time)));
    }

    /// The soft and the hard limit that the clock allows, if there is one. No depth starts after the first,
    /// give or take the stability of the best move, and the search stops at the second.
    pub fn time_budget(&self) -> Option<(Duration, Duration)> {
        Some(time::shares_of(self.clock?, self.overhead, self.time_percent))
    }

    /// Whether only the result counts, so that a quicker mate is worth no more.
    pub(crate) fn is_for_a_game(&self) -> bool {
        self.in_game || self.clock.is_some()
    }

    pub(crate) fn last_depth(&self) -> u32 {
        self.depth.unwrap_or(u32::MAX).clamp(1, MAX_PLY as u32 - 1)
    }

    /// The best score that falls short of the mate limit.
    pub(crate) fn below_wanted_mate(&self) -> Option<i32> {
        let plies = 2 * self.mate?.clamp(1, MAX_PLY as u32 / 2 - 1) as usize - 1;
        Some(value::mate_in(plies) - 1)
    }
}

/// A player's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimeLeft {
    /// The time on the clock.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
    /// Moves until the clock is filled again, this one included. Zero counts as `None`.
    pub moves_to_go: Option<u32>,
}

impl TimeLeft {
    /// A clock in this state.
    pub const fn new(remaining: Duration, increment: Duration, moves_to_go: Option<u32>) -> Self {
        Self { remaining, increment, moves_to_go }
    }
}
