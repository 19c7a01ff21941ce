//! What a search has found.

use std::time::Duration;

use smallvec::SmallVec;
use tabiya_board::Move;
use tabiya_eval::{Bound, Score};

use crate::value;

/// A principal variation (PV): a score, and the play that leads to it.
#[doc(alias = "pv")]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The score for the side to move at the root.
    pub score: Score,
    /// Exact, unless the search stopped just after the move proved better than expected.
    pub bound: Bound,
    /// The centipawns of `score` that the first move gives up, if a guide's favour chose it over a better one.
    pub concession: i32,
    /// Legal moves from the root. They never run past a draw, and reach an exact mate.
    pub moves: SmallVec<[Move; 32]>,
}

impl Line {
    /// A line of these moves.
    pub fn new(score: Score, bound: Bound, moves: &[Move]) -> Self {
        Self { score, bound, concession: 0, moves: moves.into() }
    }

    /// The score of these very moves, which is `score` less the [`concession`](Self::concession).
    pub fn own_score(&self) -> Score {
        value::to_score(value::shift(self.score.raw(), -self.concession))
    }

    /// A guide's proven score stands in for the search's own, unless that is a mate.
    pub(crate) fn overruled_by(self, known: Option<Score>) -> Self {
        match known {
            Some(score) if !self.score.is_mate() => {
                Self { score, bound: Bound::Exact, concession: 0, ..self }
            }
            _ => self,
        }
    }
}

/// What a Monte-Carlo tree says of one move at its root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidate {
    /// The move.
    pub mv: Move,
    /// The playouts that began with it.
    pub visits: u64,
    /// Its score, which [`Wdl`](tabiya_eval::Wdl) turns into winning chances.
    pub score: Score,
    /// A move far behind the best has only an upper bound.
    pub bound: Bound,
}

/// The state of a search.
///
/// ```
/// use tabiya_board::Game;
/// use tabiya_hce::Hce;
/// use tabiya_search::{Limits, Searcher};
///
/// let (game, mut limits) = (Game::default(), Limits::depth(4));
/// limits.lines = 3;
/// let report = Searcher::new(Hce::default()).search(&game, &limits);
/// for line in &report.lines {
///     println!("{} {}", game.position().san(line.moves[0]), line.score);
/// }
/// assert_eq!(report.best_move(), Some(report.lines[0].moves[0]));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The depth of the best line, in plies.
    pub depth: u32,
    /// The deepest ply that a principal variation reached.
    #[doc(alias = "seldepth")]
    pub selective_depth: u32,
    /// Moves made, by all threads.
    pub nodes: u64,
    /// The clock's reading.
    pub elapsed: Duration,
    /// How much of the transposition table this search has filled, per mille.
    pub hashfull: u32,
    /// Positions that tablebases answered.
    pub tbhits: u64,
    /// The best lines, best first. With no legal move there is one, without moves.
    pub lines: SmallVec<[Line; 1]>,
    /// The root moves of a [`MonteCarlo`](crate::MonteCarlo) tree, best first. Otherwise empty.
    pub candidates: Vec<Candidate>,
}

/// The last [`Report`] of a search.
pub type Outcome = Report;

impl Report {
    /// The move to play, unless the game is over for want of one.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }

    /// The expected reply.
    pub fn ponder_move(&self) -> Option<Move> {
        self.lines.first()?.moves.get(1).copied()
    }

    /// The score of the best line.
    pub fn score(&self) -> Score {
        self.lines.first().map_or(Score::ZERO, |line| line.score)
    }
}
