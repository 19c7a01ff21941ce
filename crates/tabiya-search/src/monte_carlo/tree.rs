//! The tree, with the steps of a playout that change it: selection, expansion and backup.

use std::cmp::Reverse;
use std::sync::{Mutex, MutexGuard, PoisonError};

use arrayvec::ArrayVec;
use tabiya_board::{MAX_MOVES, Move, Position};
use tabiya_eval::{MAX_PLY, RootAdvice};

use super::expansion::Expansion;
use super::node::{Node, Siblings, Source, Span};
use crate::parameters::Parameters;

/// The index of the root.
pub(super) const ROOT: usize = 0;
/// The tree takes half of the plies that there are, and leaves the rest to alpha-beta.
const MAX_HEIGHT: usize = MAX_PLY / 2;
/// Centipawns held against a move for each thread that is already on it.
const VIRTUAL_LOSS: f32 = 5.0;
/// The root is deepened early once idle playouts outnumber the others by this many.
const MAX_IDLE_PLAYOUTS: i64 = 16;
/// Of the tree's memory, this many bytes a node are set aside for the leaves' lines.
const LINE_BYTES: usize = 8;

/// The nodes from the root down, each with the move that leads to it.
pub(super) type Path = ArrayVec<(usize, Option<Move>), MAX_HEIGHT>;

/// A tree for several threads. They hold the lock to choose and to record, never while they search.
pub(super) struct SharedTree(Mutex<Tree>);

impl SharedTree {
    pub(super) fn new(bytes: usize) -> Self {
        let most_nodes = bytes / (size_of::<Node>() + LINE_BYTES);
        Self(Mutex::new(Tree { most_nodes, ..Tree::default() }))
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Tree> {
        // A panic reaches the caller when the threads are joined, and the next search resets the tree.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What a playout finds at the end of its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Selection {
    /// A node, now claimed, to expand to this depth.
    Expand(i32),
    /// A result that is known already.
    Idle,
    /// Only work that other threads have taken.
    Blocked,
}

/// What a thread is to do about a node on its way back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Backup {
    /// Carry out the expansion that has been begun.
    Expanding,
    /// Go on up: this is the node's best move, its score and its depth.
    Settled(Move, i32, i32),
    /// Leave it, and the nodes above, as they are.
    Done,
}

#[derive(Default)]
pub(super) struct Tree {
    pub(super) nodes: Vec<Node>,
    /// The lines of the leaves, end to end.
    pub(super) replies: Vec<Move>,
    /// In step with the root's children.
    advice: Vec<RootAdvice>,
    lines: usize,
    pub(super) parameters: Parameters,
    pub(super) most_nodes: usize,
    /// Idle playouts less the others, since the root was last deepened.
    idle_playouts: i64,
}

impl Tree {
    /// Starts a new tree, in which the best `lines` of the moves will have exact scores.
    pub(super) fn reset(&mut self, advice: &[RootAdvice], lines: usize) {
        self.nodes.clear();
        self.replies.clear();
        self.reserve();
        advice.clone_into(&mut self.advice);
        self.advice.sort_by_key(|advice| Reverse(advice.rank));
        self.lines = lines.clamp(1, advice.len());
        let least_rank = self.advice[self.lines - 1].rank;
        self.advice.retain(|advice| advice.rank >= least_rank);
        self.idle_playouts = 0;
        self.nodes.push(Node::new(None));
        let children = self.advice.iter().map(|advice| Node::new(Some(advice.mv)));
        self.nodes[ROOT].children = Span::append(&mut self.nodes, children);
    }

    /// Reserves all the memory at once, since a growing list would hold it twice while it moves.
    fn reserve(&mut self) {
        while self.most_nodes > 2 * MAX_MOVES
            && (self.nodes.try_reserve_exact(self.most_nodes).is_err()
                || self.replies.try_reserve_exact(self.most_replies()).is_err())
        {
            self.most_nodes /= 2;
            tracing::warn!(self.most_nodes, "searching with a smaller tree than asked for");
        }
    }

