//! One move of the minimax tree, and when the position after it decides its score.

use tabiya_board::Position;
use tabiya_eval::Score;

use crate::entry::{Entry, Origin, is_clearly_below};
use crate::view::{Basis, Entries, TableView};

/// A deeper search is looked for this many plies down a main line.
const MAX_DISTANCE: usize = 64;
/// Below every score.
pub(crate) const WORST: Score = Score::mated_in(0);
const BEST: Score = Score::mate_in(0);

/// Which part of a table a tree holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// What decides the root's value, by the engine's own searches alone.
    Own,
    /// What decides the root's value, imports included.
    Deciding,
    /// All that can be reached.
    All,
}

/// How a move's score follows from the value of the position after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Link {
    /// It does not: the move's own search knows more.
    Leaf,
    /// No best reply is known, so the known ones can only lower the score.
    UpperBound,
    /// It is that value.
    Exact,
}

#[derive(Clone, Debug)]
pub(crate) struct Branch {
    /// As it is stored, or as the position after it implies if the move has no record.
    pub(crate) entry: Entry,
    pub(crate) is_stored: bool,
    pub(crate) link: Link,
    /// The index of the position after it, if the tree holds that.
    pub(crate) child: Option<usize>,
    /// The backed-up score.
    pub(crate) score: Score,
    /// A deeper search of the position found that no move is worth more than this.
    cap: Score,
}

impl Branch {
    /// What it is worth when it is compared with the position's other moves.
    pub(crate) fn worth(&self) -> Score {
        self.score.min(self.cap)
    }

    /// Whether it takes part in the minimax, rather than only leading to other known positions.
    pub(crate) fn counts(&self) -> bool {
        self.cap != WORST
    }

    pub(crate) fn is_refuted(&self) -> bool {
        is_clearly_below(self.score, self.entry.score)
    }

    /// Its entry with the backed-up score.
    pub(crate) fn backed_up(&self) -> Entry {
        self.entry.with_score(self.score)
    }

    /// Takes the value of the position after it.
    pub(crate) fn follow(&mut self, value: Score) {
        self.score = match self.link {
            Link::Leaf => return,
            Link::UpperBound => self.entry.score.min(one_ply_earlier(value)),
            Link::Exact => one_ply_earlier(value),
        };
    }
}

/// The same result for the other side, with any mate one ply further away.
fn one_ply_earlier(value: Score) -> Score {
    let step = if value.is_decisive() { value.raw().signum() } else { 0 };
    Score::from_raw(step - value.raw()).unwrap_or(-value)
}

/// Reads the branches of positions from a table.
#[derive(Clone, Copy)]
pub(crate) struct BranchReader<'a> {
    pub(crate) view: TableView<'a>,
    pub(crate) scope: Scope,
}

impl BranchReader<'_> {
    /// The stored moves of `position`, and the other moves that lead to a known position.
    pub(crate) fn branches(self, position: &Position) -> Vec<Branch> {
        let (entries, best) = (self.entries(position), self.best(position));
        let cap = |depth: u8| {
            best.filter(|best| best.is_own() && depth < best.depth).map_or(BEST, |best| best.score)
        };
        let mut branches = Vec::with_capacity(entries.len());
        for &entry in &entries {
            let (link, depth) = self.link(&entry, &position.play_unchecked(entry.mv));
            let cap = if entry.score.is_decisive() { BEST } else { cap(depth) };
            branches.push(Branch {
                entry,
                is_stored: true,
                link,
                child: None,
                score: entry.score,
                cap,
            });
        }

        if self.scope != Scope::All && best.is_none_or(|best| Self::needed_depth(&best).is_none()) {
            return branches;
        }
        for mv in position.legal_moves() {
            let child = position.play_unchecked(mv);
            if !self.view.may_know(&child) || entries.iter().any(|entry| entry.mv == mv) {
                continue;
            }
            let Some(reply) = self.leading(&child) else { continue };
            let score = one_ply_earlier(reply.score);
            let entry = Entry::new(mv, score, u32::from(reply.depth) + 1);
            let entry = Entry { is_best: false, flags: reply.flags, ..entry };
            // Without a search of its own, the move must meet the standard of the best one.
            let (link, cap) = match best.map(|best| self.link(&best, &child)) {
                Some((Link::Exact, depth)) => (Link::Exact, cap(depth)),
                _ if self.scope == Scope::All => (Link::Leaf, WORST),
                _ => continue,
            };
            branches.push(Branch { entry, is_stored: false, link, child: None, score, cap });
        }
        branches
    }

    /// How the score of `entry` follows from `child`, and the depth that it then rests on.
    fn link(self, entry: &Entry, child: &Position) -> (Link, u8) {
        let leaf = (Link::Leaf, entry.depth);
        let Some(needed) = Self::needed_depth(entry) else { return leaf };
        let (mut position, mut expected) = (*child, -entry.score);
        for _ in 0..MAX_DISTANCE {
            let Some(next) = self.leading(&position).filter(|it| it.origin() != Origin::Game)
            else {
                break;
            };
            let is_proof = next.score.is_decisive() && entry.origin() == Origin::Analysis;
            if next.depth >= needed || is_proof {
                let link = if self.best(child).is_some() { Link::Exact } else { Link::UpperBound };
                return (link, if is_proof { u8::MAX } else { next.depth.saturating_add(1) });
            }
            // Scores that drift without any deeper search tell of a game, and not of a refutation.
            let drifts =
                is_clearly_below(next.score, expected) || is_clearly_below(expected, next.score);
            if drifts && entry.origin() != Origin::Analysis {
                break;
            }
            (position, expected) = (position.play_unchecked(next.mv), -expected);
        }
        leaf
    }

    /// The depth that a search further down the line needs to replace the score of `entry`.
    ///
    /// The moves of a game form a line too, but its minimax value is only how that game ended. So
    /// searches in games are never replaced, and those that may come from games need a deeper one.
    fn needed_depth(entry: &Entry) -> Option<u8> {
        match entry.origin() {
            _ if entry.score.is_decisive() => None,
            Origin::Game => None,
            Origin::Imported | Origin::ToDepth if entry.games > 0 => None,
            Origin::Imported | Origin::ToDepth => entry.depth.checked_add(1),
            Origin::Analysis => Some(entry.depth.saturating_sub(1)),
        }
    }

    fn entries(self, position: &Position) -> Entries {
        let mut entries = self.view.entries(position);
        entries.retain(|entry| self.admits(entry));
        entries
    }

    fn best(self, position: &Position) -> Option<Entry> {
        self.view.best(position, Basis::Searches).filter(|entry| self.admits(entry))
    }

    /// The entry along which the main line goes on.
    fn leading(self, position: &Position) -> Option<Entry> {
        let deepest =
            || self.entries(position).into_iter().max_by_key(|it| (it.depth, it.score, it.mv));
        self.best(position).or_else(deepest)
    }

    fn admits(self, entry: &Entry) -> bool {
        self.scope != Scope::Own || entry.is_own()
    }
}
