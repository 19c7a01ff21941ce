//! What a problem asks of a search.

use tabiya_board::{FenError, Move, Position, SanError};
use tabiya_pgn::{Epd, EpdError, GameRecord};
use thiserror::Error;

/// Why a line or a game is not a problem.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum ProblemError {
    /// An operation is malformed.
    #[error(transparent)]
    Epd(#[from] EpdError),
    /// Nothing says what the answer is.
    #[error("the position has nothing to solve: give it bm, am or dm")]
    NoGoal,
    /// There is no move to find.
    #[error("the side to move has no legal move")]
    GameOver,
    /// A mate in no moves, in a position that is not mate.
    #[error("a mate takes at least one move")]
    MateInZero,
    /// A move that earns points is not legal.
    #[error("among the moves with points, {0}")]
    ScoredMove(#[from] SanError),
    /// The lists of moves and of points differ in length.
    #[error("c8 has {points} scores for {moves} moves")]
    UnevenScores {
        /// The number of scores.
        points: usize,
        /// The number of moves.
        moves: usize,
    },
    /// A puzzle's position is malformed.
    #[error("bad FEN: {0}")]
    Fen(#[from] FenError),
    /// A move of a puzzle is not legal.
    #[error("in the puzzle's moves, {0}")]
    Solution(#[source] SanError),
    /// A puzzle has no move for the solver.
    #[error("the puzzle has no move for the solver")]
    NoSolution,
    /// A puzzle's row lacks this column.
    #[error("the column {0} is empty or missing")]
    MissingField(&'static str),
    /// A puzzle's row ends within quotes.
    #[error("a quotation mark is not closed")]
    OpenQuote,
    /// A puzzle's rating is this text.
    #[error("the rating \"{0:.20}\" is not a whole number")]
    Rating(String),
    /// A game has no `FEN` tag.
    #[error(
        "this is a whole game, but a problem in PGN has a FEN tag and its solution as the moves"
    )]
    WholeGame,
}

/// A position and its right answers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// EPD's `id`, a puzzle's `PuzzleId`, or a game's `Event`.
    pub id: Option<String>,
    /// The position.
    pub position: Position,
    /// Moves to find, from `bm`.
    pub best: Vec<Move>,
    /// Moves to avoid, from `am`.
    pub avoid: Vec<Move>,
    /// The moves to mate, negative if the side to move is mated.
    pub mate: Option<i32>,
    /// The points that moves earn, as in the Strategic Test Suite.
    pub scored: Vec<(Move, u32)>,
    /// A puzzle's whole line, from the solver's first move. All of the solver's moves must be found.
    pub solution: Vec<Move>,
    /// A puzzle's rating.
    pub rating: Option<u32>,
    /// A puzzle's themes.
    pub themes: Vec<String>,
}

impl Problem {
    fn new(position: Position) -> Self {
        Self {
            id: None,
            position,
            best: Vec::new(),
            avoid: Vec::new(),
            mate: None,
            scored: Vec::new(),
            solution: Vec::new(),
            rating: None,
            themes: Vec::new(),
        }
    }

    /// A puzzle with this line of legal moves. As on Lichess, a mate in one is right wherever it comes.
    pub(super) fn from_solution(
        position: Position,
        line: impl Iterator<Item = Move>,
    ) -> Result<Self, ProblemError> {
        let solution: Vec<_> = line.collect();
        let first = *solution.first().ok_or(ProblemError::NoSolution)?;
        let mates = position
            .legal_moves()
            .into_iter()
            .filter(|&mv| mv != first && position.play_unchecked(mv).is_checkmate());
        Ok(Self {
            best: [first].into_iter().chain(mates).collect(),
            solution,
            ..Self::new(position)
        })
    }

    /// The rest of a puzzle, after the solver has played `mv` and the opponent has replied.
    pub(super) fn after(&self, mv: Move) -> Option<Self> {
        let [first, reply, rest @ ..] = &self.solution[..] else { return None };
        let position = self.position.play(*first).ok()?.play(*reply).ok()?;
        (mv == *first).then(|| Self::from_solution(position, rest.iter().copied()).ok())?
    }

    /// The id without its serial number: `Undermine` for `Undermine.001`. A puzzle has [`themes`](Self::themes) instead.
    pub fn theme(&self) -> Option<&str> {
        let id = self
            .id
            .as_deref()
            .filter(|_| self.solution.is_empty())?
            .trim_end_matches(|c: char| c.is_ascii_digit());
        Some(id.trim_end_matches(['.', ' ', '-', '_', '#'])).filter(|theme| !theme.is_empty())
    }
}

impl TryFrom<&Epd> for Problem {
    type Error = ProblemError;

    fn try_from(epd: &Epd) -> Result<Self, ProblemError> {
        if !epd.position.has_legal_move() {
            return Err(ProblemError::GameOver);
        }
        let scored = scored_moves(epd)?;
        let mut best = epd.best_moves()?;
        if best.is_empty() {
            let most = scored.iter().map(|&(_, points)| points).max();
            best.extend(
                scored.iter().filter(|&&(_, points)| Some(points) == most).map(|&(mv, _)| mv),
            );
        }
        let (avoid, mate) = (epd.moves("am")?, epd.mate()?);
        match mate {
            Some(0) => Err(ProblemError::MateInZero),
            None if best.is_empty() && avoid.is_empty() => Err(ProblemError::NoGoal),
            _ => Ok(Self {
                id: epd.text("id"),
                best,
                avoid,
                mate,
                scored,
                ..Self::new(epd.position)
            }),
        }
    }
}

/// The main line is the solution, and the side to move in the `FEN` tag is the solver.
impl TryFrom<&GameRecord> for Problem {
    type Error = ProblemError;

    fn try_from(game: &GameRecord) -> Result<Self, ProblemError> {
        game.tags.get("FEN").ok_or(ProblemError::WholeGame)?;
        let id = game.tags.get("Event").filter(|name| !matches!(*name, "" | "?")).map(String::from);
        Ok(Self { id, ..Self::from_solution(*game.line.start(), game.line.moves())? })
    }
}

/// Reads `c8 "10 2"` with the moves in `c9` or `c7`, or else `c0 "f5=10, Be5+=2"`. These operations
/// are free comments in other suites, so those of another shape give no points.
fn scored_moves(epd: &Epd) -> Result<Vec<(Move, u32)>, ProblemError> {
    let points: Option<Vec<u32>> = epd
        .text("c8")
        .and_then(|text| text.split_whitespace().map(|word| word.parse().ok()).collect());
    if let (Some(points), Some(opcode)) =
        (points, ["c9", "c7"].into_iter().find(|c| epd.get(c).is_some()))
    {
        let moves = epd.moves(opcode)?;
        if moves.len() != points.len() {
            return Err(ProblemError::UnevenScores { points: points.len(), moves: moves.len() });
        }
        return Ok(moves.into_iter().zip(points).collect());
    }

    let text = epd.text("c0").unwrap_or_default();
    let pairs = text.split([',', ' ']).filter(|pair| !pair.is_empty()).map(|pair| {
        let (san, points) = pair.rsplit_once('=')?;
        let mv = epd.position.parse_san(san);
        (!matches!(mv, Err(SanError::Malformed(_)))).then_some((mv, points.parse::<u32>().ok()?))
    });
    let pairs: Vec<_> = pairs.collect::<Option<_>>().unwrap_or_default();
    pairs.into_iter().map(|(mv, points)| Ok((mv?, points))).collect()
}
