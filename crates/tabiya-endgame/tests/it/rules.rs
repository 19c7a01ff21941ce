//! Tests that need no tablebases.

use tabiya_board::{Color, Ending, Game, Position};
use tabiya_endgame::correct;
use tabiya_eval::Score;
use tabiya_nnue::Nnue;
use tabiya_search::Limits;

use crate::{all_of_kpk, positions, with_knowledge};

/// For White, when the evaluator gives White `estimate`.
fn score(fen: &str, estimate: i32) -> i32 {
    let position: Position = fen.parse().unwrap();
    let sign = if position.side_to_move() == Color::White { 1 } else { -1 };
    sign * correct(&position, Score::cp(sign * estimate)).raw()
}

/// The counts are those of the Syzygy table, with which another test compares each position.
#[test]
fn kpk_has_the_right_number_of_wins() {
    let wins = |side| all_of_kpk(side).filter(|it| correct(it, Score::ZERO) != Score::ZERO).count();
    assert_eq!(Color::ALL.map(wins), [124_960, 97_604]);
}

#[test]
fn known_draws_score_little_whatever_the_evaluator_says() {
    for (ending, fen) in [
        ("two knights", "8/8/8/4k3/8/8/8/NN2K3 w"),
        ("bishops of one colour", "8/8/4k3/8/8/8/8/B1B1K3 w"),
        ("stalemate", "7k/5Q2/8/8/8/8/8/4K3 b"),
        ("the wrong bishop", "k7/8/P7/P7/8/2K1B3/8/8 w"),
        ("the wrong bishop against a pawn", "k7/7p/P7/P7/8/2K1B3/8/8 w"),
        ("two rook pawns", "7k/8/7P/6KP/8/8/8/8 w"),
        ("a knight and a rook pawn on the seventh", "k7/P7/8/1N6/8/2K5/8/8 w"),
        ("rook against bishop", "2b1k3/8/8/8/8/8/8/R3K3 w"),
        ("rook against knight", "3nk3/8/8/8/8/8/8/R3K3 w"),
        ("rook against rook", "1r2k3/8/8/8/8/8/8/R3K3 w"),
        ("bishop against pawn", "4k3/7p/8/8/3B4/8/8/4K3 w"),
        ("rook against a supported pawn", "K6R/8/8/8/8/2k5/3p4/8 w"),
        ("queen against a bishop's pawn", "K6Q/8/8/8/8/8/2p5/1k6 w"),
    ] {
        assert!(score(fen, 500).abs() <= 50, "{ending}: {}", score(fen, 500));
    }
}

#[test]
fn three_pawns_are_not_given_away_for_a_proven_win_with_one() {
    let three = score("8/8/8/8/PPk5/8/2P5/4K3 w", 0);
    assert!(three > score("8/8/8/k7/2PK4/8/8/8 b", 0).max(score("8/8/1k6/3K4/2P5/8/8/8 b", 0)));
}

#[test]
fn known_wins_score_much_whatever_the_evaluator_says() {
    for (ending, fen) in [
        ("bishop and knight", "8/8/8/3k4/8/8/8/1NB1K3 w"),
        ("two bishops", "8/8/8/3k4/8/8/8/1BB1K3 b"),
        ("the right bishop", "k7/8/P7/8/8/2KB4/8/8 w"),
        ("the wrong bishop with the king too far", "8/8/P7/8/7k/2K1B3/8/8 w"),
        ("two pawns", "8/8/4k3/8/4PP2/4K3/8/8 w"),
        ("queen against rook", "r3k3/8/8/8/8/8/8/3QK3 w"),
        ("rook against a blocked pawn", "7R/8/8/8/2k5/3p4/8/3K4 w"),
        ("queen against a centre pawn", "K6Q/8/8/8/8/8/3p4/2k5 w"),
    ] {
        assert!(score(fen, 0) >= 300, "{ending}: {}", score(fen, 0));
    }
}

#[test]
fn other_positions_keep_their_score() {
    for fen in [
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w",
        "1r2k3/8/8/8/8/8/P7/R3K3 b",
        "k7/7p/P7/1P6/8/2K1B3/8/8 w",
        "k7/7p/P7/P7/8/2KB4/8/8 w",
    ] {
        assert_eq!([score(fen, 321), score(fen, -321)], [321, -321], "{fen}");
    }
}

#[test]
fn swapping_the_colours_changes_nothing() {
    for ending in "KPvK KPPvK KBPvK KNPvK KBNvK KPvKP KRvKP KQvKP KNvKP KRvKN KBPvKP".split(' ') {
        for position in positions(ending, 1).take(500) {
            for estimate in [-300, 0, 300].map(Score::cp) {
                let flipped = correct(&position.flipped(), estimate);
                assert_eq!(correct(&position, estimate), flipped, "{position}");
            }
        }
    }
}

#[test]
fn the_network_mates_with_bishop_and_knight_from_the_wrong_corner() {
    let mut game = Game::from("7k/8/5K2/4N3/8/3B4/8/8 w".parse::<Position>().unwrap());
    let mut searcher = with_knowledge(Nnue::default());
    while game.ending().is_none() {
        game.play(searcher.search(&game, &Limits::nodes(100)).best_move().unwrap()).unwrap();
    }
    assert_eq!(game.ending(), Some(Ending::Checkmate { winner: Color::White }));
}

#[test]
fn a_mate_that_comes_too_late_for_the_fifty_move_rule_scores_as_a_draw() {
    let score = |clock| {
        let position: Position =
            format!("8/8/8/3k4/8/8/8/1NB1K3 w - - {clock} 90").parse().unwrap();
        with_knowledge(Nnue::default()).search(&Game::from(position), &Limits::depth(2)).score()
    };
    assert!(score(30) > Score::cp(1000));
    assert_eq!(score(60), Score::ZERO);
}
