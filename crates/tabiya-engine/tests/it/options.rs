use std::time::Duration;

use crate::talk::{Spy, Talk, assert_mentions, best_moves, run, scored, starting, transcript};

const NETWORK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/network-v1.nnue");
const UNEVEN: &str = "position fen r1bqk2r/ppp2ppp/2n5/3p4/8/2N2N2/PPP2PPP/R2QKB1R w KQkq - 0 9";

fn nodes_after(command: &str) -> u64 {
    scored(&run(format!("go depth 6\n{command}\ngo depth 6\n"))).last().unwrap().nodes.unwrap()
}

#[test]
fn only_a_change_that_matters_costs_the_table() {
    let (warm, cold) = (nodes_after(""), nodes_after("ucinewgame"));
    assert_ne!(warm, cold);
    for harmless in [
        "Hash value 1",
        "Threads value 1",
        "EvalFile value <empty>",
        "Move Overhead value 9",
        "Hash value 0",
        "EvalFile value missing",
    ] {
        assert_eq!(nodes_after(&format!("setoption name {harmless}")), warm, "{harmless}");
    }
    assert_eq!(nodes_after("setoption name Clear Hash"), cold);
}

#[test]
fn bad_values_are_refused_by_name() {
    for (setting, message) in [
        ("Hash value lots", "option Hash takes a whole number from 1 to"),
        ("Threads value 0", "option Threads takes"),
        ("Ponder", "option Ponder takes true or false"),
        ("Eval value psychic", "one of nnue, hce"),
        ("Contempt value 1", "there is no option \"Contempt\""),
        ("WeightsFile value no such file", "WeightsFile is unchanged: cannot read no such file"),
        ("Debug Log File value no/such/folder/log", "cannot write to no/such/folder/log"),
        #[cfg(target_os = "linux")]
        ("Hash value 1048576", "Hash is unchanged: 1048576 MB cannot be had"),
    ] {
        let lines = run(format!("setoption name {setting}\ngo depth 1\n"));
        assert_mentions(&lines[..1], message);
        assert_eq!(best_moves(&lines).len(), 1);
    }
}

#[test]
fn the_settings_of_a_bot_are_taken_without_error() {
    let mut talk = Talk::new(
        "setoption name move overhead value 100\nsetoption name Threads value 2\nsetoption name UCI_ShowWDL value true",
    );
    #[cfg(feature = "syzygy")]
    talk.send(
        "setoption name SyzygyPath value\nsetoption name SyzygyPath value ./No Such Dir/tb 345",
    );
    let lines = talk.send("go depth 5").until("bestmove");
    assert!(starting(&lines, "info string error").is_empty());
    #[cfg(feature = "syzygy")]
    assert_mentions(&lines, "./No Such Dir/tb 345");
    assert_eq!(scored(&lines).last().unwrap().wdl.unwrap().iter().sum::<u32>(), 1000);
    assert_eq!(talk.spy.limits().overhead, Duration::from_millis(100));
}

#[test]
fn a_refused_network_leaves_the_old_one_playing() {
    let folder = tempfile::tempdir().unwrap();
    let cut = folder.path().join("cut short.nnue");
    std::fs::write(&cut, &std::fs::read(NETWORK).unwrap()[..100]).unwrap();
    let lines = run(format!(
        "{UNEVEN}\nsetoption name Eval value hce\neval\nsetoption name Eval value nnue\neval
        setoption name EvalFile value {NETWORK}\neval\nsetoption name EvalFile value {}\neval
        setoption name EvalFile value <empty>\neval",
        cut.display()
    ));
    assert_mentions(&lines, "EvalFile is unchanged: cannot use the network");
    let [hand_crafted, embedded, loaded, kept, restored] =
        starting(&lines, "Static evaluation:")[..]
    else {
        panic!("{lines:#?}")
    };
    assert!(loaded != hand_crafted && loaded != embedded);
    assert_eq!((kept, restored), (loaded, embedded));
}

#[test]
fn a_weights_file_changes_the_hand_crafted_evaluation() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights.txt");
    std::fs::write(
        &path,
        tabiya_hce::Weights::default().without(tabiya_hce::Group::Material).to_string(),
    )
    .unwrap();
    let lines = run(format!(
        "{UNEVEN}\nsetoption name Eval value hce\neval\nsetoption name WeightsFile value {}\neval",
        path.display()
    ));
    let scores = starting(&lines, "Static evaluation:");
    assert_ne!(scores[0], scores[1]);
}