    fn most_replies(&self) -> usize {
        self.most_nodes * (LINE_BYTES / size_of::<Move>())
    }

    /// Half of the room for lines is kept for deeper expansions of the nodes that there are.
    fn has_room(&self) -> bool {
        self.nodes.len() + MAX_MOVES <= self.most_nodes
            && self.replies.len() <= self.most_replies() / 2
    }

    /// The depth of the root's last expansion.
    pub(super) fn depth(&self) -> u32 {
        self.nodes[ROOT].expanded as u32
    }

    pub(super) fn children(&self, index: usize) -> Siblings<'_> {
        let nodes = &self.nodes[self.nodes[index].children.range()];
        let (advice, lines) =
            if index == ROOT { (&self.advice[..], self.lines) } else { (&[][..], 1) };
        Siblings { nodes, advice, lines }
    }

    /// Selection: finds the next playout's path. [`finish_playout`](Self::finish_playout) must follow.
    pub(super) fn select_leaf(&mut self, path: &mut Path) -> Selection {
        path.clear();
        let root = self.nodes[ROOT];
        let root_depth = i32::from(root.expanded);
        let deepens =
            self.depth_for(root.visits) > root_depth || self.idle_playouts > MAX_IDLE_PLAYOUTS;
        let (mut index, mut depth) =
            (ROOT, (root_depth + i32::from(deepens)).min(MAX_PLY as i32 - 1));
        loop {
            let can_grow = self.has_room();
            let node = &mut self.nodes[index];
            node.in_flight += 1;
            path.push((index, node.mv));
            let is_new = node.children.range().is_empty();
            if node.is_closed || node.is_proven() || path.is_full() || (is_new && !can_grow) {
                // Such visits cost nothing, and would swamp the rest while the root is expanded.
                return if deepens { Selection::Blocked } else { Selection::Idle };
            }
            let expanded = i32::from(node.expanded);
            if expanded < depth && !node.is_claimed {
                node.is_claimed = true;
                return Selection::Expand(depth);
            }
            let Some(child) = self.select_child(index) else { return Selection::Blocked };
            // A child starts no shallower than its parent has searched it, or it would know less.
            depth = self.depth_for(self.nodes[child].visits).clamp(expanded - 1, expanded).max(1);
            index = child;
        }
    }

    /// The child with the highest upper confidence bound (UCB), less its virtual loss.
    fn select_child(&self, index: usize) -> Option<usize> {
        let (parent, siblings) = (&self.nodes[index], self.children(index));
        let contenders = siblings.contenders();
        // Each of several lines has its turn, in which the better ones are left out.
        let contenders = contenders.get(parent.visits as usize % siblings.lines..)?;
        let (rank, best) = siblings.sort_key(*contenders.first()?);
        // Far from level, it takes more centipawns to change the chances as much.
        let scale = 1.0 + best.abs() as f32 / 400.0;
        let doublings = parent.visits.max(2).ilog2() as f32;
        let exploration = self.parameters.tree_exploration() as f32;
        let ucb = |at: usize| {
            let node = &siblings.nodes[at];
            let in_flight = f32::from(node.in_flight);
            let uncertainty = (doublings / (1.0 + node.visits as f32 + in_flight)).sqrt();
            siblings.sort_key(at).1 as f32
                + scale * (exploration * uncertainty - VIRTUAL_LOSS * in_flight)
        };
        let is_open = |&at: &usize| {
            let node = &siblings.nodes[at];
            siblings.sort_key(at).0 == rank && !(node.is_claimed && node.expanded == 0)
        };
        let open = contenders.iter().copied().filter(is_open);
        let chosen = open.min_by(|&a, &b| ucb(b).total_cmp(&ucb(a)))?;
        Some(parent.children.range().start + chosen)
    }

