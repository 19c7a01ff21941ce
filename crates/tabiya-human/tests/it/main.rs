//! Tests of the crate through its public interface.

mod candidates;
mod file;
mod learner;
mod predictions;

use tabiya_board::{Game, Position};
use tabiya_human::{Candidates, Model};

fn game(moves: &str) -> Game {
    let mut game = Game::default();
    for san in moves.split_whitespace() {
        game.play_san(san).unwrap();
    }
    game
}

fn from_fen(fen: &str) -> Game {
    fen.parse::<Position>().unwrap().into()
}

fn chance(model: &Model, game: &Game, san: &str, rating: f32) -> f32 {
    let candidates = Candidates::new(game);
    let index = candidates.index_of(game.position().parse_san(san).unwrap()).unwrap();
    model.probabilities(&candidates, rating)[index]
}
