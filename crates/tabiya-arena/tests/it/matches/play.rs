//! Games, faults and warnings.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tabiya_arena::{Agreement, Event, Forfeit, Format, Obstacle, Sprt, Spsa, Verdict, WarningKind};
use tabiya_board::GameResult;
use tabiya_pgn::Eval;

use super::Bench;

/// White mates with a7a8.
const MATE_IN_ONE: &str = "7k/R7/6K1/8/8/8/8/8 w - -";

#[test]
fn openings_are_paired_and_engines_stay_alive() {
    let mut bench = Bench::new(&["", "chatty"], 6);
    bench.open_with("1. e4 e5 *\n\n1. d4 *");
    bench.set(1, "restart=on");
    let standings = bench.run();

    assert_eq!(bench.tags("White"), ["a", "b", "a", "b", "a", "b"]);
    assert_eq!(bench.tags("Round"), ["1", "1", "2", "2", "3", "3"]);
    assert_eq!(bench.tags("PlyCount"), ["14", "14", "13", "13", "14", "14"]);
    assert_eq!(
        (bench.starts("a"), bench.heard("a", "ucinewgame").len(), bench.starts("b")),
        (1, 6, 6)
    );
    assert_eq!((standings.leading_pairs(), standings.distinct_games()), ([0, 0, 2, 0, 0], 4));
    assert_eq!(standings.results().between("a", "b").pairs, [0, 0, 3, 0, 0]);
    assert!(standings.is_clean());

    let game = &bench.games()[0];
    let notes: Vec<_> = game.line.plies().iter().map(tabiya_pgn::Ply::notes).collect();
    assert_eq!(notes[1].comment.as_str(), "book");
    assert_eq!(notes[2].eval, Some(Eval::centipawns(25).at_depth(7)));
    assert_eq!(notes[3].eval, Some(Eval::centipawns(-25).at_depth(7)));
    assert!(notes[13].comment.as_str().ends_with("[%nodes 99] Draw at the move limit"));
}

#[test]
fn a_gauntlet_plays_only_the_seed() {
    let mut bench = Bench::new(&["", "", ""], 4);
    bench.setup.format = Format::Gauntlet { seeds: 1 };
    bench.setup.concurrency = 3.try_into().unwrap();
    let results = bench.run().results();
    let games = [("a", "b"), ("a", "c"), ("b", "c")].map(|(x, y)| results.between(x, y).games());
    assert_eq!(games, [4, 4, 0]);
}

#[test]
fn engines_hear_their_own_options_and_limits() {
    let mut bench = Bench::new(&["", "'; touch injected'"], 2);
    for setting in ["option.hash=2", "option.Hash=8", "option.Threads=2", "nodes=500"] {
        bench.set(0, setting);
    }
    bench.set(1, "movetime=600000");
    bench.run();

    assert_eq!(
        bench.heard("a", "setoption"),
        ["setoption name Threads value 2", "setoption name Hash value 8"]
    );
    assert_eq!(bench.heard("a", "go")[0], "go depth 1 nodes 500");
    assert_eq!(bench.heard("b", "go")[0], "go depth 1 movetime 600000");
    assert!(!bench.path("injected").exists());
}

#[test]
fn an_option_that_does_not_take_effect_stops_the_match_before_its_first_game() {
    let attempt = |settings: &[&str]| {
        let mut bench = Bench::new(&["", "no-net"], 2);
        std::fs::write(bench.path("net"), "weights").unwrap();
        for setting in settings {
            bench.set(1, setting);
        }
        let error = bench.try_run().err()?;
        assert!(bench.heard("a", "go").is_empty() && !bench.pgn().exists());
        Some(error.to_string())
    };
    for (setting, complaint) in [
        ("option.Hsah=1", "b: there is no option \"Hsah\""),
        ("option.Hash=65", "b: option Hash takes a whole number from 1 to 64"),
        ("option.Net=nte", "b: an option did not take effect: Net is unchanged: cannot read nte"),
        ("option.Net=net", "b: an option did not take effect: Net takes effect when UseNet"),
    ] {
        let error = attempt(&[setting]).unwrap();
        assert!(error.starts_with(complaint), "{error}");
    }
    assert_eq!(attempt(&["option.Net=net", "option.UseNet=true"]), None);
}

#[test]
fn clocks_are_charged() {
    let mut bench = Bench::new(&["slow", ""], 2);
    bench.set(0, "tc=40/600+2");
    bench.set(1, "tc=900");
    bench.run();
    let heard = bench.heard("a", "go");
    assert_eq!(heard[0], "go wtime 600000 btime 900000 winc 2000 binc 0 movestogo 40 depth 1");
    let left: u64 = heard[1].split(' ').nth(2).unwrap().parse().unwrap();
    assert!(left <= 601_950 && heard[1].contains("movestogo 39"), "{}", heard[1]);
    assert_eq!(bench.games()[0].line.plies()[0].notes().clock, Some(Duration::from_millis(left)));
}

