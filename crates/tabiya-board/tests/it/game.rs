use tabiya_board::{Color, Ending, Game, GameResult, Position};

use crate::position;

fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::from(position(fen));
    for san in moves.split_whitespace() {
        game.play_san(san).unwrap();
    }
    game
}

#[test]
fn each_rule_ends_a_game() {
    let mate = Some(Ending::Checkmate { winner: Color::White });
    for (fen, moves, ending) in [
        ("6k1/8/6K1/8/8/8/8/R7 w - - 0 80", "Ra8", mate),
        ("6k1/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8", mate),
        ("6k1/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra7", Some(Ending::FiftyMoves)),
        ("6k1/8/6K1/8/8/8/8/R7 w - - 98 80", "Ra7", None),
        ("6k1/8/6K1/8/8/8/P7/8 w - - 99 80", "a3", None),
        ("7k/8/6K1/8/8/8/8/5Q2 w", "Qf7", Some(Ending::Stalemate)),
        ("7k/8/8/8/8/8/1r6/KB6 w", "Kxb2", Some(Ending::InsufficientMaterial)),
    ] {
        let game = game(fen, moves);
        assert_eq!(game.ending(), ending, "{fen} {moves}");
        assert_eq!(game.position().is_checkmate(), ending == mate);
        assert_eq!(game.position().is_stalemate(), ending == Some(Ending::Stalemate));
    }
}

#[test]
fn material_is_insufficient_only_when_no_mate_exists() {
    for (rank, insufficient) in [
        ("8", true),
        ("N7", true),
        ("b7", true),
        ("B1b1B3", true),
        ("Bb6", false),
        ("NN6", false),
        ("Nn6", false),
        ("Nb6", false),
        ("P7", false),
    ] {
        let position = position(&format!("7k/8/8/8/{rank}/8/8/7K w"));
        assert_eq!(position.is_insufficient_material(), insufficient, "{rank}");
    }
}

#[test]
fn a_repetition_needs_the_same_rights() {
    let twice = "Kd8 Kd1 Ke8 Ke1 ".repeat(2);
    for (fen, first_move, occurrences) in [
        ("4k3/8/8/8/8/8/P7/4K3 w", "a4", 3),
        ("4k3/8/8/8/8/8/P7/4K2R w K", "a4", 2),
        ("4k3/8/8/8/1p6/8/P7/4K3 w", "a4", 2),
    ] {
        let game = game(fen, &format!("{first_move} {twice}"));
        assert_eq!(game.occurrences(), occurrences, "{fen}");
        assert_eq!(game.ending(), (occurrences == 3).then_some(Ending::Repetition));
    }
    let pinned_capturer = game("4k3/8/8/8/4p3/8/3P4/K3R3 w", "d4 Kd8 Kb1 Ke8 Ka1 Kd8 Kb1 Ke8 Ka1");
    assert_eq!(pinned_capturer.ending(), Some(Ending::Repetition));
}

#[test]
fn refused_and_undone_moves_leave_no_trace() {
    let mut game = Game::default();
    let e4 = game.play_uci("e2e4").unwrap();
    assert!(
        game.play(e4).is_err() && game.play_san("e4").is_err() && game.play_uci("e2e4").is_err()
    );
    assert_eq!((game.moves(), game.positions().len()), (&[e4][..], 2));
    assert_eq!((game.undo(), game.undo()), (Some(e4), None));
    assert_eq!(game, Game::default());
}

#[test]
fn counters_saturate() {
    for moves in ["Kd8 Ra2 Ke8", "Kd8 O-O Ke8"] {
        let game = game("4k3/8/8/8/8/8/8/R3K2R b K - 65534 65534", moves);
        assert_eq!(
            (game.position().halfmove_clock(), game.position().fullmove_number()),
            (65_535, 65_535)
        );
    }
}

#[test]
fn passing_gives_up_en_passant_and_is_impossible_in_check() {
    let passed = position("4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 1").play_null();
    assert_eq!(passed, Some(position("4k3/8/8/8/3pP3/8/8/4K3 w - - 1 2")));
    assert_eq!(position("4k3/8/8/8/8/8/8/r3K3 w").play_null(), None::<Position>);
}

#[test]
fn results_read_print_and_score() {
    for (text, winner, white_points) in
        [("1-0", Some(Color::White), 1.0), ("1/2-1/2", None, 0.5), ("0-1", Some(Color::Black), 0.0)]
    {
        let result: GameResult = text.parse().unwrap();
        assert_eq!((result.to_string().as_str(), result.winner()), (text, winner));
        assert_eq!(
            Color::ALL.map(|color| result.points(color)).to_vec(),
            [white_points, 1.0 - white_points]
        );
    }
    assert!("*".parse::<GameResult>().is_err());
    assert_eq!(Ending::Checkmate { winner: Color::Black }.result(), GameResult::BlackWins);
}
