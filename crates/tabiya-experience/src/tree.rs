//! The table as a minimax tree.
//!
//! Records hold keys but no positions, so nothing leads from a position back to those before it.
//! Values are therefore backed up when they are asked for, from the position in question. That
//! keeps storing and opening as quick as they are, and makes the order of storing irrelevant.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use tabiya_board::{Key, Move, Position};
use tabiya_eval::Score;

use crate::branch::{Branch, BranchReader, Link, Scope, WORST};
use crate::entry::{Entry, Flags};
use crate::view::{MAX_LINE, TableView, rank};

/// In the order of exploring and of growing, a ply counts as a loss of this many centipawns.
pub(crate) const PLY_COST: i32 = 4;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) position: Position,
    /// Best first, once the values are backed up.
    pub(crate) branches: Vec<Branch>,
    pub(crate) value: Score,
}

/// The positions that a table's moves lead to from one or more roots, with their minimax values.
///
/// A move takes its score from the position after it once that has been searched deeply enough,
/// at any distance and across transpositions. A line that only repeats is a draw.
///
/// ```
/// use tabiya_board::Game;
/// use tabiya_eval::Score;
/// use tabiya_experience::{Entry, Profile, Record, Table};
///
/// let (mut game, mut table) = (Game::default(), Table::new());
/// for (san, centipawns, depth) in [("e4", 300, 10), ("e5", -300, 9), ("Qh5", -80, 25)] {
///     let key = game.position().key();
///     let entry = Entry::new(game.play_san(san)?, Score::cp(centipawns), depth);
///     table.merge(Record { key, entry });
/// }
/// let tree = table.view(Profile::default()).tree(&[*game.start()], 1000);
/// assert_eq!(tree.lines()[0].score, Score::cp(-80));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tree {
    /// The roots come first.
    pub(crate) nodes: Vec<Node>,
    pub(crate) roots: usize,
    is_cut: bool,
}

/// One move of a tree's first root, and the best play after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TreeLine {
    /// The move, and the best known moves after it.
    pub moves: Vec<Move>,
    /// The backed-up score, for the side that makes the first move.
    pub score: Score,
    /// The depth of the first move's own search.
    pub depth: u8,
    /// The known positions that can follow the first move.
    pub positions: usize,
    /// Whether the backed-up score is clearly below what that search found.
    pub is_refuted: bool,
}

impl TableView<'_> {
    /// All that can be reached from `roots`. Beyond `max_positions`, the least promising lines are
    /// left out.
    pub fn tree(self, roots: &[Position], max_positions: usize) -> Tree {
        Tree::new(BranchReader { view: self, scope: Scope::All }, roots, max_positions)
    }
}

impl Tree {
    pub(crate) fn new(reader: BranchReader<'_>, roots: &[Position], max_positions: usize) -> Self {
        let mut tree = Self::explore(reader, roots, max_positions);
        tree.back_up();
        tree
    }

    /// The positions for which a move is known.
    pub fn positions(&self) -> usize {
        self.nodes.iter().filter(|node| node.is_known()).count()
    }

    /// Whether lines were left out to keep to the limit on positions.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// The moves that are within `margin` centipawns of the best one, for every position, each with
    /// the centipawns that it loses. A position that is due for a new search has none.
    pub fn good_moves(&self, margin: i32) -> impl Iterator<Item = (&Position, Move, i32)> {
        let is_settled = |node: &&Node| {
            node.branches.iter().any(|branch| branch.entry.is_best)
                && node.branches.first().is_some_and(|top| !top.is_refuted())
        };
        self.nodes.iter().filter(is_settled).flat_map(move |node| {
            let sound = node.branches.iter().filter(|it| it.counts() && !it.entry.is_in_doubt());
            let losses =
                sound.map(|it| (&node.position, it.entry.mv, node.value.raw() - it.worth().raw()));
            losses.filter(move |&(.., loss)| loss <= margin)
        })
    }

    /// The known moves of the first root, best first.
    pub fn lines(&self) -> Vec<TreeLine> {
        let line = |branch: &Branch| TreeLine {
            moves: self.main_line(branch),
            score: branch.score,
            depth: branch.entry.depth,
            positions: self.count_from(branch.child),
            is_refuted: branch.is_refuted(),
        };
        self.root_branches().map(line).collect()
    }

    pub(crate) fn root_branches(&self) -> impl Iterator<Item = &Branch> {
        self.nodes.iter().take(1).flat_map(|root| &root.branches).filter(|branch| branch.counts())
    }