#[test]
fn chess960_is_switched_on_by_the_openings() {
    let mut bench = Bench::new(&["", ""], 2);
    bench.open_with("rkr5/8/8/8/8/8/8/RKR5 w KQkq -");
    bench.run();
    assert_eq!(bench.heard("a", "setoption"), ["setoption name UCI_Chess960 value true"]);
    assert_eq!(bench.heard("a", "position")[0], "position fen rkr5/8/8/8/8/8/8/RKR5 w CAca - 0 1");
    assert_eq!(bench.tags("Variant"), ["Chess960"; 2]);
}

/// Engine `b` must lose both games in the same way, and `a` must keep its process.
fn check_forfeits(bench: &Bench, kind: Forfeit, tag: &str, starts: usize) {
    let standings = bench.run();
    assert_eq!(
        *standings.forfeits(),
        BTreeMap::from([("b".to_owned(), BTreeMap::from([(kind, 2)]))])
    );
    assert_eq!(bench.tags("Result"), ["1-0", "0-1"]);
    assert_eq!(bench.tags("Termination"), [tag; 2]);
    assert_eq!((bench.starts("a"), bench.starts("b")), (1, starts));
    check_engines_are_gone(bench);
}

fn check_engines_are_gone(bench: &Bench) {
    for line in ["a", "b"].into_iter().flat_map(|engine| bench.heard(engine, "process ")) {
        let entry = line.replace("process ", "/proc/");
        assert!(
            !cfg!(target_os = "linux") || !std::path::Path::new(&entry).exists(),
            "{line} lives"
        );
    }
}

#[test]
fn faults_forfeit_the_game_and_restart_the_engine() {
    for script in ["crash", "crash-on-new-game"] {
        check_forfeits(&Bench::new(&["", script], 2), Forfeit::Crash, "abandoned", 2);
    }
    for script in ["move=a1h8", "move=0000", "'move=} 1-0 [Event'"] {
        check_forfeits(&Bench::new(&["", script], 2), Forfeit::IllegalMove, "illegal move", 2);
    }
}

#[test]
fn silence_and_floods_are_hangs() {
    std::thread::scope(|scope| {
        for script in ["hang", "flood"] {
            scope.spawn(move || {
                let mut bench = Bench::new(&["", script], 2);
                bench.set(1, "tc=0.01");
                check_forfeits(&bench, Forfeit::Hang, "stalled connection", 2);
            });
        }
    });
}

#[test]
fn a_late_move_loses_on_time() {
    let mut bench = Bench::new(&["", "slow"], 2);
    bench.set(1, "tc=0.01");
    check_forfeits(&bench, Forfeit::Time, "time forfeit", 1);

    bench.setup.pgn = None;
    bench.setup.time_margin = Duration::from_mins(1);
    assert!(bench.run().is_clean());
}

#[test]
fn agreed_scores_end_the_game() {
    let mut bench = Bench::new(&["'score=cp -700'", "'score=cp 600'"], 2);
    bench.setup.adjudication.resign =
        Some(Agreement { centipawns: 600, moves: 2.try_into().unwrap() });
    assert_eq!(bench.run().adjudicated(), 2);
    assert_eq!(bench.tags("Result"), ["0-1", "1-0"]);
    assert_eq!(bench.tags("PlyCount"), ["4", "4"]);
}

#[test]
fn faulty_output_draws_warnings() {
    use WarningKind::{BestMoveNotInPv, ConflictingMates, IllegalPv, IncompleteMatePv, PvPastEnd};
    let cases: [(&str, &[WarningKind]); 8] = [
        ("'score=mate 1'", &[]),
        ("'score=mate 2'", &[IncompleteMatePv]),
        ("'score=mate 2 lowerbound' pv=a7b7", &[]),
        ("'score=mate 1' pv=a7b7 move=a7b7", &[IncompleteMatePv]),
        ("'pv=a7b7 h8h7' move=a7b7", &[IllegalPv]),
        ("'pv=a7a8 h8h7'", &[PvPastEnd]),
        ("pv=a7b7", &[BestMoveNotInPv]),
        ("'pv=a7b7 h8g8 b7a7 g8h8 a7b7 h8g8 b7a7 g8h8 a7b7' move=a7b7", &[PvPastEnd]),
    ];
    for (script, expected) in cases {
        let mut bench = Bench::new(&[&format!("{script} pv=a7a8 move=a7a8"), "crash"], 2);
        bench.open_with(MATE_IN_ONE);
        let kinds: Vec<_> = bench.warnings().iter().map(|warning| warning.kind).collect();
        assert_eq!(kinds, expected, "{script}");
        assert_eq!(bench.games()[0].result(), Some(GameResult::WhiteWins));
    }
    let bench = Bench::new(&["'score=mate 9'", "'score=mate 9'"], 2);
    assert!(bench.warnings().iter().any(|warning| warning.kind == ConflictingMates));
}

