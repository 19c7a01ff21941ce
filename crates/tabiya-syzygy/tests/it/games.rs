use std::fs;
use std::sync::Arc;

use tabiya_board::{Ending, Game, Move, Position, Role};
use tabiya_eval::{Evaluator, Score, TableResult};
use tabiya_search::{Limits, Searcher};
use tabiya_syzygy::{TableGuide, Tablebases};

use crate::{endings, folder, positions};

/// Knows nothing of endings, so that any technique comes from the tables.
#[derive(Clone)]
struct CountMaterial;

impl Evaluator for CountMaterial {
    fn evaluate(&mut self, position: &Position) -> Score {
        let total = |side| {
            let values = Role::ALL.into_iter().zip([100, 300, 300, 500, 900]);
            values
                .map(|(role, value)| value * position.pieces(side, role).count() as i32)
                .sum::<i32>()
        };
        Score::cp(total(position.side_to_move()) - total(!position.side_to_move()))
    }
}

fn searcher(tables: &Arc<Tablebases>) -> Searcher<CountMaterial, TableGuide> {
    Searcher::new(CountMaterial).with_guide(TableGuide::new(Arc::clone(tables)))
}

/// Takes any draw, and otherwise puts off the next capture, pawn move or mate for longest.
fn best_defence(tables: &Tablebases, game: &Game) -> Move {
    let resistance = |&mv: &Move| {
        let mut game = game.clone();
        game.play(mv).unwrap();
        let distance = tables.distance(game.position()).unwrap();
        let escapes = distance.result != TableResult::Win || game.ending().is_some();
        (escapes, game.position().halfmove_clock() + distance.plies)
    };
    game.position().legal_moves().into_iter().max_by_key(resistance).unwrap()
}

fn play_out(
    attacker: &Arc<Tablebases>,
    defender: &Tablebases,
    start: Position,
    depth: u32,
    until: fn(&Game) -> bool,
) -> Game {
    let mut searcher = searcher(attacker);
    let mut game = Game::from(start);
    while game.ending().is_none() && !until(&game) {
        let mv = if game.position().side_to_move() == start.side_to_move() {
            searcher.search(&game, &Limits::depth(depth)).best_move().unwrap()
        } else {
            best_defence(defender, &game)
        };
        game.play(mv).unwrap();
    }
    game
}

/// Won positions that are at least `plies` from a capture, pawn move or mate, with that distance.
fn long_wins(
    tables: &Tablebases,
    ending: &str,
    plies: u32,
) -> impl Iterator<Item = (Position, u32)> {
    positions(ending).filter_map(move |position| {
        let distance = tables.distance(&position).unwrap();
        (distance.result == TableResult::Win && distance.plies >= plies)
            .then_some((position, distance.plies))
    })
}

#[test]
#[ignore = "needs the public tables"]
fn the_search_wins_against_best_defence_even_with_no_time_to_spare() {
    let tables = Arc::new(Tablebases::open(folder()));
    for (ending, least_plies) in
        [("KBNvK", 55), ("KQvKR", 45), ("KRvKN", 25), ("KRvKP", 11), ("KPvKP", 5)]
    {
        for (position, plies) in long_wins(&tables, ending, least_plies).take(6) {
            for counter in [0, 98 - plies, 99 - plies] {
                let mut setup = position.setup();
                setup.halfmove_clock = counter;
                let start = Position::try_from(setup).unwrap();
                let game = play_out(&tables, &tables, start, 4, |_| false);
                assert_eq!(
                    game.ending(),
                    Some(Ending::Checkmate { winner: start.side_to_move() }),
                    "{start}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs the public tables"]
fn wdl_tables_alone_promote_a_pawn() {
    let wdl_folder = tempfile::tempdir().unwrap();
    for name in endings().iter().map(|ending| format!("{ending}.rtbw")) {
        fs::copy(folder().join(&name), wdl_folder.path().join(&name)).unwrap();
    }
    let (wdl, all) = (Arc::new(Tablebases::open(wdl_folder.path())), Tablebases::open(folder()));
    for (start, _) in long_wins(&all, "KPvK", 5).take(20) {
        let game =
            play_out(&wdl, &all, start, 12, |game| game.position().by_role(Role::Pawn).is_empty());
        assert_eq!(all.result(game.position()), Ok(TableResult::Loss), "{start}");
        assert!(game.position().by_role(Role::Pawn).is_empty(), "{start}");
    }
}

#[test]
#[ignore = "needs the public tables"]
fn multipv_and_searchmoves_give_each_move_its_own_result() {
    let tables = Arc::new(Tablebases::open(folder()));
    let game = Game::from("8/8/8/4k3/R7/8/8/4K3 w - - 0 1".parse::<Position>().unwrap());
    let [blunder, safe] = ["Rd4", "Ke2"].map(|san| game.position().parse_san(san).unwrap());
    let lines = |root_moves: &[Move]| {
        let mut limits = Limits::depth(3);
        (limits.lines, limits.root_moves) = (5, root_moves.to_vec());
        let outcome = searcher(&tables).search(&game, &limits);
        outcome.lines.iter().map(|line| (line.moves[0], line.score)).collect::<Vec<_>>()
    };
    assert_eq!(lines(&[blunder, safe]), [(safe, Score::table_win_in(1)), (blunder, Score::ZERO)]);
    assert_eq!(lines(&[blunder]), [(blunder, Score::ZERO)]);
}

#[test]
#[ignore = "needs the public tables"]
fn the_search_sees_into_the_tables_from_a_larger_ending() {
    let tables = Arc::new(Tablebases::open(folder()));
    let game = Game::from("7k/7r/8/8/r7/8/8/3QK3 w - - 0 1".parse::<Position>().unwrap());
    let outcome = searcher(&tables).search(&game, &Limits::depth(3));
    assert_eq!(outcome.best_move(), game.position().parse_san("Qxa4").ok());
    assert_eq!(outcome.score(), Score::table_win_in(1));
}
