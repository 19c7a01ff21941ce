//! How an engine starts and ends.

use std::io::{self, BufRead, BufReader, Read, Write, pipe};
use std::process::ExitCode;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabiya_engine::{Engine, Extension, Rig, RunError};
use tabiya_eval::{Evaluator, Score, Unguided};

use crate::talk::{Spy, assert_mentions, best_moves, run, scored, starting};

#[test]
fn the_end_of_input_ends_open_searches_and_lets_measured_ones_finish() {
    assert!(run("").is_empty());
    for go in ["go", "go infinite", "go ponder depth 99", "go wtime 99999999999"] {
        assert_eq!(best_moves(&run(go)).len(), 1, "{go}");
    }
    assert_eq!(scored(&run("go depth 7")).last().unwrap().depth, Some(7));
}

#[test]
fn quit_ends_any_search_while_the_input_stays_open() {
    let (input, mut client) = pipe().unwrap();
    client.write_all(b"go depth 100\nquit\nuci\n").unwrap();
    let mut output = Vec::new();
    Spy::default().engine().run(input, &mut output).unwrap();
    assert!(String::from_utf8(output).unwrap().lines().last().unwrap().starts_with("bestmove"));
}

#[test]
fn a_closed_output_ends_the_engine_cleanly_while_the_input_stays_open() {
    let ((input, mut client), (replies, output)) = (pipe().unwrap(), pipe().unwrap());
    client.write_all(b"go infinite\n").unwrap();
    std::thread::spawn(|| BufReader::new(replies).lines().next());
    let spy = Spy::default();
    assert_eq!(spy.engine().launch([""; 0], input, output, io::sink()), ExitCode::SUCCESS);
    assert_eq!(spy.events(), ["Analyse in vain", "Exit * after 0"]);
}

#[test]
fn a_full_output_is_an_error() {
    assert!(matches!(
        Spy::default().engine().run(&b"uci\n"[..], &mut [0; 9][..]),
        Err(RunError::Io(_))
    ));
}

#[test]
fn a_flood_of_commands_behind_a_search_is_all_answered() {
    let lines = run(format!("go infinite\n{}", "moves\n".repeat(3000)));
    assert_eq!((best_moves(&lines).len(), starting(&lines, "Legal moves").len()), (1, 3000));
}

#[test]
fn a_panic_in_the_search_ends_the_program_instead_of_hanging_it() {
    #[derive(Clone)]
    struct Broken;
    impl Evaluator for Broken {
        fn evaluate(&mut self, _: &tabiya_board::Position) -> Score {
            panic!("on purpose")
        }
    }
    impl Extension for Broken {
        fn equip(&mut self, rig: &mut Rig<'_>) {
            rig.alpha_beta(Self, Unguided);
        }
    }
    let (input, mut client) = pipe().unwrap();
    client.write_all(b"go depth 2\n").unwrap();
    assert_eq!(
        Engine::new("Broken", "", Broken).launch([""; 0], input, io::sink(), io::sink()),
        ExitCode::FAILURE
    );
}

fn launch(arguments: &[&str]) -> (ExitCode, Vec<String>) {
    let (mut replies, output) = pipe().unwrap();
    let errors = output.try_clone().unwrap();
    let status = Spy::default().engine().launch(arguments, &b"uci\n"[..], output, errors);
    let mut text = String::new();
    replies.read_to_string(&mut text).unwrap();
    (status, text.lines().map(String::from).collect())
}

#[test]
fn arguments_run_in_turn_each_to_its_end() {
    let (status, lines) = launch(&["go depth 6", "stop", "go infinite depth 3", "quit", "uci"]);
    assert_eq!((status, best_moves(&lines).len()), (ExitCode::SUCCESS, 2));
    assert_mentions(&lines, "info depth 6 ");
    assert!(starting(&lines, "uciok").is_empty());
}

#[test]
fn flags_set_defaults_and_faults_set_the_status() {
    for (arguments, status, message) in [
        (&["--eval", "hce"][..], 0, "option name Eval type combo default hce"),
        (&["--option=Threads=2"], 0, "option name Threads type spin default 2"),
        (&["--version"], 0, "Spy 1"),
        (&["--net", "missing.nnue"], 1, "missing.nnue"),
        (&["position fen x", "isready"], 1, "1 of the commands failed"),
        (&["--bogus"], 2, "--bogus"),
        (&["go", "depth", "3"], 2, "\"go depth 12\""),
    ] {
        let (got, lines) = launch(arguments);
        assert_eq!(got, ExitCode::from(status), "{arguments:?}");
        assert_mentions(&lines, message);
    }
}

fn scripts(commands: &'static str) -> impl Strategy<Value = Vec<&'static str>> {
    prop::collection::vec(
        prop::sample::select(commands.split(',').map(str::trim).collect::<Vec<_>>()),
        0..40,
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 60, ..ProptestConfig::default() })]

    #[test]
    fn in_any_order_of_commands_every_go_and_isready_is_answered(script in scripts(
        "go depth 2, go infinite, go ponder wtime 9, go, go depth x, stop, ponderhit, isready, ucinewgame, uci, eval,
        position startpos moves e2e4, position fen x, setoption name MultiPV value 2, setoption name Clear Hash",
    )) {
        let lines = run(script.join("\n") + "\nstop");
        let count = |start| script.iter().filter(|command| command.starts_with(start)).count();
        prop_assert_eq!((best_moves(&lines).len(), starting(&lines, "readyok").len()), (count("go"), count("isready")));
    }

    #[test]
    fn in_any_order_of_commands_every_ping_is_answered(script in scripts(
        "new, go, force, playother, e2e4, e7e5, undo, remove, ?, ping 1, hard, easy, post, analyze, ., hint, sd 2, time 1,
        setboard x, setboard 7k/8/8/8/8/8/R7/1R4K1 w, exclude all, include all, result *, level 1 0 0, memory 2",
    )) {
        let lines = run(format!("xboard\n{}", script.join("\n")));
        prop_assert_eq!(starting(&lines, "pong").len(), script.iter().filter(|&&command| command == "ping 1").count());
    }
}
