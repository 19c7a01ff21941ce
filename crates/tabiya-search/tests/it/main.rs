//! The search, seen through its public interface.

mod guides;
mod limits;
mod monte_carlo;
mod results;

use proptest::prelude::*;
use proptest::sample::Index;
use tabiya_board::{Game, Position, Role};
use tabiya_eval::{Evaluator, Score};

/// Material and advanced men. It also checks that pushes and pops follow the search.
#[derive(Clone, Default)]
struct Material {
    path: Vec<Position>,
}

impl Evaluator for Material {
    fn evaluate(&mut self, position: &Position) -> Score {
        assert_eq!(self.path.last().unwrap().occupied(), position.occupied());
        let worth = |color| -> i32 {
            let men = Role::ALL.into_iter().zip([100, 300, 310, 500, 900, 0]);
            men.flat_map(|(role, worth)| {
                let squares = position.pieces(color, role).into_iter();
                squares.map(move |square| worth + square.relative_to(color).rank().index() as i32)
            })
            .sum()
        };
        Score::cp(worth(position.side_to_move()) - worth(!position.side_to_move()))
    }

    fn reset(&mut self, root: &Position) {
        self.path = vec![*root];
    }

    fn push(&mut self, before: &Position, mv: tabiya_board::Move) {
        self.path.push(before.play(mv).unwrap());
    }

    fn pop(&mut self) {
        self.path.pop();
    }
}

fn searcher() -> tabiya_search::Searcher<Material> {
    use tabiya_search::Search;
    let mut searcher = tabiya_search::Searcher::new(Material::default());
    searcher.set_table_size(1).unwrap();
    searcher
}

fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::from(fen.parse::<Position>().unwrap());
    for mv in moves.split_whitespace() {
        game.play_uci(mv).unwrap();
    }
    game
}

fn random_games() -> impl Strategy<Value = Game> {
    prop::collection::vec(any::<Index>(), 0..300).prop_map(|choices| {
        let mut game = Game::default();
        for choice in choices {
            if game.ending().is_none() {
                game.play(*choice.get(&game.position().legal_moves())).unwrap();
            }
        }
        game
    })
}

fn best_san(game: &Game, outcome: &tabiya_search::Outcome) -> String {
    game.position().san(outcome.best_move().unwrap()).to_string()
}

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const BACK_RANK: &str = "6k1/5ppp/8/8/8/8/8/1R4K1 w - - 0 1";
