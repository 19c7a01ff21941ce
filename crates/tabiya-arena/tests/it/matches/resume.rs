//! Going on from the PGN file of an earlier run.

use std::fs::{self, File};
use std::time::Duration;

use tabiya_arena::{Event, Report, Standings, recorded_command};
use tabiya_pgn::Reader;

use super::Bench;

fn sorted_numbers(bench: &Bench) -> Vec<u32> {
    let mut numbers: Vec<_> = bench.tags("GameNumber").iter().map(|n| n.parse().unwrap()).collect();
    numbers.sort_unstable();
    numbers
}

/// The error of a run that must leave the file as it was.
fn refusal(bench: &Bench) -> String {
    let before = fs::read(bench.pgn()).unwrap();
    let error = bench.try_run().unwrap_err().to_string();
    assert_eq!(fs::read(bench.pgn()).unwrap(), before);
    error
}

#[test]
fn a_file_cut_at_any_byte_resumes_without_loss_or_repeat() {
    let mut bench = Bench::new(&["", ""], 2);
    bench.setup.adjudication.max_moves = 1.try_into().ok();
    bench.run();
    let whole = fs::read_to_string(bench.pgn()).unwrap();
    let second = whole.rfind("[Event").unwrap();
    // Each run is stopped right after the repair, and has no programs to take checksums of.
    let program = std::mem::replace(&mut bench.setup.players[0].program, "./none".into());
    let other = std::mem::replace(&mut bench.setup.players[1].program, "./none".into());
    bench.setup.allow_rebuilt = true;
    for cut in 0..=whole.len() {
        fs::write(bench.pgn(), &whole[..cut]).unwrap();
        bench.setup.run(&true.into(), |_| {}).unwrap();
        // A game is kept as soon as its result is there.
        let kept = [whole.len(), second].into_iter().find(|end| cut >= end - 2).unwrap_or(0);
        assert_eq!(fs::read_to_string(bench.pgn()).unwrap(), whole[..kept], "cut at {cut}");
    }

    (bench.setup.players[0].program, bench.setup.players[1].program) = (program, other);
    fs::write(bench.pgn(), [&whole[..second + 40], "\0\0\0\0"].concat()).unwrap();
    assert_eq!(bench.run().leading_pairs(), [0, 0, 1, 0, 0]);
    assert_eq!(sorted_numbers(&bench), [1, 2]);
}

