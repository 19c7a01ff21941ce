//! The analysis in an experience table as an opening book.

use tabiya_board::Game;
use tabiya_book::{Book, PolyglotBuilder};
use tabiya_experience::Tree;

/// A move that loses more centipawns than this against the best one is left out.
const MARGIN: i32 = 15;
/// A move weighs one more for each of these centipawns by which it is inside the margin.
const STEP: i32 = 3;

/// A Polyglot book of the moves in `tree` that are within 15 centipawns of the best, with weights
/// from 6 for the best down to 1. There is none if the tree has no best move.
pub fn to_book(tree: &Tree) -> Option<Book> {
    let mut builder = PolyglotBuilder::default();
    for (&position, mv, loss) in tree.good_moves(MARGIN) {
        let mut game = Game::from(position);
        game.play(mv).ok()?;
        // A game without a result adds one to the weight of its move.
        (0..=(MARGIN - loss) / STEP).for_each(|_| builder.add(&game, None));
    }
    builder.build().ok()
}
