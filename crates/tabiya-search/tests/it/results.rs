use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabiya_board::cpu::Isa;
use tabiya_board::{Ending, Game};
use tabiya_eval::{Bound, Score};
use tabiya_search::{Control, CurrentMove, Limits, Observer, Report, Search, Signals, Stopwatch};

use crate::{BACK_RANK, KIWIPETE, best_san, game, random_games, searcher};

/// Lines are in order, legal, distinct, stop at the game's end, and reach the mate that they claim.
fn check_lines(game: &Game, report: &Report) {
    assert!(report.lines.is_sorted_by(|a, b| a.score >= b.score), "{report:?}");
    for (index, line) in report.lines.iter().enumerate() {
        assert!(report.lines[..index].iter().all(|other| other.moves[0] != line.moves[0]));
        let mut game = game.clone();
        for (ply, &mv) in line.moves.iter().enumerate() {
            assert!(ply == 0 || game.ending().is_none(), "{line:?} runs past the end");
            game.play(mv).unwrap();
        }
        if let (Some(plies), Bound::Exact) = (line.score.mate_plies(), line.bound) {
            assert_eq!(line.moves.len(), plies.unsigned_abs() as usize, "{line:?}");
            assert!(matches!(game.ending(), Some(Ending::Checkmate { .. })));
        }
    }
}

pub(crate) fn checked_search(searcher: &mut impl Search, game: &Game, limits: &Limits) -> Report {
    let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
    let mut last = None;
    let outcome = searcher.search_with(game, limits, control, &mut |report| {
        check_lines(game, report);
        last = Some(report.clone());
    });
    assert_eq!(last.as_ref(), Some(&outcome));
    outcome
}

#[test]
fn mates_are_found_with_whole_lines_even_from_a_warm_table() {
    for (fen, score) in [
        ("7k/8/8/8/8/8/R7/1R4K1 w - - 0 1", Score::mate_in(3)),
        ("7k/R7/8/8/8/8/8/1R4K1 b - - 0 1", Score::mated_in(2)),
        ("r6k/6pp/8/6N1/2Q5/8/8/6K1 w - - 0 1", Score::mate_in(7)),
    ] {
        let mut searcher = searcher();
        for _ in 0..2 {
            let outcome = checked_search(&mut searcher, &game(fen, ""), &Limits::depth(14));
            assert_eq!(outcome.score(), score, "{fen}");
        }
    }
}

#[test]
fn a_quiet_mate_threat_is_seen_from_far_behind() {
    let game = game("1r1k4/2R4R/3p4/8/1p6/1P2Ppn1/P1P3q1/K1B5 w", "");
    assert_eq!(searcher().search(&game, &Limits::nodes(60_000)).score(), Score::mate_in(3));
}

/// White is far ahead, and has better than winning more material.
const HUNTED_MATES: [&str; 2] = [
    "r2k4/1Q2n3/6P1/8/3PNK1P/b1P1P3/2P2P2/rR6 w",
    "6nr/1Bk1r2p/6P1/p2Q4/PpnbP1PP/2NP4/2P4R/R1BK4 w",
];

#[test]
fn a_decided_position_is_searched_for_mate_by_either_side() {
    for fen in HUNTED_MATES {
        let (mut game, limits) = (game(fen, ""), Limits::nodes(60_000));
        let winner = checked_search(&mut searcher(), &game, &limits);
        assert!(winner.score().mate_moves() > Some(0), "{fen}");
        game.play(winner.best_move().unwrap()).unwrap();
        let loser = checked_search(&mut searcher(), &game, &limits);
        assert!(loser.score().mate_moves().is_some_and(|moves| moves < 0), "{fen}");
    }
}

