//! Drop-out expansion: which searches would add most to a tree.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;
use std::time::Duration;

use tabiya_board::{Move, Position};
use tabiya_eval::Score;

use crate::branch::Link;
use crate::entry::{Effort, Entry, Flags, Origin, Record};
use crate::history::LATE_HALFMOVE;
use crate::tree::{Node, PLY_COST, Tree};
use crate::view::TableView;

/// A search that would add one move to a [`Tree`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Expansion {
    /// The position to search.
    pub position: Position,
    /// The moves to choose from. They are all legal ones, unless the position has been searched
    /// and the best of its other moves is wanted.
    pub moves: Vec<Move>,
    /// The depth from which the result flows back to the position before.
    pub min_depth: u8,
}

impl Expansion {
    /// The record of a search that took `elapsed` and found the move, score and depth of `found`.
    pub fn record(&self, view: TableView<'_>, found: Entry, elapsed: Duration) -> Record {
        let is_best = self.is_first_search();
        let flags = Flags::from(Origin::Analysis).with(Flags::CHOSEN, is_best);
        // An effort tells a searched position from one that only lies on a stored line.
        let effort = Effort::from(elapsed).max(Effort(1));
        view.profile.record(&self.position, Entry { is_best, effort, flags, ..found })
    }

    /// Whether the table has gained the result since the tree was made, as from another process.
    pub fn is_done(&self, view: TableView<'_>) -> bool {
        let entries = view.entries(&self.position);
        if self.is_first_search() {
            entries.iter().any(is_searched)
        } else {
            entries.iter().any(|entry| is_analysed(entry) && self.moves.contains(&entry.mv))
        }
    }

    fn is_first_search(&self) -> bool {
        self.moves.len() == self.position.legal_moves().len()
    }
}

/// Whether a search for analysis, rather than a game or an import alone, has scored the move.
fn is_analysed(entry: &Entry) -> bool {
    entry.origin() != Origin::Game && (entry.is_own() || entry.is_chosen())
}

/// Whether that search also began at the entry's position.
fn is_searched(entry: &Entry) -> bool {
    is_analysed(entry) && entry.effort > Effort(0)
}

impl Tree {
    /// The searches that would extend the tree, the most important first. A line matters less for
    /// each centipawn that its moves lose against the best ones, and for each ply.
    ///
    /// ```
    /// use tabiya_board::Position;
    /// use tabiya_experience::{Profile, Table};
    ///
    /// let tree = Table::new().view(Profile::default()).tree(&[Position::start()], 1000);
    /// let first = tree.expansions().next().unwrap();
    /// assert_eq!((first.position, first.moves.len()), (Position::start(), 20));
    /// ```
    pub fn expansions(&self) -> impl Iterator<Item = Expansion> {
        // Each item has a cost, a node, the depth that its parent needs, and whether it asks for
        // one more move of a position that has been searched.
        let mut queue: BinaryHeap<_> =
            (0..self.roots).map(|root| Reverse((0_i32, root, 0_u8, false))).collect();
        let mut is_seen = vec![false; self.nodes.len()];
        std::iter::from_fn(move || {
            while let Some(Reverse((cost, index, min_depth, widens))) = queue.pop() {
                let node = &self.nodes[index];
                if !widens && mem::replace(&mut is_seen[index], true) {
                    continue;
                }
                if widens || !node.is_searched() {
                    match node.expansion(widens, min_depth) {
                        Some(expansion) => return Some(expansion),
                        None => continue,
                    }
                }
                if node.value.is_decisive() && node.value > Score::ZERO {
                    continue;
                }
                let cost_of = |score: Score| {
                    cost.saturating_add((node.value.raw() - score.raw()).max(0) + PLY_COST)
                };
                let branches =
                    node.branches.iter().filter(|it| it.counts() && is_analysed(&it.entry));
                for branch in branches.clone().filter(|branch| !branch.score.is_decisive()) {
                    let is_open = |&child: &usize| {
                        branch.link != Link::Leaf || !self.nodes[child].is_searched()
                    };
                    if let Some(child) = branch.child.filter(is_open) {
                        let needed = branch.entry.depth.saturating_sub(1);
                        queue.push(Reverse((cost_of(branch.worth()), child, needed, false)));
                    }
                }
                // No unknown move is better than the worst that a search has preferred to it.
                let stored = branches.filter(|branch| branch.is_stored);
                if let Some(bound) = stored.map(|branch| branch.entry.score).min() {
                    queue.push(Reverse((cost_of(bound), index, 0, true)));
                }
            }
            None
        })
    }
}

impl Node {
    fn is_searched(&self) -> bool {
        self.branches.iter().any(|branch| branch.is_stored && is_searched(&branch.entry))
    }

    fn expansion(&self, widens: bool, min_depth: u8) -> Option<Expansion> {
        let is_known = |mv: Move| {
            self.branches
                .iter()
                .any(|it| it.entry.mv == mv && it.is_stored && is_analysed(&it.entry))
        };
        let position = self.position;
        let moves: Vec<_> =
            position.legal_moves().into_iter().filter(|&mv| !(widens && is_known(mv))).collect();
        let is_drawn =
            position.is_insufficient_material() || position.halfmove_clock() >= LATE_HALFMOVE;
        (!moves.is_empty() && !is_drawn).then_some(Expansion { position, moves, min_depth })
    }
}