    /// Ends a playout, and counts it unless it was blocked or never left the root.
    pub(super) fn finish_playout(&mut self, path: &Path, selection: Selection) {
        let counts = selection != Selection::Blocked && path.len() > 1;
        for &(index, _) in path {
            let node = &mut self.nodes[index];
            node.in_flight -= 1;
            node.visits = node.visits.saturating_add(counts.into());
        }
        self.idle_playouts = match selection {
            Selection::Expand(_) if path.len() == 1 => 0,
            Selection::Expand(_) => self.idle_playouts - 1,
            Selection::Idle => self.idle_playouts + 1,
            Selection::Blocked => self.idle_playouts,
        };
    }

    /// Gives up the claim on a node that has nothing to show.
    pub(super) fn close(&mut self, index: usize) -> Backup {
        (self.nodes[index].is_claimed, self.nodes[index].is_closed) = (false, true);
        Backup::Done
    }

    /// Expansion: begins that of a claimed node, and first gives it children if it has none.
    pub(super) fn open(
        &mut self,
        index: usize,
        position: &Position,
        depth: i32,
        expansion: &mut Expansion,
    ) -> Backup {
        if self.nodes[index].children.range().is_empty() {
            let moves = position.legal_moves();
            if moves.is_empty() || !self.has_room() {
                return self.close(index);
            }
            let children = moves.into_iter().map(|mv| Node::new(Some(mv)));
            self.nodes[index].children = Span::append(&mut self.nodes, children);
        }
        self.begin(index, depth, expansion)
    }

    fn begin(&mut self, index: usize, depth: i32, expansion: &mut Expansion) -> Backup {
        self.nodes[index].is_claimed = true;
        let p = &self.parameters;
        let margin = if index == ROOT { p.tree_root_margin() } else { p.tree_margin() };
        expansion.begin(self.children(index), depth, -self.nodes[index].score(), margin);
        Backup::Expanding
    }

    /// Records what an expansion found, and gives up the claim.
    pub(super) fn record(&mut self, index: usize, expansion: &Expansion, is_finished: bool) {
        let first = self.nodes[index].children.range().start;
        for (child, score, replies) in expansion.results() {
            let room = self.most_replies().saturating_sub(self.replies.len());
            let node = &mut self.nodes[first + child];
            let source = if replies.is_some() { Source::Leaf } else { Source::Bound };
            if node.learn(score, expansion.depth() - 1, source) {
                let kept = replies.unwrap_or_default().iter().copied().take(room);
                node.line = Span::append(&mut self.replies, kept);
            }
        }
        self.nodes[index].is_claimed = false;
        if is_finished {
            self.nodes[index].expanded = expansion.depth() as i8;
        }
    }

    /// Backup, by minimax: gives a node the score of its best child. If that child has fallen behind
    /// the bounds of others, those must be expanded first.
    pub(super) fn back_up(&mut self, index: usize, expansion: &mut Expansion) -> Backup {
        let (node, siblings) = (self.nodes[index], self.children(index));
        let depth = node.expanded.into();
        if !siblings.are_settled(depth) {
            return if node.is_claimed {
                Backup::Done
            } else {
                self.begin(index, depth, expansion)
            };
        }
        let best = siblings.contenders().first().map(|&best| siblings.nodes[best]);
        let Some((mv, score)) = best.and_then(|best| Some((best.mv?, best.score()))) else {
            return Backup::Done;
        };
        if index != ROOT && self.nodes[index].learn(-score, depth, Source::Children) {
            Backup::Settled(mv, score, depth)
        } else {
            Backup::Done
        }
    }

    /// The depth of expansion that a node has earned. The slope is in tenths of a ply for twice the visits.
    fn depth_for(&self, visits: u32) -> i32 {
        let quarter_doublings = u128::from(visits.max(1)).pow(4).ilog2() as i32;
        self.parameters.tree_first_depth()
            + quarter_doublings * self.parameters.tree_depth_slope() / 40
    }
}