#[test]
fn a_mate_once_found_is_carried_out_with_hardly_any_search() {
    for fen in HUNTED_MATES {
        let (mut game, mut searcher) = (game(fen, ""), searcher());
        let mut outcome = checked_search(&mut searcher, &game, &Limits::nodes(40_000));
        let mut moves = outcome.score().mate_moves().unwrap();
        while moves > 1 {
            game.play(outcome.best_move().unwrap()).unwrap();
            game.play(crate::searcher().search(&game, &Limits::depth(6)).best_move().unwrap())
                .unwrap();
            outcome = checked_search(&mut searcher, &game, &Limits::nodes(200));
            let left = outcome.score().mate_moves().unwrap();
            assert!((1..moves).contains(&left), "{fen}");
            moves = left;
        }
    }
}

#[test]
fn a_remembered_mate_is_not_followed_into_a_repetition() {
    let mut searcher = searcher();
    let first = game("2k5/8/8/3K4/8/8/8/7R w", "");
    let mate = checked_search(&mut searcher, &first, &Limits::nodes(60_000));
    assert_eq!((best_san(&first, &mate).as_str(), mate.score().is_mate()), ("Kc6", true));
    let again = game("2k5/8/2K5/8/8/8/8/7R b", "c8d8 c6d5 d8c8 d5c6 c8d8 c6d5 d8c8");
    assert_ne!(best_san(&again, &checked_search(&mut searcher, &again, &Limits::depth(8))), "Kc6");
}

#[test]
fn a_mate_hunt_that_finds_nothing_leaves_the_score_alone() {
    let rook_up = game("1nbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQk", "");
    let outcome = checked_search(&mut searcher(), &rook_up, &Limits::nodes(40_000));
    assert!((Score::cp(450)..Score::cp(620)).contains(&outcome.score()), "{outcome:?}");
}

#[test]
fn a_mate_limit_finds_a_sacrifice_into_zugzwang_and_ends_without_a_mate() {
    let mut limits = Limits::default();
    limits.mate = Some(2);
    let morphy = game("kbK5/pp6/1P6/8/8/8/8/R7 w", "");
    let outcome = checked_search(&mut searcher(), &morphy, &limits);
    assert_eq!((best_san(&morphy, &outcome).as_str(), outcome.score()), ("Ra6", Score::mate_in(3)));
    let outcome = checked_search(&mut searcher(), &game("8/8/3k4/8/8/8/P7/K7 w", ""), &limits);
    assert_eq!((outcome.depth, outcome.score().is_mate()), (16, false));
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    for (fen, score) in [
        ("1R4k1/5ppp/8/8/8/8/8/6K1 b - - 1 1", Score::mated_in(0)),
        ("k7/2Q5/8/8/8/8/8/6K1 b - - 0 1", Score::ZERO),
    ] {
        let outcome = checked_search(&mut searcher(), &game(fen, ""), &Limits::default());
        assert_eq!((outcome.best_move(), outcome.score()), (None, score));
    }
}

#[test]
fn mate_outranks_the_fifty_move_rule_which_outranks_material() {
    let score = |fen| checked_search(&mut searcher(), &game(fen, ""), &Limits::depth(6)).score();
    assert_eq!(score("6k1/5ppp/8/8/8/8/8/1R4K1 w - - 99 80"), Score::mate_in(1));
    assert_eq!(score("7k/8/8/8/8/8/R7/1R4K1 w - - 99 80"), Score::ZERO);
    assert_eq!(score("7k/8/8/8/8/8/8/1R4K1 w - - 120 90"), Score::ZERO);
    assert!(score("7k/8/8/8/8/8/P7/1R4K1 w - - 99 80") > Score::cp(400));
}

#[test]
fn the_loser_takes_a_threefold_repetition_but_not_a_twofold_one() {
    let fen = "6k1/8/8/8/8/8/1Q6/6K1 w - - 0 1";
    let thrice = game(fen, "b2b1 g8f8 b1b2 f8g8 b2b1 g8f8 b1b2");
    let outcome = checked_search(&mut searcher(), &thrice, &Limits::depth(6));
    assert_eq!((best_san(&thrice, &outcome).as_str(), outcome.score()), ("Kg8", Score::ZERO));
    let twice = game(fen, "b2b1 g8f8 b1b2");
    assert!(searcher().search(&twice, &Limits::depth(6)).score() < Score::cp(-500));
}

