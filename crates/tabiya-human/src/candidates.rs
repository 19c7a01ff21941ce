//! The legal moves of a position, as the model sees them.

use std::ops::RangeInclusive;

use tabiya_board::{Game, Move};
use tabiya_eval::Score;

use crate::features::Features;
use crate::search::{DEPTHS, Scores};

/// The legal moves of a position with their features. Making them is the costly part of a
/// prediction, and depends on neither the rating nor the model. The search in it is limited by
/// nodes, so even a wild position takes only milliseconds.
#[derive(Clone, Debug)]
pub struct Candidates {
    moves: Vec<Move>,
    scores: Vec<Score>,
    pub(crate) features: Features,
}

impl Candidates {
    /// The moves in the game's last position.
    pub fn new(game: &Game) -> Self {
        Self::at(game, game.moves().len())
    }

    /// The moves in the position after the game's first `ply` moves. Later moves play no part.
    ///
    /// # Panics
    /// If the game has fewer moves.
    pub fn at(game: &Game, ply: usize) -> Self {
        Self::with_scores(game, 0..=ply, &Scores::deep(&game.positions()[ply]))
    }

    /// For a trainer: the moves in the last of the game's positions `known`, whose `scores` are
    /// given. What came before the first is hidden.
    ///
    /// # Panics
    /// If the range is empty or not in the game, or the scores are for another number of moves.
    pub fn with_scores(game: &Game, known: RangeInclusive<usize>, scores: &Scores) -> Self {
        let played = &game.moves()[*known.start()..*known.end()];
        let positions = &game.positions()[known];
        let moves = positions[played.len()].legal_moves().to_vec();
        assert_eq!(moves.len(), scores.moves.len(), "the scores are another position's");
        let deepest = scores.moves.iter().map(|scores| i32::from(scores.by_depth[DEPTHS - 1]));
        Self {
            features: Features::new(positions, played, &moves, scores),
            scores: deepest.map(|raw| Score::from_raw(raw).unwrap_or(Score::cp(raw))).collect(),
            moves,
        }
    }

    /// The legal moves. There are none in checkmate or stalemate.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Each move's score for its player, from four plies of search that know of no repetition.
    /// A score more than 80 centipawns below the best is only a rough upper bound.
    pub fn scores(&self) -> &[Score] {
        &self.scores
    }

    /// The place of `mv` among the [moves](Self::moves), if it is legal.
    pub fn index_of(&self, mv: Move) -> Option<usize> {
        self.moves.iter().position(|&legal| legal == mv)
    }
}