#[test]
fn the_logistic_evaluation_plays_alone_or_blended() {
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/logistic-v1.json");
    let lines = run(format!(
        "{UNEVEN}\neval\nsetoption name LogisticFile value {model}
        setoption name Logistic Blend value 25\neval\ngo depth 3
        setoption name LogisticFile value {NETWORK}\nsetoption name Eval value logistic\neval\ngo depth 3"
    ));
    for text in ["LogisticFile takes effect when", "Blended with 25%", "LogisticFile is unchanged"]
    {
        assert_mentions(&lines, text);
    }
    let pawns = |line: &str| line.split(' ').find_map(|word| word.parse::<f64>().ok()).unwrap();
    let scores: Vec<_> = starting(&lines, "Static evaluation:").into_iter().map(pawns).collect();
    let [network, blended, logistic] = scores[..] else { panic!("{lines:#?}") };
    assert!((blended - 0.75 * network - 0.25 * logistic).abs() < 0.011, "{scores:?}");
    let position = UNEVEN.trim_start_matches("position fen ").parse().unwrap();
    let expected = tabiya_logistic::Logistic::load(model).unwrap().explain(&position).score;
    assert_eq!(format!("{logistic:+.2}"), expected.to_string());
    assert_eq!(best_moves(&lines).len(), 2);
}

#[cfg(feature = "book")]
#[test]
fn the_book_is_the_embedded_one_unless_a_file_of_either_kind_is_named() {
    let book = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/knn-book-v1.json");
    let lines = run(format!(
        "setoption name BookFile value {book}\nbk\nsetoption name BookFile value <empty>\nbk
        setoption name OwnBook value true\ngo depth 99"
    ));
    assert_eq!(lines[0], "info string BookFile takes effect when OwnBook is true");
    assert_eq!(lines[1..4], [" e4 60.0%", " d4 40.0%", ""]);
    assert_ne!(lines[4..7], lines[1..4]);
    assert_mentions(&lines, "book move");
}

#[test]
#[cfg(target_os = "linux")]
fn a_log_on_a_full_disk_is_reported_once() {
    let lines = run("setoption name Debug Log File value /dev/full\ngo depth 2\ngo depth 2\n");
    assert_eq!(lines.iter().filter(|line| line.contains("the log file is closed")).count(), 1);
    assert_eq!(best_moves(&lines).len(), 2);
}

#[test]
fn a_path_that_is_sent_again_is_tried_again() {
    let lines = run("setoption name SyzygyPath value no/such/folder\n".repeat(2));
    assert_eq!(lines.iter().filter(|line| line.contains("no/such/folder")).count(), 2);
}

#[test]
fn the_log_holds_the_conversation_while_it_is_on() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("engine.log");
    let set = "setoption name Debug Log File value";
    run(format!("{set} {}\nearlier\n", path.display()));
    run(format!("{set} {}\ngo depth 2\n{set}\nuci\n", path.display()));
    let log = std::fs::read_to_string(path).unwrap();
    assert!(
        ["earlier\n", "<< go depth 2", ">> bestmove", "search finished"]
            .iter()
            .all(|text| log.contains(text)),
        "{log}"
    );
    assert!(!log.contains("uciok"));
}

#[test]
fn a_file_that_is_no_log_is_not_appended_to() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book.bin");
    for contents in [&b"1. e4 e5 *\n"[..], &[0xff; 16]] {
        std::fs::write(&path, contents).unwrap();
        let lines =
            run(format!("setoption name Debug Log File value {}\ngo depth 1", path.display()));
        assert_mentions(&lines, "is not an engine's log");
        assert_eq!(std::fs::read(&path).unwrap(), contents);
    }
}

#[cfg(feature = "book")]
#[test]
fn the_book_stays_out_of_analysis() {
    let from_book = |option: &str, go: &str| {
        let lines =
            run(format!("setoption name OwnBook value true\nsetoption name {option}\ngo {go}"));
        !starting(&lines, "info string book move").is_empty()
    };
    for go in ["depth 3", "nodes 500", "movetime 5"] {
        assert!(from_book("UCI_AnalyseMode value false", go));
        assert!(!from_book("UCI_AnalyseMode value true", go) && !from_book("MultiPV value 3", go));
    }
    assert!(from_book("MultiPV value 3", "wtime 1000 btime 1000"));
}

