//! Tree reuse: what the last search found below the moves that were then played starts the next one.

use tabiya_board::{Game, Key, Move};

use super::node::{Node, Span};
use super::tree::{ROOT, Tree};
use crate::value;

/// Copying takes time and room, so only this many of the nodes nearest the new root are kept.
const MOST_NODES: usize = 1 << 15;

/// Where in which game a tree's root stands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    plies: usize,
    key: Key,
}

impl Place {
    pub(super) fn of(game: &Game) -> Self {
        Self { plies: game.moves().len(), key: game.position().key() }
    }

    /// The moves that `game` has made from here, if it came this way.
    pub(super) fn moves_since(self, game: &Game) -> Option<&[Move]> {
        let passes = game.positions().get(self.plies)?.key() == self.key;
        passes.then(|| &game.moves()[self.plies..])
    }
}

/// A copy of one node and what lies below it, breadth first.
pub(super) struct Subtree {
    nodes: Vec<Node>,
    replies: Vec<Move>,
}

impl Tree {
    /// What is known of the position after `moves`, if the tree has grown that far.
    pub(super) fn subtree(&self, moves: &[Move]) -> Option<Subtree> {
        let top = moves.iter().try_fold(self.nodes.first()?, |node, &mv| {
            self.nodes[node.children.range()].iter().find(|child| child.mv == Some(mv))
        })?;
        let most_nodes = MOST_NODES.min(self.most_nodes / 2);
        let (mut nodes, mut replies) = (vec![*top], Vec::new());
        let mut index = 0;
        while let Some(&old) = nodes.get(index) {
            let children = &self.nodes[old.children.range()];
            // Mates are counted from the old root, and the table will soon find them again.
            let has_mate = index > 0 && children.iter().any(Node::is_proven);
            nodes[index] = if index > 0 && value::is_decisive(old.score()) {
                Node::new(old.mv)
            } else if has_mate || nodes.len() + children.len() > most_nodes {
                old.cut_back()
            } else {
                Node {
                    children: Span::append(&mut nodes, children.iter().copied()),
                    line: Span::append(
                        &mut replies,
                        self.replies[old.line.range()].iter().copied(),
                    ),
                    is_claimed: false,
                    is_closed: false,
                    ..old
                }
            };
            index += 1;
        }
        Some(Subtree { nodes, replies })
    }

    /// Gives a tree that has just been reset the knowledge of `subtree`, for the moves that it may choose.
    ///
    /// The root itself counts as not expanded. It soon catches up, as its best children need no new
    /// search. Mere bounds are dropped, or the first shallow passes would settle them as if they were deep.
    pub(super) fn graft(&mut self, Subtree { nodes, replies }: Subtree) {
        let offset = self.nodes.len();
        self.nodes
            .extend(nodes.iter().map(|&it| Node { children: it.children.moved(offset), ..it }));
        self.replies.extend(replies);
        for index in self.nodes[ROOT].children.range() {
            let mut old = self.nodes[offset].children.range().map(|at| self.nodes[at]);
            if let Some(known) = old.find(|old| old.mv == self.nodes[index].mv && old.is_exact()) {
                self.nodes[index] = known;
                self.nodes[ROOT].visits = self.nodes[ROOT].visits.saturating_add(known.visits);
            }
        }
    }
}
