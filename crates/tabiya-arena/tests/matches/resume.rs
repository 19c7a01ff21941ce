//! Going on from the PGN file of an earlier run.

use std::fs::{self, File};
use std::time::Duration;

use tabiya_arena::{Report, Standings};
use tabiya_pgn::Reader;

use crate::Bench;

crate::tests![
    a_file_cut_at_any_byte_resumes_without_loss_or_repeat,
    only_missing_games_are_played,
    other_settings_are_refused,
    foreign_and_damaged_files_are_left_alone,
    a_rebuilt_engine_needs_consent,
    the_file_gives_the_same_report_as_the_match,
];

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

fn a_file_cut_at_any_byte_resumes_without_loss_or_repeat() {
    let mut bench = Bench::new(&["", ""], 2);
    bench.contest.adjudication.max_moves = 1.try_into().ok();
    bench.run();
    let whole = fs::read_to_string(bench.pgn()).unwrap();
    let second = whole.rfind("[Event").unwrap();
    // Programs that cannot start end each run right after the repair.
    let program = std::mem::replace(&mut bench.contest.players[0].program, "./none".into());
    let other = std::mem::replace(&mut bench.contest.players[1].program, "./none".into());
    bench.contest.allow_rebuilt = true;
    for cut in 0..=whole.len() {
        fs::write(bench.pgn(), &whole[..cut]).unwrap();
        let _ = bench.try_run();
        // A game is kept as soon as its result is there.
        let kept = [whole.len(), second].into_iter().find(|end| cut >= end - 2).unwrap_or(0);
        assert_eq!(fs::read_to_string(bench.pgn()).unwrap(), whole[..kept], "cut at {cut}");
    }

    (bench.contest.players[0].program, bench.contest.players[1].program) = (program, other);
    fs::write(bench.pgn(), [&whole[..second + 40], "\0\0\0\0"].concat()).unwrap();
    assert_eq!(bench.run().leading_pairs(), [0, 0, 1, 0, 0]);
    assert_eq!(sorted_numbers(&bench), [1, 2]);
}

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

    bench.contest.games = 8;
    bench.contest.concurrency = 2.try_into().unwrap();
    let standings = bench.run();
    assert_eq!(sorted_numbers(&bench), [1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!((standings.leading_pairs(), standings.distinct_games()), ([0, 0, 4, 0, 0], 8));
    assert_eq!(bench.heard("a", "ucinewgame").len(), 4 + 6);
}

fn other_settings_are_refused() {
    let mut bench = Bench::new(&["", ""], 2);
    bench.run();
    let original = bench.contest.clone();
    let mut refused = |change: fn(&mut Bench)| {
        bench.contest = original.clone();
        change(&mut bench);
        refusal(&bench)
    };
    assert!(refused(|b| b.set(0, "depth=2")).contains("other engine settings"));
    assert!(refused(|b| b.set(1, "option.Hash=2")).contains("other engine settings"));
    assert!(refused(|b| b.contest.players.reverse()).contains("other engine settings"));
    assert!(refused(|b| b.open_with("1. e4 *")).contains("other openings"));
    assert!(refused(|b| b.contest.time_margin = Duration::from_secs(1)).contains("other rules"));
}

fn foreign_and_damaged_files_are_left_alone() {
    let bench = Bench::new(&["", ""], 2);
    bench.run();
    let ours = fs::read_to_string(bench.pgn()).unwrap();
    for (text, complaint) in [
        ("shopping list".to_owned(), "line 1 does not start a game"),
        ("[Event \"Club night\"]\n\n1. e4 1-0".to_owned(), "line 1 does not start a game"),
        (format!("{ours}my notes"), "does not start a game"),
        (ours.replace("\n\n", "\n"), "does not start a game"),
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

fn a_rebuilt_engine_needs_consent() {
    let mut bench = Bench::new(&["", ""], 2);
    bench.run();
    fs::write(bench.path("rebuilt"), "other bytes").unwrap();
    bench.contest.players[0].program = bench.path("rebuilt");
    assert!(refusal(&bench).contains("program has changed"));
    bench.contest.allow_rebuilt = true;
    assert_eq!(bench.run().games(), 2);
}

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