#[test]
fn a_lag_that_the_clocks_show_becomes_the_overhead() {
    let mut talk = Talk::new("uci");
    let turns = [("", 900), ("e2e4 e7e5", 600), ("e2e4 e7e5 g1f3 b8c6", 300)];
    let overheads = turns.map(|(moves, seconds)| {
        talk.send(&format!("position startpos moves {moves}\ngo depth 1 wtime {seconds}000"))
            .until("bestmove");
        talk.spy.limits().overhead
    });
    assert_eq!(overheads[..2], [Duration::from_millis(10); 2]);
    assert!((200..=300).contains(&overheads[2].as_secs()), "{overheads:?}");
    talk.send("go movetime 1").until("bestmove");
    assert_eq!(talk.spy.limits().overhead, Duration::from_millis(10), "a fixed time is no clock");
}

#[test]
fn a_clock_that_never_changes_shows_no_lag() {
    let mut talk = Talk::new("uci");
    for moves in ["", "e2e4 e7e5", "e2e4 e7e5 g1f3 b8c6"] {
        talk.send(&format!("position startpos moves {moves}\ngo depth 1 wtime 900000 winc 90000"))
            .until("bestmove");
    }
    assert_eq!(talk.spy.limits().overhead, Duration::from_millis(10));
}

#[test]
fn a_default_is_in_force_and_declared() {
    let lines =
        transcript(Spy::default().engine().with_default("multipv", "2"), "uci\ngo depth 1\n");
    assert_mentions(&lines, "option name MultiPV type spin default 2 ");
    assert_eq!(scored(&lines).last().unwrap().multipv, Some(2));
}

#[cfg(feature = "book")]
#[test]
fn the_book_plays_only_when_it_is_on_and_a_move_is_wanted() {
    use tabiya_book::{PolyglotBuilder, PolyglotOptions};

    let mut game = tabiya_board::Game::default();
    game.play_san("Na3").unwrap();
    let mut builder = PolyglotBuilder::new(PolyglotOptions::default());
    builder.add(&game, Some(tabiya_board::GameResult::Draw));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("odd openings.bin");
    builder.build().unwrap().save(&path).unwrap();

    let lines = run(format!(
        "setoption name BookFile value {}\nbk\ngo depth 4\nsetoption name OwnBook value true
        setoption name BookFile value {NETWORK}\ngo depth 99\ngo depth 2 searchmoves h2h3\ngo infinite",
        path.display()
    ));
    assert_eq!(lines[1..3], [" Na3 100.0%", ""]);
    assert_mentions(&lines, "BookFile is unchanged");
    assert_eq!(best_moves(&lines)[1..3], ["b1a3", "h2h3"]);
    assert_eq!(starting(&lines, "info string book move").len(), 1);
}

#[cfg(feature = "syzygy")]
#[test]
fn a_damaged_table_gives_a_message_and_play_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("KRvK.rtbw"), [7; 80]).unwrap();
    let lines = run(format!(
        "setoption name SyzygyPath value {}\nposition fen 7k/8/8/8/8/8/8/KR6 w\ngo depth 3",
        folder.path().display()
    ));
    assert_mentions(&lines, "KRvK.rtbw");
    assert_ne!(best_moves(&lines), ["0000"]);
}

#[cfg(feature = "syzygy")]
#[test]
#[ignore = "needs Syzygy tables in TABIYA_DATA"]
fn tables_are_probed_up_to_the_limit() {
    let set_up =
        format!("setoption name SyzygyPath value {}/syzygy", std::env::var("TABIYA_DATA").unwrap());
    let hits = |limit| {
        let search = "position fen 4k3/4r3/8/8/8/8/3PQ3/4K3 w\ngo depth 6";
        let lines =
            run(format!("{set_up}\nsetoption name SyzygyProbeLimit value {limit}\n{search}"));
        scored(&lines).last().unwrap().tbhits.unwrap()
    };
    assert!(hits(4) > 0 && hits(0) == 0);
}

#[cfg(feature = "tune")]
#[test]
fn tunable_parameters_are_listed_and_change_the_search() {
    let listing = run("spsa");
    let fields: Vec<Vec<_>> = listing.iter().map(|line| line.split(", ").collect()).collect();
    assert!(fields.len() > 1 && fields.iter().all(|line| line.len() == 7 && line[1] == "int"));
    let at_maximum: Vec<_> =
        fields.iter().map(|line| format!("setoption name {} value {}", line[0], line[4])).collect();
    assert_ne!(nodes_after(&at_maximum.join("\n")), nodes_after("ucinewgame"));
}
