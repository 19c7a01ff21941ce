//! The tree: where a playout goes, and what it leaves behind.

use std::cmp::Reverse;
use std::sync::{Mutex, MutexGuard, PoisonError};

use arrayvec::ArrayVec;
use tabiya_board::{MAX_MOVES, Move, Position};
use tabiya_eval::{MAX_PLY, RootAdvice};

use super::node::{Node, Siblings, Source, Span};
use super::survey::Survey;

/// The index of the root.
pub(super) const ROOT: usize = 0;
/// The tree takes half of the plies that there are, and leaves the rest to alpha-beta.
const MAX_HEIGHT: usize = MAX_PLY / 2;
/// The depth of a new node's survey.
const FIRST_DEPTH: i32 = 3;
/// The weight of the upper confidence bound, in centipawns.
const EXPLORATION: f32 = 10.0;
/// Centipawns held against a move for each thread that is already on it.
const VIRTUAL_LOSS: f32 = 5.0;
/// The root is deepened early once idle playouts outnumber the others by this many.
const PATIENCE: i64 = 16;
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
        // A panic reaches the caller when the threads are joined, and the next search plants anew.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What a playout finds at the end of its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Errand {
    /// A node, now claimed, to survey to this depth.
    Survey(i32),
    /// A result that is known already.
    Idle,
    /// Only work that other threads have taken.
    Blocked,
}

/// What a thread is to do about a node on its way back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    /// Carry out the survey that has been begun.
    Surveying,
    /// Go on up: this is the node's best move, its score and its depth.
    Settled(Move, i32, i32),
    /// Leave it, and the nodes above, as they are.
    Left,
}

#[derive(Default)]
pub(super) struct Tree {
    pub(super) nodes: Vec<Node>,
    /// The lines of the leaves, end to end.
    pub(super) replies: Vec<Move>,
    /// In step with the root's children.
    advice: Vec<RootAdvice>,
    lines: usize,
    most_nodes: usize,
    /// Idle playouts less the others, since the root was last deepened.
    idleness: i64,
}

impl Tree {
    /// Starts a new tree, in which the best `lines` of the moves will have exact scores.
    pub(super) fn plant(&mut self, advice: &[RootAdvice], lines: usize) {
        self.nodes.clear();
        self.replies.clear();
        self.reserve();
        advice.clone_into(&mut self.advice);
        self.advice.sort_by_key(|advice| Reverse(advice.rank));
        self.lines = lines.clamp(1, advice.len());
        let least_rank = self.advice[self.lines - 1].rank;
        self.advice.retain(|advice| advice.rank >= least_rank);
        self.idleness = 0;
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

    /// Half of the room for lines is kept for deeper surveys of the nodes that there are.
    fn has_room(&self) -> bool {
        self.nodes.len() + MAX_MOVES <= self.most_nodes
            && self.replies.len() <= self.most_replies() / 2
    }

    /// The depth of the root's last survey.
    pub(super) fn depth(&self) -> u32 {
        self.nodes[ROOT].surveyed as u32
    }

    pub(super) fn children(&self, index: usize) -> Siblings<'_> {
        let nodes = &self.nodes[self.nodes[index].children.range()];
        let (advice, lines) =
            if index == ROOT { (&self.advice[..], self.lines) } else { (&[][..], 1) };
        Siblings { nodes, advice, lines }
    }

    /// Finds the next playout's path. [`come_back`](Self::come_back) must follow.
    pub(super) fn descend(&mut self, path: &mut Path) -> Errand {
        path.clear();
        let root = self.nodes[ROOT];
        let root_depth = i32::from(root.surveyed);
        let deepens = depth_for(root.visits) > root_depth || self.idleness > PATIENCE;
        let (mut index, mut depth) =
            (ROOT, (root_depth + i32::from(deepens)).min(MAX_PLY as i32 - 1));
        loop {
            let can_grow = self.has_room();
            let node = &mut self.nodes[index];
            node.travellers += 1;
            path.push((index, node.mv));
            let is_new = node.children.range().is_empty();
            if node.is_closed || node.is_proven() || path.is_full() || (is_new && !can_grow) {
                // Such visits cost nothing, and would swamp the rest while the root is surveyed.
                return if deepens { Errand::Blocked } else { Errand::Idle };
            }
            let surveyed = i32::from(node.surveyed);
            if surveyed < depth && !node.is_claimed {
                node.is_claimed = true;
                return Errand::Survey(depth);
            }
            let Some(child) = self.select(index) else { return Errand::Blocked };
            // A child starts no shallower than its parent has searched it, or it would know less.
            depth = depth_for(self.nodes[child].visits).clamp(surveyed - 1, surveyed).max(1);
            index = child;
        }
    }

