//! Puzzles made from a player's own mistakes.

use tabiya_board::{Color, Game, Move};
use tabiya_pgn::{GameRecord, Line};

use super::data::Review;
use super::search::stretches;
use crate::analyst::{Analyst, Stopped};
use crate::chances::{expected_points, loss, rescale};
use crate::judgement::Judgement;

/// The expected points by which a solution must beat every other move.
const MIN_LEAD: f64 = 0.2;
/// Finding the slowest way to lose is no puzzle.
const MIN_POINTS: f64 = 0.35;

impl Analyst<'_> {
    /// Searches the position before each mistake and blunder again, for its two best moves, and sets
    /// [`is_puzzle`](crate::MoveReview::is_puzzle) where the review's better move is far ahead.
    ///
    /// # Errors
    ///
    /// If stopped.
    pub fn find_puzzles(&mut self, review: &mut Review) -> Result<(), Stopped> {
        let mut index = review.positions.len();
        for mut game in stretches(&review.game.line).into_iter().rev() {
            index -= 1;
            while game.undo().is_some() {
                index -= 1;
                if review.moves[index].judgement >= Some(Judgement::Mistake) {
                    let solution = self.only_move(&game)?;
                    let better = review.positions[index].line.first().copied();
                    review.moves[index].is_puzzle = solution.is_some() && solution == better;
                }
            }
        }
        Ok(())
    }

    fn only_move(&mut self, game: &Game) -> Result<Option<Move>, Stopped> {
        // Two lines need twice the effort, and a wrong puzzle is worse than a wrong mark.
        let mut limits = self.limits().with_lines(2);
        limits.nodes = limits.nodes.map(|nodes| nodes.saturating_mul(4));
        limits.move_time = limits.move_time.map(|time| time.saturating_mul(4));
        let outcome = self.search(game, &limits, &mut |_| {})?;
        let [best, second, ..] = &outcome.lines[..] else { return Ok(None) };
        let [best, second] = [best, second].map(|line| rescale(line.score, self.scale));
        let is_clear = expected_points(best) >= MIN_POINTS && loss(best, second) >= MIN_LEAD;
        Ok(outcome.best_move().filter(|_| is_clear))
    }
}

impl Review {
    /// The puzzles that [`Analyst::find_puzzles`] found among the moves of `side`, or of both sides.
    /// Each is a game of one move, the solution, with the move that was played as its variation.
    pub fn puzzles(&self, side: Option<Color>) -> impl Iterator<Item = GameRecord> {
        let indices = (0..self.moves.len()).filter(move |&index| {
            self.moves[index].is_puzzle && side.is_none_or(|side| side == self.moves[index].mover)
        });
        indices.filter_map(|index| self.puzzle(index))
    }

    fn puzzle(&self, index: usize) -> Option<GameRecord> {
        let (played, before) = (&self.moves[index], &self.positions[index]);
        let mut puzzle = GameRecord::with_castling_mode(before.position, self.game.castling_mode());
        for name in ["Site", "Date", "White", "Black"] {
            puzzle.tags.set(
                name,
                self.tag(name).unwrap_or(if name == "Date" { "????.??.??" } else { "?" }),
            );
        }
        let [white, black] = Color::ALL.map(|side| self.player(side));
        let number = before.position.fullmove_number();
        puzzle.tags.set("Event", format_args!("{white} - {black}, move {number}"));
        puzzle.tags.set("SetUp", 1);
        puzzle.tags.set("FEN", before.position.fen());
        let solver = if played.mover == Color::White { "White" } else { "Black" };
        puzzle.tags.set("Orientation", solver.to_lowercase());

        puzzle.line.intro.push(&format!("{solver} to move."));
        let notes = puzzle.line.push(*before.line.first()?).ok()?;
        notes.comment.push(&format!("Best play: {}.", before.line_text()));
        let mut mistake = Line::new(before.position);
        let notes = mistake.push(played.mv?).ok()?;
        notes.nags.push(played.judgement?.nag());
        notes.comment.push("Played in the game.");
        puzzle.line.add_variation(0, mistake).ok()?;
        Some(puzzle)
    }
}
