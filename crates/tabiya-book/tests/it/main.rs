//! Tests of the book crate through its public interface.

mod building;
mod drilling;
mod exploring;
mod knn;
mod playing;
mod reading;
mod trees;

use proptest::collection::vec;
use proptest::strategy::Strategy;
use tabiya_board::{CastlingMode, Color, Game, Position};
use tabiya_book::{Book, Explorer, ExplorerBuilder, Scope, View};
use tabiya_pgn::GameRecord;

/// An explorer of everything in `games`, in each of which the player had `side`.
fn explorer(games: &[impl AsRef<str>], side: Option<Color>) -> Explorer {
    let mut builder = ExplorerBuilder::new(Scope::everything());
    for game in games {
        builder.add(&game.as_ref().parse().unwrap(), side);
    }
    builder.build()
}

fn plies(plies: usize) -> View<'static> {
    let mut view = View::default();
    view.plies = plies;
    view
}

/// Games that choose among so few moves that they transpose, repeat, capture and castle.
fn narrow_games() -> impl Strategy<Value = Vec<GameRecord>> {
    const MOVES: &str = "O-O Nf3 Nf6 e4 e5 Be2 Be7 Ng1 Ng8 d4 d5 Nxe5 Nxe4 exd5 exd4 Bf1 Bf8 e3 e6";
    let play = |choices: Vec<usize>| {
        let mut game = Game::default();
        for choice in choices {
            let legal = MOVES.split(' ').filter_map(|san| game.position().parse_san(san).ok());
            let Some(mv) = legal.clone().cycle().nth(choice) else { break };
            game.play(mv).unwrap();
        }
        GameRecord::from(&game)
    };
    vec(vec(0..4_usize, 1..16).prop_map(play), 1..25)
}

fn game(sans: &str) -> Game {
    let mut game = Game::default();
    for san in sans.split_whitespace() {
        game.play_san(san).unwrap();
    }
    game
}

/// A position's book moves, such as `e2e4 3, d2d4 1`.
fn listing(book: &Book, position: &Position, mode: CastlingMode) -> String {
    let moves = book.moves(position).into_iter();
    let texts = moves.map(|entry| format!("{} {}", position.uci(entry.mv, mode), entry.weight));
    texts.collect::<Vec<_>>().join(", ")
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(3),
        failure_persistence: None,
        ..Default::default()
    }
}
