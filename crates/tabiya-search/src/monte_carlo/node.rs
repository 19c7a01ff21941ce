//! One move in the tree, and how it compares with its siblings.

use std::cmp::Reverse;
use std::ops::Range;

use arrayvec::ArrayVec;
use tabiya_board::{MAX_MOVES, Move};
use tabiya_eval::RootAdvice;

use crate::value::{self, INFINITE};

/// Where a node's score comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// Alpha-beta showed only that the move is no better than this.
    Bound,
    /// Alpha-beta found it exactly, with a line.
    Leaf,
    /// It is backed up from the node's children.
    Children,
}

/// A move, and the position that it leads to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    /// Only the root has none.
    pub(super) mv: Option<Move>,
    /// For the side that made the move, with mates counted from the root.
    pub(super) score: i16,
    pub(super) source: Source,
    /// The plies searched below this position for the score, or -1.
    pub(super) depth: i8,
    /// The depth of the last finished expansion of its children, or 0.
    pub(super) expanded: i8,
    /// Whether a thread is expanding its children.
    pub(super) is_claimed: bool,
    /// Whether there is nothing to gain below it, until its parent searches it deeper.
    pub(super) is_closed: bool,
    /// Playouts on their way through it, each of which counts as a virtual loss.
    pub(super) in_flight: u16,
    pub(super) visits: u32,
    pub(super) children: Span,
    /// The replies of a leaf.
    pub(super) line: Span,
}

const _: () = assert!(size_of::<Node>() == 32);

/// A run of items in one of the tree's lists.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// Adds `items` to the end of `list`.
    pub(super) fn append<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = list.len() as u32;
        list.extend(items);
        Self { start, end: list.len() as u32 }
    }

    /// The same run, once `offset` items have been put before its list.
    pub(super) fn moved(self, offset: usize) -> Self {
        Self { start: self.start + offset as u32, end: self.end + offset as u32 }
    }

    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Node {
    pub(super) fn new(mv: Option<Move>) -> Self {
        Self {
            mv,
            score: INFINITE as i16,
            source: Source::Bound,
            depth: -1,
            expanded: 0,
            is_claimed: false,
            is_closed: false,
            in_flight: 0,
            visits: 0,
            children: Span::default(),
            line: Span::default(),
        }
    }

    /// The node with its score, and nothing below it.
    pub(super) fn cut_back(self) -> Self {
        let source = if self.is_exact() { Source::Leaf } else { Source::Bound };
        Self {
            score: self.score,
            source,
            depth: self.depth,
            visits: self.visits,
            ..Self::new(self.mv)
        }
    }

    pub(super) fn score(&self) -> i32 {
        self.score.into()
    }

    pub(super) fn is_exact(&self) -> bool {
        self.source != Source::Bound
    }

    pub(super) fn is_proven(&self) -> bool {
        self.is_exact() && value::is_decisive(self.score())
    }

    /// Whether the score is deep enough for an expansion of the parent to `depth`.
    pub(super) fn serves(&self, depth: i32) -> bool {
        i32::from(self.depth) >= depth - 1
    }

    /// Takes a score from `depth` plies below, unless the present one is deeper or a better proof.
    pub(super) fn learn(&mut self, score: i32, depth: i32, source: Source) -> bool {
        let proves = source != Source::Bound && value::is_decisive(score);
        let is_news = if self.is_proven() {
            proves && score * self.score().signum() >= self.score().abs()
        } else {
            // An expansion must be able to settle a bound, even one that a deeper expansion left behind.
            proves || depth >= self.depth.into() || !(self.is_exact() || source == Source::Children)
        };
        self.depth = self.depth.max(depth as i8);
        if is_news {
            (self.score, self.source, self.is_closed) = (score as i16, source, false);
        }
        is_news
    }
}

/// A move's rank by the guide, and then its score with the guide's bias.
pub(super) type SortKey = (i32, i32);

/// The children of one node.
#[derive(Clone, Copy)]
pub(super) struct Siblings<'a> {
    pub(super) nodes: &'a [Node],
    /// In step with the nodes at the root, and empty elsewhere.
    pub(super) advice: &'a [RootAdvice],
    /// How many of the best must have exact scores.
    pub(super) lines: usize,
}

impl Siblings<'_> {
    fn rank_and_bias(self, index: usize) -> (i32, i32) {
        self.advice.get(index).map_or((0, 0), |advice| (advice.rank, advice.bias))
    }

    pub(super) fn sort_key(self, index: usize) -> SortKey {
        let (rank, bias) = self.rank_and_bias(index);
        (rank, value::shift(self.nodes[index].score(), bias))
    }

    /// The exact ones, best first.
    pub(super) fn contenders(self) -> ArrayVec<usize, MAX_MOVES> {
        let mut exact: ArrayVec<_, _> =
            (0..self.nodes.len()).filter(|&index| self.nodes[index].is_exact()).collect();
        exact.sort_unstable_by_key(|&index| (Reverse(self.sort_key(index)), index));
        exact
    }

    /// The sort key of the last of the lines at this depth, once there are enough of them.
    pub(super) fn bar(self, depth: i32) -> Option<SortKey> {
        let mut fresh = self.contenders().into_iter().filter(|&at| self.nodes[at].serves(depth));
        fresh.nth(self.lines - 1).map(|index| self.sort_key(index))
    }

    /// The score that a move must beat to come within `margin` of the bar.
    pub(super) fn floor(self, index: usize, bar: Option<SortKey>, margin: i32) -> i32 {
        let (rank, bias) = self.rank_and_bias(index);
        match bar {
            Some((bar_rank, value)) if bar_rank >= rank => {
                value::shift(value::shift(value, -margin), bias.saturating_neg())
            }
            _ => -INFINITE,
        }
    }

    /// Whether a move must be searched before the best ones at this depth are known.
    pub(super) fn is_due(self, index: usize, bar: Option<SortKey>, depth: i32) -> bool {
        let node = &self.nodes[index];
        !node.serves(depth) || (!node.is_exact() && node.score() > self.floor(index, bar, 0))
    }

    pub(super) fn are_settled(self, depth: i32) -> bool {
        let bar = self.bar(depth);
        !(0..self.nodes.len()).any(|index| self.is_due(index, bar, depth))
    }
}
