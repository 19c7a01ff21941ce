//! The interface between the root, which is compiled once, and the nodes below it.

use tabiya_board::{Move, Position};
use tabiya_eval::{StoredEntry, TableResult};

use super::history::Context;
use super::node::{MoveInfo, Node, Query};
use super::picker::MovePicker;
use super::worker::Worker;
use crate::transposition::Entry;

/// One thread's search of nodes, with its evaluator, guide and instruction set hidden. The root and
/// the Monte-Carlo tree make few calls for the nodes searched, so `dyn` costs them nothing.
pub(crate) trait NodeSearch<'a> {
    fn worker(&mut self) -> &mut Worker<'a>;

    /// Plays a legal move in the position at `ply`. [`unmake_move`](Self::unmake_move) must follow.
    fn make_move(&mut self, position: &Position, mv: Move, ply: usize) -> Position;

    fn unmake_move(&mut self);

    /// Finds the static evaluation of a PV node, and prepares the stack below it.
    fn evaluate_node<'p>(
        &mut self,
        position: &'p Position,
        query: Query,
        tt_entry: Entry,
    ) -> Node<'p>;

    fn next_move(
        &self,
        picker: &mut MovePicker,
        position: &Position,
        context: &Context,
    ) -> Option<Move>;

    /// Whether to skip this move. May tell `picker` to skip all further quiet moves as well.
    fn prunes_move(
        &self,
        node: &Node<'_>,
        info: MoveInfo,
        alpha: i32,
        picker: &mut MovePicker,
    ) -> bool;

    /// The score of a move that has been made in a PV node.
    fn search_child(
        &mut self,
        node: &Node<'_>,
        child: &Position,
        info: MoveInfo,
        window: (i32, i32),
        depth: i32,
    ) -> i32;

    /// The result that the guide has from tablebases.
    fn probe(&self, position: &Position, depth: i32) -> Option<TableResult>;

    /// The result that the guide has from an earlier search.
    fn recall(&self, position: &Position) -> Option<StoredEntry>;
}
