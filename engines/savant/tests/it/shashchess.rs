//! ShashChess's options, each with its effect.

use std::collections::HashSet;
use std::{env, fs};

use crate::learning::{SELF, place, run_in};
use crate::personality::MIDDLEGAME;
use crate::{last_after, run};

/// Runs `commands` after setting options that are written as `NAME=VALUE`.
fn with(options: &[&str], commands: &[&str]) -> String {
    let set = |option: &&str| format!("setoption name {}", option.replacen('=', " value ", 1));
    let options: Vec<_> = options.iter().map(set).collect();
    run(&options.iter().map(String::as_str).chain(commands.iter().copied()).collect::<Vec<_>>())
}

fn nodes(options: &[&str], commands: &[&str]) -> u64 {
    last_after(&with(options, commands), "nodes").parse().unwrap()
}

fn best_moves(output: &str) -> HashSet<&str> {
    output.lines().filter_map(|line| line.strip_prefix("bestmove ")?.split(' ').next()).collect()
}

#[test]
fn zones_choose_a_style_and_its_strength() {
    let same = |zones: &[&str], style: &str, strength: u32| {
        let named = [&*format!("Personality={style}"), &format!("Personality Strength={strength}")];
        let go = [MIDDLEGAME, "go depth 8"];
        assert_eq!(nodes(zones, &go), nodes(&named, &go), "{zones:?}");
    };
    same(&["High Tal=true"], "Tal", 75);
    same(&["Middle Tal=true", "Low Tal=true"], "Tal", 37);
    same(&["Capablanca=true"], "Capablanca", 50);
    same(&["Low Petrosian=true"], "Petrosian", 25);
    same(&["Middle Petrosian=true"], "Petrosian", 50);
    same(&["High Petrosian=true"], "Petrosian", 75);
    same(&["High Petrosian=true", "High Petrosian=false"], "Off", 50);
    let between = with(&["Capablanca=true", "Low Tal=true"], &["go depth 1"]);
    assert!(between.contains("Personality: Capablanca-Tal\n"), "{between}");
}

#[test]
fn mcts_by_shashin_grows_a_tree_when_behind_and_explore_when_level() {
    let grows = |options: &[&str], position| {
        let options =
            [&["Threads=2", "MCTS by Shashin=true", "MCTS Multi Strategy=90"], options].concat();
        with(&options, &[position, "go nodes 300000"]).contains(" visits ")
    };
    let behind = "position fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKB1R w KQkq - 0 1";
    let level = "position fen 4k1n1/8/8/8/8/8/8/1N2K3 w - - 0 1";
    let ahead = &behind.replace(" w ", " b ");
    assert!(grows(&[], behind) && !grows(&[], level));
    assert!(grows(&["MCTS Explore=true"], level) && !grows(&["MCTS Explore=true"], ahead));
    assert!(!grows(&["Threads=1"], behind) && !grows(&["MCTS Multi Strategy=0"], behind));
}

#[test]
fn more_threads_at_the_tree_visit_it_more() {
    let visits = |threads| -> u64 {
        let options = ["Threads=9", "MCTS=Multi", "MCTS Multi Strategy=50", threads];
        let output = with(&options, &["go nodes 900000"]);
        let counts = output.split(" visits ").skip(1).filter_map(|rest| rest.split(' ').next());
        counts.map(|count| count.parse::<u64>().unwrap()).sum()
    };
    assert!(visits("MCTSThreads=8") > visits("MCTSThreads=1"));
}

#[test]
fn variety_varies_the_opening() {
    // `Standard` leaves the best move only about once in a dozen games.
    let games = ["ucinewgame", "go depth 5"].repeat(200);
    assert_eq!(best_moves(&with(&[], &games)).len(), 1);
    let choices = |variety| best_moves(&with(&[variety], &games)).len();
    assert!(choices("Variety=Standard") > 1 && choices("Variety=Psychological") > 1);
}

#[test]
fn anti_dancing_does_not_go_back_when_winning() {
    // Of two equal moves, the first leads to a position that the game has had.
    let dance = "position fen 6k1/1R6/8/8/8/8/5PPP/6K1 b - - 0 1 moves g8f8 b7b1 f8g8";
    let searches = (2..9).map(|depth| format!("go depth {depth} searchmoves b1b7 b1b2"));
    let commands: Vec<_> =
        searches.flat_map(|go| ["ucinewgame".into(), dance.into(), go]).collect();
    let commands: Vec<_> = commands.iter().map(String::as_str).collect();
    assert!(best_moves(&with(&[], &commands)).contains("b1b7"));
    assert_eq!(best_moves(&with(&["Anti Dancing Analysis=true"], &commands)), ["b1b2"].into());
}

#[test]
fn a_full_depth_thread_prunes_nothing() {
    assert!(nodes(&["Full depth threads=1"], &["go depth 6"]) > 5 * nodes(&[], &["go depth 6"]));
}

#[test]
fn nodestime_makes_a_clock_repeatable_and_the_pace_scales_it() {
    let go = "go wtime 200000 btime 200000";
    let spent = |options: &[&str]| nodes(&[&["nodestime=1"], options].concat(), &[go]);
    assert_eq!(spent(&[]), spent(&[]));
    assert!((7_000..36_000).contains(&spent(&[])));
    assert!(spent(&["Slow Mover=10"]) < 3_000 && spent(&["Slow Mover=600"]) > 40_000);
    assert!(spent(&["Slow Mover=10", "Minimum Thinking Time=3000"]) >= 3_000);

    // The nodes are charged to a clock of its own, whatever the client's says, until the next game.
    let options = ["nodestime=1", "Slow Mover=1000"];
    assert!(nodes(&options, &[go; 8]) < nodes(&options, &[go]) / 3);
    assert_eq!(nodes(&options, &[go, "ucinewgame", go]), nodes(&options, &[go]));
}