#[test]
fn only_missing_games_are_played() {
    let mut bench = Bench::new(&["", ""], 4);
    bench.open_with("1. e4 *\n\n1. d4 *\n\n1. c4 *\n\n1. g3 *");
    bench.run();
    let whole = fs::read_to_string(bench.pgn()).unwrap();
    let games: Vec<_> = whole.split_inclusive("1/2-1/2\n\n").collect();
    fs::write(bench.pgn(), [games[3], games[0]].concat().replace('\n', "\r\n")).unwrap();

    // The file now starts with a game in which `b` has White, but it is still `a` that is measured.
    let mut read = Standings::default();
    read.add_pgn(Reader::open(bench.pgn()).unwrap(), &(1..=4), |skipped| panic!("{skipped}"));
    assert_eq!(read.players(), ["a", "b"]);

    bench.setup.games = 8;
    bench.setup.concurrency = 2.try_into().unwrap();
    let standings = bench.run();
    assert_eq!(sorted_numbers(&bench), [1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!((standings.leading_pairs(), standings.distinct_games()), ([0, 0, 4, 0, 0], 8));
    assert_eq!(bench.heard("a", "ucinewgame").len(), 4 + 6);
}

#[test]
fn other_settings_are_refused_by_name() {
    let mut bench = Bench::new(&["", ""], 2);
    bench.run();
    let original = bench.setup.clone();
    let mut refused = |change: fn(&mut Bench)| {
        bench.setup = original.clone();
        change(&mut bench);
        refusal(&bench)
    };
    assert!(
        refused(|b| b.set(0, "depth=2"))
            .contains("other engine settings: a's depth was 1 and is now 2")
    );
    assert!(
        refused(|b| b.set(1, "option.Hash=2")).contains("b's option.Hash was not set and is now 2")
    );
    assert!(refused(|b| b.setup.players.reverse()).contains("game 1 was a - b and is now b - a"));
    assert!(refused(|b| b.open_with("1. e4 *")).contains("other openings"));
    let rules = refused(|b| b.setup.adjudication.max_moves = None);
    assert!(rules.contains("other rules: max-moves was 6 and is now not set"));

    bench.setup = original;
    (bench.setup.time_margin, bench.setup.games) = (Duration::from_secs(1), 4);
    assert_eq!(bench.run().games(), 4);
}

#[test]
fn foreign_and_damaged_files_are_left_alone() {
    let bench = Bench::new(&["", ""], 2);
    bench.run();
    let ours = fs::read_to_string(bench.pgn()).unwrap();
    for (text, complaint) in [
        ("shopping list".to_owned(), "line 1 does not start a game"),
        ("[Event \"Club night\"]\n\n1. e4 1-0".to_owned(), "line 1 does not start a game"),
        (format!("{ours}my notes"), "does not start a game"),
        (ours.replace("\n\n", "\n"), "does not start a game"),
        (ours.replace("version=2", "version=3"), "version 3, which only a later release"),
        (ours.repeat(2), "repeats game 1"),
        (ours.replacen("1. a3", "1. a5", 1), "the game at line 1 is unreadable"),
    ] {
        fs::write(bench.pgn(), text).unwrap();
        assert!(refusal(&bench).contains(complaint), "{complaint}: {}", refusal(&bench));
    }

    let holder = File::open(bench.pgn()).unwrap();
    holder.lock().unwrap();
    assert!(bench.try_run().unwrap_err().to_string().contains("another match is writing"));
}

#[test]
fn a_rebuilt_engine_needs_consent() {
    let mut bench = Bench::new(&["", ""], 2);
    bench.run();
    fs::write(bench.path("rebuilt"), "other bytes").unwrap();
    bench.setup.players[0].program = bench.path("rebuilt");
    assert!(refusal(&bench).contains("a's program ("));
    bench.setup.allow_rebuilt = true;
    assert_eq!(bench.run().games(), 2);
}

#[test]
fn a_replaced_network_is_refused_between_runs_and_at_a_restart() {
    let mut bench = Bench::new(&["", ""], 2);
    let net = bench.path("net");
    fs::write(&net, "first").unwrap();
    bench.set(1, "option.Net=net");
    bench.set(1, "restart=on");
    bench.run();
    fs::write(&net, "other").unwrap();
    assert!(refusal(&bench).contains("b's option.Net ("));

    fs::write(&net, "first").unwrap();
    bench.setup.games = 1_000;
    let replace = |_: Event| fs::write(&net, "a longer one").unwrap();
    let error = bench.setup.run(&false.into(), replace).unwrap_err().to_string();
    assert!(error.contains("net has changed during the match"), "{error}");
}

#[test]
fn odd_names_and_arguments_resume_and_the_command_is_kept() {
    let mut bench = Bench::new(&["", r#""it's" 'a "b" \' ''"#], 2);
    bench.set(0, "name=?");
    bench.set(0, "arg=a\tb");
    bench.setup.command = bench.setup.players[1].arguments.clone();
    bench.run();
    assert_eq!(recorded_command(bench.pgn()).unwrap(), bench.setup.command);
    (bench.setup.games, bench.setup.command) = (4, vec!["later".to_owned()]);
    assert_eq!(bench.run().results().between("?", "b").games(), 4);
    assert_eq!(recorded_command(bench.pgn()).unwrap(), ["later"]);
}

#[test]
fn the_file_gives_the_same_report_as_the_match() {
    let mut bench = Bench::new(&["'pv=@ a1a1'", "", "move=a1h8"], 4);
    bench.set(1, "name=b \"the \\ second\" é");
    let report = |standings: &Standings| Report::new(standings, None, None).unwrap().to_string();
    let (live, mut read) = (bench.run(), Standings::default());
    read.add_pgn(Reader::open(bench.pgn()).unwrap(), &(1..=u64::MAX), |skipped| {
        panic!("{skipped}")
    });
    assert_eq!(report(&read), report(&live));
    assert_eq!(report(&bench.run()), report(&live));
    assert!(
        report(&live).contains("Forfeits of c: 8 by illegal move\nWarnings about a: 26\n"),
        "{}",
        report(&live)
    );
}
