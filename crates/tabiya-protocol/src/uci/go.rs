//! The `go` command.

use std::fmt::{self, Display};
use std::time::Duration;

use super::MILLISECOND;
use crate::words::{Words, write_field, write_list};
use crate::{MoveText, ParseError};

/// The limits of a search. The default has none. Negative numbers read as zero.
///
/// ```
/// use tabiya_protocol::uci::{Command, Go};
///
/// assert_eq!(Command::Go(Go::depth(12)).to_string(), "go depth 12");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Go {
    /// The last move of the game is a guess, and the clock is the opponent's.
    pub ponder: bool,
    /// Search until `stop`.
    pub infinite: bool,
    /// Time left, indexed by [`Color::index`](tabiya_board::Color::index).
    pub time: [Option<Duration>; 2],
    /// Time added for each move, indexed like `time`.
    pub increment: [Option<Duration>; 2],
    /// Moves until more time is added.
    pub moves_to_go: Option<u32>,
    /// Plies to search.
    pub depth: Option<u32>,
    /// Nodes to search.
    pub nodes: Option<u64>,
    /// Search for a mate in this many moves.
    pub mate: Option<u32>,
    /// Time to search.
    pub move_time: Option<Duration>,
    /// Count the move paths of this length instead of searching.
    pub perft: Option<u32>,
    /// The moves to choose from; all, if empty.
    pub search_moves: Vec<MoveText>,
    /// Words that mean nothing here, which UCI says to pass over. They are not written.
    pub ignored: Vec<String>,
}

impl Go {
    /// Searches to a depth.
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// Searches a number of nodes.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Searches for a fixed time.
    pub fn move_time(time: Duration) -> Self {
        Self { move_time: Some(time), ..Self::default() }
    }

    /// Searches on the clock; White's values come first.
    pub fn clock(time: [Duration; 2], increment: [Duration; 2]) -> Self {
        Self { time: time.map(Some), increment: increment.map(Some), ..Self::default() }
    }

    pub(super) fn read(mut words: Words<'_>) -> Result<Self, ParseError> {
        let mut go = Self::default();
        let mut in_search_moves = false;
        while let Some(word) = words.next() {
            match word {
                "ponder" => go.ponder = true,
                "infinite" => go.infinite = true,
                "wtime" => go.time[0] = Some(words.duration("wtime", MILLISECOND)?),
                "btime" => go.time[1] = Some(words.duration("btime", MILLISECOND)?),
                "winc" => go.increment[0] = Some(words.duration("winc", MILLISECOND)?),
                "binc" => go.increment[1] = Some(words.duration("binc", MILLISECOND)?),
                "movestogo" => go.moves_to_go = Some(words.small_amount("movestogo")?),
                "depth" => go.depth = Some(words.small_amount("depth")?),
                "nodes" => go.nodes = Some(words.amount("nodes")?),
                "mate" => go.mate = Some(words.small_amount("mate")?),
                "movetime" => go.move_time = Some(words.duration("movetime", MILLISECOND)?),
                "perft" => go.perft = Some(words.small_amount("perft")?),
                "searchmoves" => in_search_moves = true,
                _ => match MoveText::read(word) {
                    Some(mv) if in_search_moves => go.search_moves.push(mv),
                    _ => go.ignored.push(word.into()),
                },
            }
        }
        Ok(go)
    }
}

impl Display for Go {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let millis = |time: Option<Duration>| time.map(|time| time.as_millis());
        f.write_str(if self.ponder { "go ponder" } else { "go" })?;
        write_field(f, "wtime", millis(self.time[0]))?;
        write_field(f, "btime", millis(self.time[1]))?;
        write_field(f, "winc", millis(self.increment[0]))?;
        write_field(f, "binc", millis(self.increment[1]))?;
        write_field(f, "movestogo", self.moves_to_go)?;
        write_field(f, "depth", self.depth)?;
        write_field(f, "nodes", self.nodes)?;
        write_field(f, "mate", self.mate)?;
        write_field(f, "movetime", millis(self.move_time))?;
        write_field(f, "perft", self.perft)?;
        if self.infinite {
            f.write_str(" infinite")?;
        }
        // Last, because many engines take the rest of the line for moves.
        write_list(f, "searchmoves", &self.search_moves)
    }
}