#[test]
fn a_decided_test_ends_the_match() {
    let mut bench = Bench::new(&["'score=cp 900'", "'score=cp -900'"], 1_000_000);
    bench.setup.adjudication.resign =
        Some(Agreement { centipawns: 600, moves: 1.try_into().unwrap() });
    bench.setup.openings = tabiya_arena::Openings::chess960();
    let test = Sprt::new(0.0, 100.0).unwrap();
    bench.setup.sprt = Some(test);
    // Each won pair adds ln(0.64 / 0.5) = 0.247 towards the threshold of 2.944.
    for _ in 0..2 {
        assert_eq!(test.verdict(bench.run().leading_pairs()), Some(Verdict::AcceptH1));
        assert_eq!((bench.games().len(), bench.starts("a")), (24, 1));
    }
}

#[test]
fn a_test_that_the_games_cannot_decide_ends_without_a_verdict() {
    let test = Sprt::new(0.0, 100.0).unwrap();
    for (baseline, obstacle, games) in
        [("'score=cp -900'", Obstacle::Repeats, 42), ("crash", Obstacle::BrokenBaseline, 10)]
    {
        let mut bench = Bench::new(&["'score=cp 900'", baseline], 1_000_000);
        bench.setup.adjudication.resign =
            Some(Agreement { centipawns: 600, moves: 1.try_into().unwrap() });
        bench.setup.sprt = Some(test);
        let standings = bench.run();
        assert_eq!((standings.sample().verdict(test), standings.games()), (Err(obstacle), games));
    }
}

#[test]
fn tuning_finds_the_best_value_and_resumes_to_the_same_one() {
    let tune = |bench: &Bench, parameters: &str, stop_after: u64| {
        let (mut spsa, stop) = (Spsa::new(parameters, 80).unwrap(), AtomicBool::new(false));
        let observe = |event: Event| {
            if matches!(event, Event::Finished { game, .. } if game.number == stop_after) {
                stop.store(true, Ordering::Relaxed);
            }
        };
        let outcome = bench.setup.tune(&mut spsa, &stop, observe);
        outcome.map(|_| (spsa.played(), spsa.values()[0])).map_err(|error| error.to_string())
    };
    // An engine resigns if its `Hash` is more than 2 from 40, which White finds first.
    let [whole, cut] = [(); 2].map(|()| {
        let mut bench = Bench::new(&["peak=40"], 2);
        let rules = &mut bench.setup.adjudication;
        rules.resign = Some(Agreement { centipawns: 300, moves: 1.try_into().unwrap() });
        (rules.resign_one_sided, rules.max_moves) = (true, 2.try_into().ok());
        bench
    });
    let parameters = "Hash, int, 36, 1, 64, 3, 0.1";
    let (games, value) = tune(&whole, parameters, 0).unwrap();
    assert!(games == 80 && (38.5..41.5).contains(&value), "{value}");
    assert_eq!(tune(&cut, parameters, 7).unwrap().0, 7);
    assert_eq!(tune(&cut, parameters, 0), Ok((80, value)));

    assert!(tune(&cut, "Hash, int, 9, 1, 64, 3, 0.1", 0).unwrap_err().contains("spsa-parameters"));
    for (parameters, complaint) in [
        ("Hsah, int, 9, 1, 64, 3, 0.1", "there is no option"),
        ("Hash, int, 9, 1, 65, 3, 0.1", "from 1 to 64"),
        ("Hash, float, 9, 1, 64, 3, 0.1", "a whole number"),
    ] {
        assert!(tune(&Bench::new(&[""], 2), parameters, 0).unwrap_err().contains(complaint));
    }
}

#[test]
fn stopping_dismisses_the_engines() {
    let bench = Bench::new(&["", ""], 1_000_000);
    let stop = AtomicBool::new(false);
    let observe = |event: Event| {
        if matches!(event, Event::Finished { game, .. } if game.number == 3) {
            stop.store(true, Ordering::Relaxed);
        }
    };
    assert_eq!(bench.setup.run(&stop, observe).unwrap().games(), 3);
    assert_eq!((bench.games().len(), bench.heard("a", "quit").len()), (3, 1));
    check_engines_are_gone(&bench);
}

#[test]
fn unusable_settings_are_refused() {
    let refusal = |change: fn(&mut Bench)| {
        let mut bench = Bench::new(&["", "", ""], 2);
        change(&mut bench);
        let error = bench.try_run().unwrap_err().to_string();
        assert!(bench.heard("a", "go").is_empty());
        error
    };
    assert!(
        refusal(|b| b.setup.players[2].program = "./none".into()).starts_with("c: cannot start")
    );
    assert!(refusal(|b| b.set(1, "name=a")).starts_with("two engines are called \"a\""));
    assert!(refusal(|b| b.set(1, "name=x\ny")).contains("cannot be a name"));
    assert!(refusal(|b| b.setup.players[1].limits.depth = None).starts_with("b has no limit"));
    assert!(refusal(|b| b.setup.games = 3).contains("must be even"));
    assert!(refusal(|b| b.setup.players.truncate(1)).starts_with("a match takes 2"));
    assert!(refusal(|b| b.setup.sprt = Sprt::new(0.0, 5.0).ok()).contains("exactly two"));
}
