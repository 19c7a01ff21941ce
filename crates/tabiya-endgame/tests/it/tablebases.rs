//! Tests against the public Syzygy tables, in `syzygy` under the folder `TABIYA_DATA`. To see their
//! figures, run `cargo test -p tabiya-endgame -- --ignored --nocapture`.
#![expect(clippy::print_stdout, reason = "the manual quotes these figures")]

use std::env;
use std::path::PathBuf;

use tabiya_board::{Color, Ending, Game, Move, Position};
use tabiya_endgame::{EndgameGuide, correct};
use tabiya_eval::{Guide, RootAdvice, Score, TableResult};
use tabiya_hce::Hce;
use tabiya_nnue::Nnue;
use tabiya_search::{Control, Limits, Outcome, Search, Searcher, Signals, Stopwatch};
use tabiya_syzygy::Tablebases;

use crate::{all_of_kpk, positions, with_knowledge};

const ENDINGS: [&str; 15] = [
    "KPvK", "KBNvK", "KBBvK", "KNNvK", "KBPvK", "KPPvK", "KQvKR", "KRvKB", "KRvKN", "KPvKP",
    "KRvKP", "KBvKP", "KNvKP", "KQvKP", "KRvKR",
];

fn tables() -> Tablebases {
    let data = env::var_os("TABIYA_DATA").expect("TABIYA_DATA names the data folder");
    Tablebases::open(PathBuf::from(data).join("syzygy"))
}

fn search(searcher: &mut dyn Search, game: &Game, nodes: u64) -> Outcome {
    let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
    searcher.search_with(game, &Limits::nodes(nodes), control, &mut |_| {})
}

/// The percentage of 600 positions in which a win scores 1.5 pawns or more, and a draw at most half a pawn.
fn judged_right(name: &str, searcher: &mut dyn Search) -> f64 {
    let tables = tables();
    searcher.set_table_size(1).unwrap();
    let mut errors = Vec::new();
    for (seed, ending) in (1..).zip(ENDINGS) {
        let is_wrong = |position: &Position| {
            searcher.clear();
            let score = search(searcher, &Game::from(*position), 20_000).score().raw();
            match tables.result(position).unwrap() {
                TableResult::Win => score < 150,
                TableResult::Loss => score > -150,
                _ => score.abs() > 50,
            }
        };
        errors.push((ending, positions(ending, seed).take(40).filter(is_wrong).count()));
    }
    let right = 100.0 - errors.iter().map(|&(_, count)| count as f64).sum::<f64>() / 6.0;
    errors.retain(|&(_, count)| count > 0);
    println!("{name}: {right:.1}% right; wrong: {errors:?}");
    right
}

#[test]
#[ignore = "needs the public tables"]
fn kpk_is_exact() {
    let tables = tables();
    for position in Color::ALL.into_iter().flat_map(all_of_kpk) {
        let is_drawn = tables.result(&position).unwrap() == TableResult::Draw;
        assert_eq!(correct(&position, Score::ZERO) == Score::ZERO, is_drawn, "{position}");
    }
}

#[test]
#[ignore = "needs the public tables"]
fn kbnk_moves_are_ranked_by_the_distance_to_mate() {
    let tables = tables();
    for position in positions("KBNvK", 1).take(1000) {
        let mut moves: Vec<_> = position.legal_moves().into_iter().map(RootAdvice::new).collect();
        EndgameGuide.advise_root(&Game::from(position), &mut moves);
        for advice in moves {
            let next = tables.distance(&position.play_unchecked(advice.mv)).unwrap();
            assert_eq!(advice.rank.cmp(&0), TableResult::Draw.cmp(&next.result), "{position}");
            let plies = if advice.rank == 0 { 0 } else { 67 - advice.rank.unsigned_abs() };
            assert!(plies.abs_diff(next.plies) <= next.rounded.into(), "{position}");
        }
    }
}

#[test]
#[ignore = "needs the public tables"]
fn a_short_search_judges_random_endings_right() {
    let network = judged_right("network", &mut with_knowledge(Nnue::default()));
    let hce = judged_right("hand-crafted", &mut with_knowledge(Hce::default()));
    assert!(network >= 97.0 && hce >= 97.0);
    assert!(judged_right("network alone", &mut Searcher::new(Nnue::default())) < network);
}

/// The move that keeps the best result, and puts off a loss the longest.
fn best_defence(tables: &Tablebases, position: &Position) -> Move {
    let resistance = |mv: &Move| {
        let distance = tables.distance(&position.play_unchecked(*mv)).unwrap();
        (distance.result == TableResult::Draw, distance.plies)
    };
    position.legal_moves().into_iter().max_by_key(resistance).unwrap()
}

#[test]
#[ignore = "needs the public tables"]
fn won_endings_are_mated_against_perfect_defence() {
    let tables = tables();
    let is_won = |position: &Position| tables.result(position) == Ok(TableResult::Win);
    for (ending, games) in [("KBNvK", 20), ("KBBvK", 5), ("KRvK", 5), ("KPvK", 5)] {
        let mut longest = 0;
        for start in positions(ending, 2).filter(is_won).take(games) {
            let (mut game, winner) = (Game::from(start), start.side_to_move());
            let mut searcher = with_knowledge(Nnue::default());
            while game.ending().is_none() {
                let mv = if game.position().side_to_move() == winner {
                    search(&mut searcher, &game, 50_000).best_move().unwrap()
                } else {
                    best_defence(&tables, game.position())
                };
                game.play(mv).unwrap();
            }
            assert_eq!(game.ending(), Some(Ending::Checkmate { winner }), "{start}");
            longest = longest.max(game.moves().len());
        }
        println!("{ending}: the longest of {games} games took {longest} plies");
    }
}
