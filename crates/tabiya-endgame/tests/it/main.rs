//! The knowledge of endings, through the public interface.

mod rules;
mod tablebases;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::{Color, Piece, Position, Role, Setup};
use tabiya_endgame::{EndgameGuide, WithEndgames};
use tabiya_eval::Evaluator;
use tabiya_search::Searcher;

fn with_knowledge<E: Evaluator>(evaluator: E) -> Searcher<WithEndgames<E>, EndgameGuide> {
    Searcher::new(WithEndgames(evaluator)).with_guide(EndgameGuide)
}

/// White's and Black's men, such as `KRvKP`, with this side to move.
fn setup(ending: &str, squares: &[usize], side_to_move: Color) -> Option<Position> {
    let mut setup = Setup::empty();
    setup.side_to_move = side_to_move;
    let sides = Color::ALL.into_iter().zip(ending.split('v'));
    let men = sides.flat_map(|(color, letters)| letters.chars().map(move |letter| (color, letter)));
    for ((color, letter), &square) in men.zip(squares) {
        let piece = Piece::new(color, Role::ALL["PNBRQK".find(letter).unwrap()]);
        if setup.board[square].replace(piece).is_some() {
            return None;
        }
    }
    Position::try_from(setup).ok()
}

/// Endless random positions of an ending, in both colourings, in which there is a move to make.
fn positions(ending: &str, seed: u64) -> impl Iterator<Item = Position> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let attempt = move || {
        let squares = [(); 8].map(|()| rng.random_range(0..64));
        let position = setup(ending, &squares, Color::ALL[rng.random_range(0..2)])?;
        Some(if rng.random() { position } else { position.flipped() })
    };
    std::iter::repeat_with(attempt).flatten().filter(Position::has_legal_move)
}

/// Every legal position of White's king and pawn against Black's king.
fn all_of_kpk(side_to_move: Color) -> impl Iterator<Item = Position> {
    let squares = (0..64 * 64 * 64).map(|index| [index / 4096, index / 64 % 64, index % 64]);
    squares.filter_map(move |squares| setup("KPvK", &squares, side_to_move))
}
