//! The rating that each side played like.

use tabiya_human::Model;
use tabiya_skill::Estimate;

use super::data::Review;
use super::search::stretches;

impl Review {
    /// What White's and Black's moves say of their ratings, up to the first null move. It takes about a
    /// millisecond a move, and does not depend on the search.
    ///
    /// The result is left out, since the opponent's rating may be missing or on another scale.
    pub fn estimates(&self, model: &Model) -> [Estimate; 2] {
        let first = stretches(&self.game.line).into_iter().next();
        first.map(|game| Estimate::of_game(model, &game)).unwrap_or_default()
    }
}
