//! What the tree has to say about the moves at its root.

use std::cmp::Reverse;

use tabiya_board::Position;
use tabiya_eval::{Bound, RootAdvice};

use super::node::{Node, Source};
use super::tree::{ROOT, Tree};
use crate::value;
use crate::{Candidate, Line, Report};

/// In centipawns.
const VOTE: i32 = 10;

impl Tree {
    /// Gives `report` the tree's depth, lines and candidates. There are none before its first expansion.
    pub(super) fn describe(&self, root: &Position, report: &mut Report) {
        report.depth = self.depth();
        report.lines.clear();
        report.candidates.clear();
        if report.depth == 0 {
            return;
        }
        let moves = self.children(ROOT);
        let mut order: Vec<_> = (0..moves.nodes.len()).collect();
        // A search that stops may leave bounds above the best score. They promise nothing, but are
        // still better than a proven loss.
        order.sort_by_key(|&index| {
            let (node, (rank, value)) = (&moves.nodes[index], moves.sort_key(index));
            Reverse((rank, node.is_exact() && !value::is_loss(value), value, node.is_exact()))
        });
        for index in order {
            let (node, RootAdvice { mv, known, .. }) = (&moves.nodes[index], moves.advice[index]);
            let line = self.line(root, node).overruled_by(known);
            let (visits, score, bound) = (node.visits.into(), line.score, line.bound);
            report.candidates.push(Candidate { mv, visits, score, bound });
            if report.lines.len() < moves.lines {
                report.lines.push(line);
            }
        }
    }

    /// The best play after a root move: through the tree, and then on from the leaf.
    fn line(&self, root: &Position, first: &Node) -> Line {
        let bound = if first.is_exact() { Bound::Exact } else { Bound::Upper };
        let mut line = Line { score: value::to_score(first.score()), bound, ..Line::default() };
        let mut node = first;
        line.moves.extend(node.mv);
        while node.source == Source::Children {
            let children = self.nodes[node.children.range()].iter();
            let exact = children.filter(|child| child.is_exact());
            let Some(best) = exact.min_by_key(|child| -child.score()) else { break };
            node = best;
            line.moves.extend(node.mv);
        }
        if node.source == Source::Leaf {
            line.moves.extend_from_slice(&self.replies[node.line.range()]);
        }

        // Another thread may be changing the line, or the room for it may have run out.
        if let Some(plies) = line.score.mate_plies().filter(|_| first.is_exact()) {
            let end = line.moves.iter().fold(*root, |position, &mv| position.play_unchecked(mv));
            if !(end.is_checkmate() && line.moves.len() == plies.unsigned_abs() as usize) {
                line.bound = if plies > 0 { Bound::Lower } else { Bound::Upper };
            }
        }
        line
    }

    /// Sets the bias that a move has at alpha-beta's root: the guide's, and the tree's vote.
    ///
    /// The tree's best move gets the whole [`VOTE`], and others less by as much as they are behind.
    /// Several lines get no vote, which would show them out of the order of their scores. Nor does a
    /// tree vote that has only been kept from the last move.
    pub(super) fn vote(&self, advice: &mut RootAdvice, min_visits: u32) {
        let moves = self.children(ROOT);
        let Some(index) = moves.advice.iter().position(|own| own.mv == advice.mv) else { return };
        advice.bias = moves.advice[index].bias;
        let node = &moves.nodes[index];
        if self.depth() > 0 && moves.lines == 1 && node.is_exact() && node.visits >= min_visits {
            let behind = moves.sort_key(moves.contenders()[0]).1 - moves.sort_key(index).1;
            advice.bias = advice.bias.saturating_add((VOTE - behind).max(0));
        }
    }

    /// Adds the candidates to alpha-beta's `report`, and a quicker mate if the tree has proved one.
    pub(super) fn amend(&self, root: &Position, report: &mut Report) {
        let mut own = Report::default();
        self.describe(root, &mut own);
        if let ([ours], [theirs]) = (&own.lines[..], &mut report.lines[..])
            && ours.bound == Bound::Exact
            && ours.score.mate_plies() > Some(0)
            && ours.score > theirs.score
        {
            theirs.clone_from(ours);
        }
        report.candidates = own.candidates;
    }
}