#[test]
fn nodestime_stops_at_a_sure_mate_as_a_real_clock_does() {
    let go = ["position fen 7k/8/8/8/8/8/R7/1R4K1 w - - 0 1", "go wtime 200000 btime 200000"];
    assert_eq!(nodes(&["nodestime=100"], &go), nodes(&[], &go));
}

#[test]
fn two_books_are_used_in_turn_to_their_width_and_depth() {
    let folder = tempfile::tempdir().unwrap();
    // Polyglot's key of the start position, then moves with their weights.
    let book = |number: u32, moves: &[(u16, u16)]| {
        let entry = |&(mv, weight): &(u16, u16)| {
            [
                &0x463b_9618_1691_fc9c_u64.to_be_bytes()[..],
                &mv.to_be_bytes(),
                &weight.to_be_bytes(),
                &[0; 4],
            ]
            .concat()
        };
        let path = folder.path().join(format!("{number}.bin"));
        fs::write(&path, moves.iter().flat_map(entry).collect::<Vec<_>>()).unwrap();
        format!("CTG/BIN Book {number} File={}", path.display())
    };
    let (a3, b3, h3) = (0o1020, 0o1121, 0o1727);
    let books = [&*book(1, &[(a3, 11), (b3, 10), (h3, 9)]), &book(2, &[(h3, 11), (a3, 10)])];
    let played = |options: &[&str], position| {
        let commands = [position, "go depth 4"].repeat(30);
        let output = with(&[&books, options].concat(), &commands);
        let mut moves: Vec<_> = best_moves(&output).into_iter().collect();
        moves.sort_unstable();
        if output.contains("book move") { moves.join(" ") } else { String::new() }
    };
    let later = "position fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 9";
    assert_eq!(played(&[], "position startpos"), "a2a3");
    assert_eq!(played(&["Book 1 Width=2"], "position startpos"), "a2a3 b2b3");
    assert_eq!(played(&["Book 1 Depth=9"], later), "a2a3");
    assert_eq!(played(&["Book 1 Depth=8"], later), "h2h3");
    assert_eq!(played(&["Book 1 Depth=8", "Book 2 Width=2"], later), "a2a3 h2h3");
    assert_eq!(played(&["Book 1 Depth=8", "Book 2 Depth=8"], later), "");
    assert_eq!(played(&["CTG/BIN Book 1 File=<empty>"], "position startpos"), "h2h3");
    assert_eq!(played(&["UCI_AnalyseMode=true"], "position startpos"), "");
    assert!(played(&["Book 1 Width=20"], "position startpos").contains("b2b3"));
}

#[test]
fn what_is_not_supported_gets_one_line_and_only_when_it_is_asked_for() {
    for (option, reason) in [
        ("LiveBook Lichess Masters=true", "online books"),
        ("LiveBook Proxy Url=x", "online books"),
        ("Lichess Tablebase=true", "online books and tablebases"),
        ("CTG/BIN Book 2 File=Main.CTG", "CTG books are not supported"),
        ("(CTG) Book 1 Only Green=false", "CTG books are not supported"),
        ("NumaPolicy=none", "the operating system"),
        ("Concurrent Experience=true", "can always share"),
    ] {
        let output = with(&[option], &[]);
        assert!(output.starts_with("info string ") && output.contains(reason), "{output}");
        assert_eq!(output.lines().count(), 1, "{output}");
    }
    assert_eq!(
        with(&["LiveBook ChessDB=false", "NumaPolicy=auto", "LiveBook Proxy Url=<empty>"], &[]),
        ""
    );
}

#[test]
fn showexp_lists_the_stored_moves() {
    let (folder, _) = place();
    run_in(&folder, &[SELF, "go depth 5 searchmoves h2h3"]);
    assert!(run_in(&folder, &["showexp"]).contains("h2h3"));
}

#[test]
#[ignore = "needs the public tables"]
fn the_tablebase_options_change_probes_and_cursed_wins() {
    let data = env::var("TABIYA_DATA").expect("TABIYA_DATA names the data folder");
    let folders = env::join_paths(["syzygy", "syzygy-5"].map(|it| format!("{data}/{it}"))).unwrap();
    let path = &*format!("SyzygyPath={}", folders.display());

    let cursed = ["position fen 1K2B3/B7/8/8/2k5/8/4n3/8 w - - 0 1", "go depth 4"];
    let score = |rule| last_after(&with(&[path, rule], &cursed), "cp").parse::<i32>().unwrap();
    assert!(score("Syzygy50MoveRule=true") == 0 && score("Syzygy50MoveRule=false") > 10_000);

    let near = ["position fen 4k3/8/8/3r4/3R4/8/4P3/4K3 w - - 0 1", "go depth 6"];
    let hits = |depth| {
        let output = with(&[path, "SyzygyProbeLimit=4", depth], &near);
        output
            .rsplit_once("tbhits ")
            .map_or(0, |it| it.1.split(' ').next().unwrap().parse().unwrap())
    };
    assert!(hits("SyzygyProbeDepth=100") < hits("SyzygyProbeDepth=1"));
}
