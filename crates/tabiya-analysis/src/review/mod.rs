//! Game review: a score for every position and a grade for every move.

mod annotate;
mod graph;
mod judgement;

pub use judgement::{Judgement, Thresholds};
use tabiya_board::{Color, Ending, Game, Move, Position};
use tabiya_eval::{ChancesModel, Score};
use tabiya_personality::Class;
use tabiya_pgn::{GameRecord, Line};

use crate::{Analyst, Stopped};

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
}

impl Assessment {
    /// The score from White's view.
    pub fn white_score(&self) -> Score {
        for_white(self.score, &self.position)
    }

    /// How the side to move should play, by Shashin's method.
    pub fn class(&self) -> Class {
        Class::of(self.score)
    }

    /// The points that White can expect, from 0 to 1.
    pub fn white_points(&self) -> f64 {
        expected_points(self.white_score(), &self.position)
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
    /// The moves played in positions of each class, in the order of [`Class::ALL`].
    pub classes: [usize; Class::ALL.len()],
}

/// A game with the search's view of its main line.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    game: GameRecord,
    positions: Vec<Assessment>,
    moves: Vec<MoveReview>,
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
        for (played, before) in self.moves.iter().zip(&self.positions) {
            if played.mover == side && played.mv.is_some() {
                summary.moves += 1;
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
        summary
    }
}

impl Analyst<'_> {
    /// Searches every position of the main line, and tells `progress` of each as it is done.
    ///
    /// It works from the end backwards, so that the search already knows where the moves led.
    ///
    /// # Errors
    ///
    /// If stopped.
    pub fn review(
        &mut self,
        game: &GameRecord,
        mut progress: impl FnMut(&Assessment),
    ) -> Result<Review, Stopped> {
        self.search.clear();
        let mut positions: Vec<Assessment> = Vec::new();
        let mut moves = Vec::new();
        for mut stretch in stretches(&game.line).into_iter().rev() {
            let mut played = None;
            loop {
                // A draw that could have been claimed counts only if the game ended there.
                let before = self.assess(&stretch, positions.is_empty())?;
                if let Some(after) = positions.last() {
                    moves.push(self.judge(&mut stretch, &before, played, after)?);
                }
                progress(&before);
                positions.push(before);
                played = stretch.undo();
                if played.is_none() {
                    break;
                }
            }
        }
        positions.reverse();
        moves.reverse();
        Ok(Review { game: game.clone(), positions, moves })
    }

    fn assess(&mut self, game: &Game, draws_are_claimed: bool) -> Result<Assessment, Stopped> {
        let position = *game.position();
        let over = |score| Ok(Assessment { position, score, depth: 0, line: Vec::new() });
        match game.ending() {
            Some(Ending::Checkmate { .. }) => over(Score::mated_in(0)),
            Some(Ending::Stalemate | Ending::InsufficientMaterial) => over(Score::ZERO),
            Some(_) if draws_are_claimed => over(Score::ZERO),
            _ => {
                let outcome = self.think(game, None, &mut |_| {})?;
                let line =
                    outcome.lines.first().map(|line| line.moves.to_vec()).unwrap_or_default();
                Ok(Assessment { position, score: outcome.score(), depth: outcome.depth, line })
            }
        }
    }

    /// Judges the move `played` at the end of `game`.
    fn judge(
        &mut self,
        game: &mut Game,
        before: &Assessment,
        played: Option<Move>,
        after: &Assessment,
    ) -> Result<MoveReview, Stopped> {
        let points = |score| expected_points(score, &before.position);
        let loss_against = |best: Score| (points(best) - points(-after.score)).max(0.0);
        let mut loss = 0.0;
        if let (Some(played), Some(&best)) = (played, before.line.first())
            && played != best
        {
            loss = loss_against(before.score);
            // The move played was searched a ply further than the best one, and that ply may show
            // trouble that the two share. So the best move gets the same search before any blame.
            if self.thresholds.judge(loss).is_some() && game.play(best).is_ok() {
                let after_best = self.assess(game, true)?;
                game.undo();
                loss = loss.min(loss_against(-after_best.score));
            }
        }
        let mover = before.position.side_to_move();
        Ok(MoveReview { mover, mv: played, loss, judgement: self.thresholds.judge(loss) })
    }
}

/// The parts of a line between its null moves, since a game cannot hold one.
fn stretches(line: &Line) -> Vec<Game> {
    let mut stretches = Vec::new();
    let mut game = Game::from(*line.start());
    let afters = line.replay().skip(1).map(|(position, _)| position).chain([*line.end()]);
    for (ply, after) in line.plies().iter().zip(afters) {
        if ply.mv().is_none_or(|mv| game.play(mv).is_err()) {
            stretches.push(std::mem::replace(&mut game, Game::from(after)));
        }
    }
    stretches.push(game);
    stretches
}

fn expected_points(score: Score, position: &Position) -> f64 {
    /// Not fitted: chosen gentler than the engine's own, since people convert a lead less surely.
    const PEOPLE: ChancesModel = ChancesModel::new([170.0, 110.0], [70.0, 120.0]);
    PEOPLE.chances(score, position).expected_points()
}

fn for_white(score: Score, position: &Position) -> Score {
    if position.side_to_move() == Color::White { score } else { -score }
}