    pub(crate) fn main_line<'a>(&'a self, mut branch: &'a Branch) -> Vec<Move> {
        let (mut moves, mut passed) = (vec![branch.entry.mv], vec![0]);
        while moves.len() < MAX_LINE
            && let Some(child) = branch.child.filter(|child| !passed.contains(child))
            && let Some(next) = self.nodes[child].branches.first().filter(|next| next.counts())
        {
            passed.push(child);
            moves.push(next.entry.mv);
            branch = next;
        }
        moves
    }

    /// For each position whose value deeper analysis has changed, the entry that now stands for it.
    /// It counts as a best move only if a search chose it and it has held.
    pub(crate) fn corrections(&self) -> BTreeMap<Key, Entry> {
        let correction = |node: &Node| {
            let top = node.branches.first()?;
            let has_moved = |branch: &Branch| branch.score != branch.entry.score;
            let entry = Entry {
                is_best: top.entry.is_best && !top.is_refuted(),
                flags: top.entry.flags.with(Flags::CHOSEN, !top.is_refuted()),
                ..top.entry.with_score(top.worth())
            };
            (!top.is_stored || node.branches.iter().any(has_moved))
                .then_some((node.position.key(), entry))
        };
        self.nodes.iter().filter_map(correction).collect()
    }

    /// Goes down the moves that lose least first, so that a limit cuts off side lines.
    fn explore(reader: BranchReader<'_>, roots: &[Position], max_positions: usize) -> Self {
        let mut tree = Self { nodes: Vec::new(), roots: 0, is_cut: false };
        let (mut indices, mut queue) = (BTreeMap::new(), BinaryHeap::new());
        let add =
            |nodes: &mut Vec<Node>, queue: &mut BinaryHeap<_>, position: Position, cost: i32| {
                let branches = reader.branches(&position);
                let top = branches.iter().map(Branch::worth).max().unwrap_or(WORST).raw();
                for (number, branch) in branches.iter().enumerate() {
                    if branch.link != Link::Leaf || reader.scope == Scope::All {
                        let cost = cost.saturating_add(top - branch.worth().raw() + PLY_COST);
                        queue.push(Reverse((cost, nodes.len(), number)));
                    }
                }
                nodes.push(Node { position, branches, value: Score::ZERO });
                nodes.len() - 1
            };
        for &root in roots {
            indices.entry(root.key()).or_insert_with(|| add(&mut tree.nodes, &mut queue, root, 0));
        }
        tree.roots = tree.nodes.len();
        while let Some(Reverse((cost, parent, number))) = queue.pop() {
            let node = &tree.nodes[parent];
            let position = node.position.play_unchecked(node.branches[number].entry.mv);
            if tree.nodes.len() >= max_positions && !indices.contains_key(&position.key()) {
                tree.is_cut = true;
                continue;
            }
            let child = *(indices.entry(position.key()))
                .or_insert_with(|| add(&mut tree.nodes, &mut queue, position, cost));
            tree.nodes[parent].branches[number].child = Some(child);
        }
        tree
    }

    /// Value iteration. Every value starts as a draw and moves away from zero only as far as a side
    /// can force, so it ends, and a cycle keeps no score that merely comes from itself.
    fn back_up(&mut self) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for index in (0..self.nodes.len()).rev() {
                let mut best = WORST;
                for number in 0..self.nodes[index].branches.len() {
                    let child = self.nodes[index].branches[number].child;
                    let value = child.map(|child| self.nodes[child].value);
                    let branch = &mut self.nodes[index].branches[number];
                    value.inspect(|&value| branch.follow(value));
                    best = best.max(branch.worth());
                }
                has_changed |= std::mem::replace(&mut self.nodes[index].value, best) != best;
            }
        }
        for node in &mut self.nodes {
            node.branches
                .sort_by_key(|it| Reverse((it.worth(), it.entry.is_best, rank(&it.entry))));
        }
    }

    /// The known positions that can be reached from `start` without passing the first root.
    fn count_from(&self, start: Option<usize>) -> usize {
        let (mut is_seen, mut stack) = (vec![false; self.nodes.len()], Vec::from_iter(start));
        is_seen[0] = true;
        let mut count = 0;
        while let Some(index) = stack.pop() {
            if !std::mem::replace(&mut is_seen[index], true) {
                count += usize::from(self.nodes[index].is_known());
                stack.extend(self.nodes[index].branches.iter().filter_map(|branch| branch.child));
            }
        }
        count
    }
}

impl Node {
    fn is_known(&self) -> bool {
        self.branches.iter().any(|branch| branch.is_stored)
    }
}