#[test]
fn root_moves_bind_one_search_and_illegal_ones_are_skipped() {
    let game = game(BACK_RANK, "");
    let illegal = Game::default().position().parse_san("e4").unwrap();
    let (mut searcher, mut limits) = (searcher(), Limits::depth(4));
    limits.root_moves = vec![illegal, game.position().parse_san("Kf2").unwrap()];
    assert_eq!(best_san(&game, &searcher.search(&game, &limits)), "Kf2");
    limits.root_moves = vec![illegal];
    assert_eq!(best_san(&game, &searcher.search(&game, &limits)), "Rb8#");
}

#[test]
fn several_lines_are_exact_and_in_order() {
    let (game, mut limits) = (game(KIWIPETE, ""), Limits::depth(4));
    limits.lines = 500;
    let lines = checked_search(&mut searcher(), &game, &limits).lines;
    assert_eq!(lines.len(), 48);
    assert!(lines.is_sorted_by(|a, b| a.score >= b.score));
    assert!(lines.iter().all(|line| line.bound == Bound::Exact));
}

#[test]
fn one_thread_repeats_itself_on_every_instruction_set_and_after_clearing() {
    let (game, limits) = (game(KIWIPETE, ""), Limits::depth(8));
    let expected = searcher().search(&game, &limits);
    let mut searcher = searcher();
    for isa in Isa::available() {
        searcher.set_isa(isa);
        let outcome = searcher.search(&game, &limits);
        assert_eq!((outcome.nodes, &outcome.lines), (expected.nodes, &expected.lines));
        searcher.clear();
    }
}

#[test]
fn an_observer_hears_of_every_root_move_in_turn_and_changes_nothing() {
    struct Moves(Vec<CurrentMove>);

    impl Observer for Moves {
        fn report(&mut self, _: &Report) {}

        fn current_move(&mut self, current: CurrentMove) {
            self.0.push(current);
        }
    }

    let (game, mut limits, mut heard) = (game(KIWIPETE, ""), Limits::depth(3), Moves(Vec::new()));
    limits.lines = 2;
    let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
    let outcome = searcher().search_observed(&game, &limits, control, &mut heard);
    assert_eq!(outcome.nodes, searcher().search(&game, &limits).nodes);

    heard.0.retain(|current| current.depth == 3);
    assert!(heard.0.iter().map(|current| current.number).eq((1..=48).chain(2..=48)));
    let (first_line, second_line) = heard.0.split_at(48);
    for mv in game.position().legal_moves() {
        assert!(first_line.iter().any(|current| current.mv == mv));
        assert_eq!(second_line.iter().any(|it| it.mv == mv), Some(mv) != outcome.best_move());
    }
}

#[test]
fn helper_threads_leave_results_sound() {
    let mut searcher = searcher();
    searcher.set_threads(4);
    let game = game("r6k/6pp/8/6N1/2Q5/8/8/6K1 w - - 0 1", "");
    let mut limits = Limits::default();
    limits.mate = Some(4);
    assert_eq!(checked_search(&mut searcher, &game, &limits).score(), Score::mate_in(7));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(150)
    })]

    #[test]
    fn lines_are_sound_wherever_the_search_stops(
        game in random_games(),
        nodes in 1..6000_u64,
        lines in 1..4_usize,
    ) {
        let mut limits = Limits::nodes(nodes);
        limits.lines = lines;
        let outcome = checked_search(&mut searcher(), &game, &limits);
        prop_assert_eq!(outcome.lines.len(), lines.min(game.position().legal_moves().len().max(1)));
    }
}
