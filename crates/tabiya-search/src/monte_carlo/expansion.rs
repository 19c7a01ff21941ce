//! Expansion: one thread scores a node's children by alpha-beta, on a copy so that the tree is free.

use tabiya_board::Move;
use tabiya_eval::RootAdvice;

use super::leaf::{MoveRequests, Request};
use super::node::{Node, Siblings, SortKey, Source, Span};
use crate::value::{self, INFINITE};

/// Its lists are reused, so that only the first few expansions allocate.
#[derive(Default)]
pub(super) struct Expansion {
    nodes: Vec<Node>,
    advice: Vec<RootAdvice>,
    lines: usize,
    depth: i32,
    expected: i32,
    /// A move this many centipawns behind the best, or more, gets only a bound and no playouts.
    margin: i32,
    bar: Option<SortKey>,
    /// Which child, its score, and the replies if that is exact.
    results: Vec<(usize, i32, Option<Span>)>,
    replies: Vec<Move>,
}

impl Expansion {
    /// `expected` is a guess at the best move's score.
    pub(super) fn begin(&mut self, siblings: Siblings<'_>, depth: i32, expected: i32, margin: i32) {
        siblings.nodes.clone_into(&mut self.nodes);
        siblings.advice.clone_into(&mut self.advice);
        (self.lines, self.depth, self.expected) = (siblings.lines, depth, expected);
        (self.margin, self.bar) = (margin, siblings.bar(depth));
        self.results.clear();
        self.replies.clear();
    }

    pub(super) fn depth(&self) -> i32 {
        self.depth
    }

    /// The best move so far.
    pub(super) fn favourite(&self) -> Option<Move> {
        self.nodes[*self.siblings().contenders().first()?].mv
    }

    /// Gives the moves that the search skipped as hopeless the floor for their bound.
    pub(super) fn finish(&mut self) {
        for index in 0..self.nodes.len() {
            if let Some(floor) = self.floor_if_due(index) {
                let old = self.nodes[index].score();
                let bound = if value::is_loss(old) { old.min(floor) } else { floor };
                self.results.push((index, bound, None));
            }
        }
    }

    /// Which child, its score, and the replies if that is exact.
    pub(super) fn results(&self) -> impl Iterator<Item = (usize, i32, Option<&[Move]>)> {
        let replies = |span: Span| &self.replies[span.range()];
        self.results.iter().map(move |&(index, score, span)| (index, score, span.map(replies)))
    }

    fn siblings(&self) -> Siblings<'_> {
        Siblings { nodes: &self.nodes, advice: &self.advice, lines: self.lines }
    }

    fn index_of(&self, mv: Move) -> Option<usize> {
        self.nodes.iter().position(|node| node.mv == Some(mv))
    }

    fn floor_if_due(&self, index: usize) -> Option<i32> {
        let siblings = self.siblings();
        let is_due = siblings.is_due(index, self.bar, self.depth);
        is_due.then(|| siblings.floor(index, self.bar, self.margin))
    }
}

impl MoveRequests for Expansion {
    fn request(&self, mv: Move) -> Option<Request> {
        let index = self.index_of(mv)?;
        let (node, floor) = (&self.nodes[index], self.floor_if_due(index)?);
        // No depth undoes a proven loss.
        if value::is_loss(node.score()) && node.score() <= floor {
            return None;
        }
        let expected = match self.bar {
            _ if node.is_exact() => node.score(),
            Some(_) if floor > -INFINITE => self.siblings().floor(index, self.bar, 0),
            _ => self.expected,
        };
        Some(Request { floor, expected, is_contender: node.is_exact() })
    }

    fn answer(&mut self, mv: Move, score: i32, replies: Option<&[Move]>) {
        let Some(index) = self.index_of(mv) else { return };
        let line = replies.map(|replies| Span::append(&mut self.replies, replies.iter().copied()));
        self.results.push((index, score, line));
        let source = if line.is_some() { Source::Leaf } else { Source::Bound };
        self.nodes[index].learn(score, self.depth - 1, source);
        if self.nodes[index].is_exact() {
            self.bar = self.siblings().bar(self.depth);
        }
    }
}

/// Asks only for a mate. With such a floor nothing is pruned for losing material.
pub(super) struct MateSearch<'a> {
    pub(super) expansion: &'a mut Expansion,
    pub(super) floor: i32,
}

impl MoveRequests for MateSearch<'_> {
    fn request(&self, mv: Move) -> Option<Request> {
        let request = Request { floor: self.floor, expected: INFINITE, is_contender: false };
        self.expansion.index_of(mv).map(|_| request)
    }

    fn answer(&mut self, mv: Move, score: i32, replies: Option<&[Move]>) {
        if replies.is_some() {
            self.expansion.answer(mv, score, replies);
        }
    }
}
