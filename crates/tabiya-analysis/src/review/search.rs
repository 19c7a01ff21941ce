//! Searching a game's positions and judging its moves.

use tabiya_board::{Ending, Game, Move};
use tabiya_eval::Score;
use tabiya_pgn::{GameRecord, Line};

use super::data::{Assessment, MoveReview, Review};
use crate::analyst::{Analyst, Stopped};
use crate::chances;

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
        self.check_stop()?;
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
        let (position, scale) = (*game.position(), self.scale);
        let over = |score| Ok(Assessment { position, score, depth: 0, line: Vec::new(), scale });
        match game.ending() {
            Some(Ending::Checkmate { .. }) => over(Score::mated_in(0)),
            Some(Ending::Stalemate | Ending::InsufficientMaterial) => over(Score::ZERO),
            Some(_) if draws_are_claimed => over(Score::ZERO),
            _ => {
                let outcome = self.search(game, &self.limits(), &mut |_| {})?;
                let line =
                    outcome.lines.first().map(|line| line.moves.to_vec()).unwrap_or_default();
                Ok(Assessment {
                    position,
                    score: outcome.score(),
                    depth: outcome.depth,
                    line,
                    scale,
                })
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
        let score = |assessment: &Assessment| chances::rescale(assessment.score, assessment.scale);
        let (mut loss, mut judgement) = (0.0, None);
        if let (Some(played), Some(&best)) = (played, before.line.first())
            && played != best
        {
            let (mut best_score, played_score) = (score(before), -score(after));
            // The move played was searched a ply further than the best one, and that ply may show
            // trouble that the two share. So the best move gets the same search before any blame.
            let is_suspect = self.thresholds.grade(best_score, played_score).is_some();
            if is_suspect && !best_score.is_decisive() && game.play(best).is_ok() {
                best_score = best_score.min(-score(&self.assess(game, true)?));
                game.undo();
            }
            // Rounded, so that it survives being written as text.
            loss = (chances::loss(best_score, played_score) * 1e6).round() / 1e6;
            judgement = self.thresholds.grade(best_score, played_score);
        }
        let mover = before.position.side_to_move();
        Ok(MoveReview { mover, mv: played, loss, judgement, is_puzzle: false })
    }
}

/// The parts of a line between its null moves, since a game cannot hold one.
pub(super) fn stretches(line: &Line) -> Vec<Game> {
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
