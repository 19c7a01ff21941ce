//! Searching a problem and marking the answer.

use std::cmp::Ordering;
use std::time::Duration;

use tabiya_board::{Game, Move, Position};
use tabiya_eval::Score;
use tabiya_search::Report;

use super::problem::Problem;
use crate::analyst::{Analyst, Stopped};

/// How far a search had come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// The depth in plies.
    pub depth: u32,
    /// The nodes searched.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
}

impl From<&Report> for Effort {
    fn from(report: &Report) -> Self {
        Self { depth: report.depth, nodes: report.nodes, elapsed: report.elapsed }
    }
}

/// How a score compares with the mate that a suite gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MateVerdict {
    /// No mate was seen.
    Missed,
    /// A mate for the other side, so the suite or the search is wrong.
    WrongSide,
    /// A slower mate.
    Longer,
    /// A mate of the given length.
    Exact,
    /// A quicker mate than the suite knows.
    Shorter,
}

impl MateVerdict {
    fn new(expected: i32, score: Score) -> Self {
        match score.mate_moves() {
            None => Self::Missed,
            Some(found) if (found > 0) != (expected > 0) => Self::WrongSide,
            Some(found) => match found.unsigned_abs().cmp(&expected.unsigned_abs()) {
                Ordering::Greater => Self::Longer,
                Ordering::Equal => Self::Exact,
                Ordering::Less => Self::Shorter,
            },
        }
    }

    /// Whether the mate is at least as quick as the suite's.
    pub fn is_best(self) -> bool {
        matches!(self, Self::Exact | Self::Shorter)
    }

    /// Whether a mate for the right side was found, however long.
    pub fn is_found(self) -> bool {
        self.is_best() || self == Self::Longer
    }
}

/// Points earned, out of the most that could be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Points {
    /// The points earned.
    pub earned: u64,
    /// The points of the best answers.
    pub possible: u64,
}

/// A search's answer to a [`Problem`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attempt {
    /// The move chosen.
    pub mv: Option<Move>,
    /// Its score, for the side to move.
    pub score: Score,
    /// The whole search. For a puzzle, nodes and time are those of all its moves.
    pub effort: Effort,
    /// When the search came to a right answer and then kept it. `None` if it ended on a wrong one.
    pub solved_after: Option<Effort>,
    /// The verdict on the score, if the problem is a mate.
    pub mate: Option<MateVerdict>,
    /// The points, which are 0 of 0 unless the problem gives any.
    pub points: Points,
    /// Where a puzzle went wrong after a right first move: the position, and the move chosen there.
    pub missed_later: Option<(Position, Move)>,
}

impl Attempt {
    /// Whether the move is none of `am`, and is either one of `bm` or proves the mate in time. In a
    /// puzzle, every move must be right.
    pub fn is_solved(&self) -> bool {
        self.solved_after.is_some()
    }
}

impl Problem {
    fn is_solved_by(&self, report: &Report) -> bool {
        let Some(mv) = report.best_move() else { return false };
        let has_only_avoid = self.best.is_empty() && self.mate.is_none();
        let proves_mate =
            self.mate.is_some_and(|mate| MateVerdict::new(mate, report.score()).is_best());
        !self.avoid.contains(&mv) && (has_only_avoid || self.best.contains(&mv) || proves_mate)
    }

    fn points(&self, chosen: Option<Move>) -> Points {
        let earned = self.scored.iter().find(|&&(mv, _)| Some(mv) == chosen);
        Points {
            earned: earned.map_or(0, |&(_, points)| points.into()),
            possible: self.scored.iter().map(|&(_, points)| points.into()).max().unwrap_or(0),
        }
    }
}

impl Analyst<'_> {
    /// Searches a problem to the limits. Only a mate problem ends early, once its mate is proved.
    /// Each move of a puzzle gets the limits anew.
    ///
    /// # Errors
    ///
    /// If stopped.
    pub fn attempt(&mut self, problem: &Problem) -> Result<Attempt, Stopped> {
        self.search.clear();
        let mut attempt = self.attempt_move(problem)?;
        let mut rest = attempt.mv.and_then(|mv| problem.after(mv));
        while let Some(step) = rest {
            let next = self.attempt_move(&step)?;
            attempt.effort.nodes += next.effort.nodes;
            attempt.effort.elapsed += next.effort.elapsed;
            if !next.is_solved() {
                attempt.solved_after = None;
                attempt.missed_later = next.mv.map(|mv| (step.position, mv));
            }
            rest = next.mv.and_then(|mv| step.after(mv));
        }
        Ok(attempt)
    }

    fn attempt_move(&mut self, problem: &Problem) -> Result<Attempt, Stopped> {
        let mut solved_after = None;
        let mut watch = |report: &Report| {
            solved_after =
                problem.is_solved_by(report).then(|| solved_after.unwrap_or(report.into()));
        };
        let mut limits = self.limits();
        limits.mate = problem.mate.map(i32::unsigned_abs).or(limits.mate);
        let outcome = self.search(&Game::from(problem.position), &limits, &mut watch)?;
        watch(&outcome);
        Ok(Attempt {
            mv: outcome.best_move(),
            score: outcome.score(),
            effort: Effort::from(&outcome),
            solved_after,
            mate: problem.mate.map(|mate| MateVerdict::new(mate, outcome.score())),
            points: problem.points(outcome.best_move()),
            missed_later: None,
        })
    }
}
