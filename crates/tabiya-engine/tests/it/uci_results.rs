//! What searches say.

use tabiya_board::{CastlingMode, Ending};
use tabiya_eval::Bound;
use tabiya_protocol::ScoreText::{self, Centipawns, Mate};
use tabiya_protocol::uci::Command;

use crate::talk::{MATE_IN_1, MATE_IN_2, MATED, assert_mentions, best_moves, run, scored};

/// The last move and score of a script, whose lines are checked: legal, ending at a draw, and complete if they mate.
fn search(position: &str, script: &str) -> (String, ScoreText) {
    let position = format!("position fen {position}");
    let Ok(Command::Position(text)) = position.parse() else { panic!("{position}") };
    let lines = run(format!("{position}\n{script}\n"));
    for info in scored(&lines) {
        let mut game = text.to_game(CastlingMode::Standard).unwrap();
        for (ply, mv) in info.pv.iter().enumerate() {
            assert!(
                ply == 0 || !matches!(game.ending(), Some(Ending::Repetition | Ending::FiftyMoves)),
                "{info}"
            );
            game.play_uci(mv.as_str()).unwrap();
        }
        if let Some((Mate(moves), Bound::Exact)) = info.score {
            assert!(
                game.position().is_checkmate()
                    && info.pv.len() as i32 == (2 * moves - 1).max(-2 * moves),
                "{info}"
            );
        }
    }
    ((*best_moves(&lines).last().unwrap()).into(), scored(&lines).last().unwrap().score.unwrap().0)
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    assert_eq!(search(MATED, "go depth 5"), ("0000".into(), Mate(0)));
    assert_eq!(
        search("k7/2Q5/8/8/8/8/8/6K1 b - - 0 1", "go wtime 60000 btime 60000"),
        ("0000".into(), Centipawns(0))
    );
}

#[test]
fn an_only_move_has_a_score() {
    assert_eq!(search("7k/8/8/8/8/8/5PP1/r5K1 w - - 0 1", "go wtime 1000 btime 1000").0, "g1h2");
}

#[test]
fn mates_are_complete_even_from_a_warm_table() {
    assert_eq!(search(MATE_IN_2, "go depth 10\ngo depth 10").1, Mate(2));
    assert_eq!(search(MATE_IN_2, "go mate 2").1, Mate(2));
}

#[test]
fn locked_pawns_are_searched_to_the_greatest_depth_safely() {
    let (_, score) =
        search("4k3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/4K3 w - - 0 1", "go depth 999 nodes 300000");
    assert!(matches!(score, Centipawns(_)));
}

#[test]
fn the_fifty_move_rule_counts_but_mate_comes_first() {
    assert_eq!(
        search("6k1/5ppp/8/8/8/8/8/1R4K1 w - - 99 80", "go depth 5"),
        ("b1b8".into(), Mate(1))
    );
    assert!(matches!(
        search("7k/8/8/8/8/8/R7/1R4K1 w - - 99 80", "go depth 6").1,
        Centipawns(-10..=10)
    ));
    assert!(search("7k/8/8/8/8/8/P7/1R4K1 w - - 99 80", "go depth 8").0.starts_with("a2"));
    assert_ne!(search("7k/8/8/8/8/8/8/1R4K1 w - - 120 90", "go depth 4").0, "0000");
}

#[test]
fn the_loser_repeats_and_the_winner_does_not() {
    let queen_up = "6k1/8/8/8/8/8/1Q6/6K1";
    assert_eq!(
        search(
            &format!("{queen_up} w - - 0 1 moves b2b1 g8f8 b1b2 f8g8 b2b1 g8f8 b1b2"),
            "go depth 8"
        )
        .0,
        "f8g8"
    );
    assert_ne!(
        search(
            &format!("{queen_up} b - - 0 1 moves g8f8 b2b1 f8g8 b1b2 g8f8 b2b1 f8g8"),
            "go depth 8"
        )
        .0,
        "b1b2"
    );
    let pinned_en_passant =
        "3k4/1q6/8/8/3pP3/8/7K/3R4 b - e3 0 1 moves d8e8 h2h3 e8d8 h3h2 d8e8 h2h3 e8d8";
    assert_eq!(search(pinned_en_passant, "go depth 8").0, "h3h2");
}

#[test]
fn searchmoves_restricts_one_search() {
    let lines =
        run(format!("position fen {MATE_IN_1}\ngo searchmoves g1g3 g1f1 depth 3\ngo depth 3\n"));
    assert_eq!(best_moves(&lines), ["g1f1", "b1b8"]);
    assert_mentions(&lines, "illegal move g1g3");
    assert_eq!(
        search("8/1P4k1/8/8/8/8/7P/4K3 w - - 0 1", "go depth 4 searchmoves b7b8n").0,
        "b7b8n"
    );
}

#[test]
fn multipv_shows_each_legal_move_once() {
    let lines = run(
        "setoption name mUlTiPv value 20\nposition startpos moves d2d4 e7e6 c2c4 f8b4\ngo depth 4\n",
    );
    let last = scored(&lines).into_iter().filter(|info| info.depth == Some(4)).collect::<Vec<_>>();
    assert_eq!(last.iter().map(|info| info.multipv.unwrap()).collect::<Vec<_>>(), [1, 2, 3, 4]);
    assert_eq!(last[0].pv[0].as_str(), best_moves(&lines)[0]);
    let mut firsts: Vec<_> = last.iter().map(|info| info.pv[0].as_str()).collect();
    firsts.sort_unstable();
    assert_eq!(firsts, ["b1c3", "b1d2", "c1d2", "d1d2"]);
}

#[test]
fn castling_is_spelled_as_the_option_says() {
    let chess960 = "setoption name UCI_Chess960 value true";
    let mates =
        "position fen 4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1\ngo depth 3 searchmoves e1h1 h1h2\n";
    assert_eq!(best_moves(&run(format!("{mates}{chess960}\n{mates}"))), ["e1g1", "e1h1"]);
    let castled =
        "position fen 1r3kr1/pp4pp/8/8/8/8/PP4PP/1R3KR1 w GBgb - 0 1 moves f1g1\ngo depth 4";
    assert!(best_moves(&run(format!("{chess960}\n{castled}")))[0].starts_with("f8e"));
    let into_check =
        "position fen 7k/8/8/8/8/8/8/qR1K4 w B - 0 1\ngo depth 4 searchmoves d1b1 d1e2";
    assert_eq!(best_moves(&run(format!("{chess960}\n{into_check}"))), ["d1e2"]);
}
