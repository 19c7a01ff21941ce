//! What a review finds.

use tabiya_board::{Color, Move, Position};
use tabiya_eval::Score;
use tabiya_personality::Class;
use tabiya_pgn::GameRecord;

use crate::chances;
use crate::judgement::Judgement;

/// The ends of long lines are searched least, and nobody plays through them.
const SHOWN_PLIES: usize = 10;

/// What the search makes of one position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assessment {
    /// The position.
    pub position: Position,
    /// The score for the side to move.
    pub score: Score,
    /// The depth searched, which is 0 where the game is over.
    pub depth: u32,
    /// The best play, which is empty where the game is over.
    pub line: Vec<Move>,
    /// See [`Analyst::with_scale`](crate::Analyst::with_scale).
    pub(crate) scale: u16,
}

impl Assessment {
    /// The score from White's view.
    pub fn white_score(&self) -> Score {
        if self.position.side_to_move() == Color::White { self.score } else { -self.score }
    }

    /// How the side to move should play, by Shashin's method.
    pub fn class(&self) -> Class {
        Class::of(self.score)
    }

    /// The points that White can expect, from 0 to 1.
    pub fn white_points(&self) -> f64 {
        if self.score.is_decisive() {
            return if self.white_score() > Score::ZERO { 1.0 } else { 0.0 };
        }
        self.capped_white_points()
    }

    /// As the formulas have it, for which a mate is worth no more than 1,000 centipawns.
    fn capped_white_points(&self) -> f64 {
        chances::expected_points(chances::rescale(self.white_score(), self.scale))
    }

    /// As much of the best play as is worth showing, which for a mate is all of it.
    pub(crate) fn shown_line(&self) -> &[Move] {
        let length = if self.score.is_mate() { usize::MAX } else { SHOWN_PLIES };
        &self.line[..self.line.len().min(length)]
    }

    pub(crate) fn line_text(&self) -> String {
        self.position.san_line(self.shown_line()).unwrap_or_default()
    }

    pub(crate) fn score_text(&self) -> String {
        match self.score.mate_plies() {
            Some(0) => "checkmate".to_owned(),
            _ => self.white_score().to_string(),
        }
    }
}

/// The verdict on one move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveReview {
    /// Who played it.
    pub mover: Color,
    /// The move, or `None` for a null move, which is never judged.
    pub mv: Option<Move>,
    /// The expected points that it gives away against the best move, from 0 to 1.
    pub loss: f64,
    /// Its grade, if it is bad enough to have one.
    pub judgement: Option<Judgement>,
    /// Whether it missed the one clearly best move. See [`Analyst::find_puzzles`](crate::Analyst::find_puzzles).
    pub is_puzzle: bool,
}

impl MoveReview {
    /// From 0 to 100, by Lichess's formula.
    pub fn accuracy(&self) -> f64 {
        chances::move_accuracy(self.loss)
    }
}

/// How one side played.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The moves played.
    pub moves: usize,
    /// The moves that were the search's first choice.
    pub best_moves: usize,
    /// The inaccuracies.
    pub inaccuracies: usize,
    /// The mistakes.
    pub mistakes: usize,
    /// The blunders.
    pub blunders: usize,
    /// The expected points given away by all moves together.
    pub loss: f64,
    /// From 0 to 100, by Lichess's formula. A side that made no move has none.
    pub accuracy: Option<f64>,
    /// The moves played in positions of each class, in the order of [`Class::ALL`].
    pub classes: [usize; Class::ALL.len()],
}

/// A game with the search's view of its main line. The [crate's page](crate) has an example.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    pub(super) game: GameRecord,
    pub(super) positions: Vec<Assessment>,
    pub(super) moves: Vec<MoveReview>,
}

impl Review {
    /// The game as it was given.
    pub fn game(&self) -> &GameRecord {
        &self.game
    }

    /// Every position from the start to the end. Move `i` leads from position `i` to `i + 1`.
    pub fn positions(&self) -> &[Assessment] {
        &self.positions
    }

    /// Every move of the main line.
    pub fn moves(&self) -> &[MoveReview] {
        &self.moves
    }

    /// The totals for one side.
    pub fn summary(&self, side: Color) -> Summary {
        let mut summary = Summary::default();
        let points: Vec<_> = self.positions.iter().map(Assessment::capped_white_points).collect();
        let mut accuracies = Vec::new();
        for ((played, before), weight) in
            self.moves.iter().zip(&self.positions).zip(chances::volatilities(&points))
        {
            if played.mover == side && played.mv.is_some() {
                summary.moves += 1;
                accuracies.push((played.accuracy(), weight));
                summary.best_moves += usize::from(played.mv == before.line.first().copied());
                summary.loss += played.loss;
                summary.classes[before.class() as usize] += 1;
                match played.judgement {
                    Some(Judgement::Inaccuracy) => summary.inaccuracies += 1,
                    Some(Judgement::Mistake) => summary.mistakes += 1,
                    Some(Judgement::Blunder) => summary.blunders += 1,
                    None => {}
                }
            }
        }
        Summary { accuracy: chances::game_accuracy(&accuracies), ..summary }
    }

    /// The name of this side's player, or else `White` or `Black`.
    pub fn player(&self, side: Color) -> &str {
        let tag = if side == Color::White { "White" } else { "Black" };
        self.tag(tag).unwrap_or(tag)
    }

    /// A tag's value, unless it stands for "unknown".
    pub(crate) fn tag(&self, name: &str) -> Option<&str> {
        self.game.tags.get(name).filter(|value| !value.chars().all(|c| "?.- ".contains(c)))
    }

    /// A move as in print, such as `12... Nf6?!`.
    pub(crate) fn label(&self, index: usize) -> String {
        let (played, before) = (&self.moves[index], &self.positions[index].position);
        format!(
            "{}{} {}{}",
            before.fullmove_number(),
            if played.mover == Color::White { "." } else { "..." },
            played.mv.map_or("--".to_owned(), |mv| before.san(mv).to_string()),
            played.judgement.map_or("", Judgement::mark),
        )
    }
}