    /// The child with the highest upper confidence bound.
    fn select(&self, index: usize) -> Option<usize> {
        let (parent, siblings) = (&self.nodes[index], self.children(index));
        let contenders = siblings.contenders();
        // Each of several lines has its turn, in which the better ones are left out.
        let contenders = contenders.get(parent.visits as usize % siblings.lines..)?;
        let (rank, best) = siblings.worth(*contenders.first()?);
        // Far from level, it takes more centipawns to change the chances as much.
        let scale = 1.0 + best.abs() as f32 / 400.0;
        let doublings = parent.visits.max(2).ilog2() as f32;
        let promise = |at: usize| {
            let node = &siblings.nodes[at];
            let travellers = f32::from(node.travellers);
            let doubt = (doublings / (1.0 + node.visits as f32 + travellers)).sqrt();
            siblings.worth(at).1 as f32 + scale * (EXPLORATION * doubt - VIRTUAL_LOSS * travellers)
        };
        let is_open = |&at: &usize| {
            let node = &siblings.nodes[at];
            siblings.worth(at).0 == rank && !(node.is_claimed && node.surveyed == 0)
        };
        let open = contenders.iter().copied().filter(is_open);
        let chosen = open.min_by(|&a, &b| promise(b).total_cmp(&promise(a)))?;
        Some(parent.children.range().start + chosen)
    }

    /// Ends a playout, and counts it unless it was blocked or never left the root.
    pub(super) fn come_back(&mut self, path: &Path, errand: Errand) {
        let counts = errand != Errand::Blocked && path.len() > 1;
        for &(index, _) in path {
            let node = &mut self.nodes[index];
            node.travellers -= 1;
            node.visits = node.visits.saturating_add(counts.into());
        }
        self.idleness = match errand {
            Errand::Survey(_) if path.len() == 1 => 0,
            Errand::Survey(_) => self.idleness - 1,
            Errand::Idle => self.idleness + 1,
            Errand::Blocked => self.idleness,
        };
    }

    /// Gives up the claim on a node that has nothing to show.
    pub(super) fn close(&mut self, index: usize) -> Standing {
        (self.nodes[index].is_claimed, self.nodes[index].is_closed) = (false, true);
        Standing::Left
    }

    /// Begins the survey of a claimed node, and first gives it children if it has none.
    pub(super) fn open(
        &mut self,
        index: usize,
        position: &Position,
        depth: i32,
        survey: &mut Survey,
    ) -> Standing {
        if self.nodes[index].children.range().is_empty() {
            let moves = position.legal_moves();
            if moves.is_empty() || !self.has_room() {
                return self.close(index);
            }
            let children = moves.into_iter().map(|mv| Node::new(Some(mv)));
            self.nodes[index].children = Span::append(&mut self.nodes, children);
        }
        self.begin(index, depth, survey)
    }

    fn begin(&mut self, index: usize, depth: i32, survey: &mut Survey) -> Standing {
        self.nodes[index].is_claimed = true;
        survey.begin(self.children(index), depth, -self.nodes[index].score());
        Standing::Surveying
    }

    /// Records what a survey found, and gives up the claim.
    pub(super) fn record(&mut self, index: usize, survey: &Survey, is_finished: bool) {
        let first = self.nodes[index].children.range().start;
        for (child, score, replies) in survey.findings() {
            let room = self.most_replies().saturating_sub(self.replies.len());
            let node = &mut self.nodes[first + child];
            let source = if replies.is_some() { Source::Leaf } else { Source::Bound };
            if node.learn(score, survey.depth() - 1, source) {
                let kept = replies.unwrap_or_default().iter().copied().take(room);
                node.line = Span::append(&mut self.replies, kept);
            }
        }
        self.nodes[index].is_claimed = false;
        if is_finished {
            self.nodes[index].surveyed = survey.depth() as i8;
        }
    }

    /// Gives a node the score of its best child. If that child has fallen behind the bounds of
    /// others, those must be surveyed first.
    pub(super) fn back_up(&mut self, index: usize, survey: &mut Survey) -> Standing {
        let (node, siblings) = (self.nodes[index], self.children(index));
        let depth = node.surveyed.into();
        if !siblings.are_settled(depth) {
            return if node.is_claimed { Standing::Left } else { self.begin(index, depth, survey) };
        }
        let best = siblings.contenders().first().map(|&best| siblings.nodes[best]);
        let Some((mv, score)) = best.and_then(|best| Some((best.mv?, best.score()))) else {
            return Standing::Left;
        };
        if index != ROOT && self.nodes[index].learn(-score, depth, Source::Children) {
            Standing::Settled(mv, score, depth)
        } else {
            Standing::Left
        }
    }
}

/// The depth of survey that a node has earned: three more plies for four times the visits.
fn depth_for(visits: u32) -> i32 {
    FIRST_DEPTH + u128::from(visits.max(1)).pow(3).ilog2() as i32 / 2
}
