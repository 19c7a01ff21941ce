//! What the steps of a node's search tell each other.

use tabiya_board::{Move, Position};
use tabiya_eval::Selectivity;

use crate::transposition::Entry;

/// TT scores ignore the fifty-move counter, so they are not trusted from here on.
pub(crate) const LATE_HALFMOVE: u32 = 90;

/// What a node is asked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Query {
    pub(crate) alpha: i32,
    pub(crate) beta: i32,
    pub(crate) depth: i32,
    pub(crate) ply: usize,
    /// Whether a cutoff is expected.
    pub(crate) cut_node: bool,
    /// The move that a singular search leaves out.
    pub(crate) excluded: Option<Move>,
}

impl Query {
    /// A zero-window search, which asks only whether the value reaches `beta`.
    #[inline(always)]
    pub(crate) fn zero_window(beta: i32, depth: i32, ply: usize, cut_node: bool) -> Self {
        Self { alpha: beta - 1, beta, depth, ply, cut_node, excluded: None }
    }
}

/// What is known of a node before its moves are searched.
#[derive(Clone, Copy)]
pub(crate) struct Node<'p> {
    pub(crate) position: &'p Position,
    pub(crate) query: Query,
    /// Its move, if any, is legal.
    pub(crate) tt_entry: Entry,
    pub(crate) raw_eval: i32,
    /// [`NONE`] in check.
    pub(crate) static_eval: i32,
    /// Whether the static evaluation is above that of two plies ago.
    pub(crate) improving: bool,
    pub(crate) was_pv: bool,
    pub(crate) selectivity: Selectivity,
}

/// A move about to be searched.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MoveInfo {
    pub(crate) mv: Move,
    /// Its place among the node's moves, from 1.
    pub(crate) number: i32,
    pub(crate) is_quiet: bool,
    pub(crate) history: i32,
}
