//! The order of the conversation, and the reading of `go` and `position`.

use std::time::Duration;

use tabiya_board::Game;
use tabiya_engine::Engine;
use tabiya_search::TimeLeft;

use crate::talk::{MATE_IN_1, MATED, Talk, assert_mentions, best_moves, run, scored, starting};

#[test]
fn the_handshake_can_be_repeated() {
    let lines = run("uci\nuci\nisready\ngo depth 2\n");
    assert_eq!(lines[..2], ["id name Spy 1", "id author Tester"]);
    assert_eq!((starting(&lines, "uciok").len(), best_moves(&lines).len()), (2, 1));
}

#[test]
fn a_search_with_nothing_left_to_do_still_waits_to_be_asked() {
    for (fen, go, release, best) in [
        (MATE_IN_1, "infinite depth 1", "stop", "b1b8"),
        (MATE_IN_1, "ponder depth 1 wtime 1000 btime 1000", "ponderhit", "b1b8"),
        (MATED, "infinite", "stop", "0000"),
        ("8/8/8/8/8/8/8/8 w - - 0 1", "infinite", "stop", "0000"),
    ] {
        let mut talk = Talk::new(&format!("position fen {fen}\ngo {go}"));
        talk.until("info");
        std::thread::sleep(Duration::from_millis(30));
        assert!(best_moves(&talk.send("isready").until("readyok")).is_empty(), "{go}");
        assert_eq!(talk.send(release).after("bestmove"), best);
        assert!(talk.hang_up().is_empty());
    }
}

#[test]
fn pondering_outlasts_the_engines_own_clock() {
    let mut talk = Talk::new("go ponder wtime 1 btime 1");
    assert!(best_moves(&talk.until("info depth 7 ")).is_empty());
    talk.send("ponderhit").until("bestmove");
}

#[test]
fn each_go_gets_one_answer_however_fast_commands_come() {
    let round = "go infinite\nstop\ngo ponder wtime 9 btime 9\nponderhit\ngo ponder wtime 600000\nponderhit\nstop\n";
    let mut talk = Talk::new(&round.repeat(25));
    for _ in 0..75 {
        let answer = talk.after("bestmove");
        Game::default().play_uci(&answer[..4]).unwrap();
    }
    assert!(talk.hang_up().is_empty());
}

#[test]
fn a_stray_stop_does_not_cut_the_next_search() {
    assert_eq!(scored(&run("stop\nponderhit\nstop\ngo depth 6\n")).last().unwrap().depth, Some(6));
    let lines = run(format!("go infinite\nstop\nposition fen {MATE_IN_1}\ngo depth 4\n"));
    assert_eq!(best_moves(&lines)[1..], ["b1b8"]);
}

#[test]
fn isready_is_answered_during_a_search_and_after_a_stopped_one() {
    let mut talk = Talk::new("go depth 100\nsetoption name Hash value 2\nisready");
    assert!(best_moves(&talk.until("readyok")).is_empty());
    assert_eq!(best_moves(&talk.send("stop\nisready").until("readyok")).len(), 1);
}

#[test]
fn a_second_go_ends_an_endless_search_and_stop_reaches_waiting_ones() {
    let mut talk = Talk::new("go infinite\ngo depth 100\ngo depth 100");
    talk.until("bestmove");
    assert_eq!(best_moves(&talk.send("stop\nisready").until("readyok")).len(), 2);
}

#[test]
fn odd_clocks_reach_the_search_as_meant_and_get_a_scored_move() {
    let mut talk = Talk::new("position startpos moves d2d4");
    for (go, remaining, increment, moves_to_go) in [
        ("wtime 5000 btime -40 winc 1 binc 80", 0, 80, None),
        ("wtime -40 btime 30", 30, 0, None),
        ("wtime 0 btime 0", 0, 0, None),
        ("binc 5000 wtime 60000 btime 1", 1, 5000, None),
        ("wtime 20", 20, 0, None),
        ("btime 20 movestogo 0", 20, 0, Some(0)),
        ("btime 1 movestogo 1", 1, 0, Some(1)),
        ("btime 5000000000 depth 3", 5_000_000_000, 0, None),
    ] {
        let lines = talk.send(&format!("go {go}")).until("bestmove");
        let (remaining, increment) =
            (Duration::from_millis(remaining), Duration::from_millis(increment));
        assert_eq!(
            talk.spy.limits().clock,
            Some(TimeLeft::new(remaining, increment, moves_to_go)),
            "{go}"
        );
        assert_eq!(scored(&lines).last().unwrap().pv[0].as_str(), best_moves(&lines)[0]);
    }
    for go in ["movetime 1", "movetime 0", "depth 0", "nodes 0", "depth -1"] {
        assert!(!scored(&talk.send(&format!("go {go}")).until("bestmove")).is_empty(), "{go}");
    }
}

#[test]
fn a_refused_position_is_never_replaced_by_the_last() {
    let long = format!(
        "position startpos moves {}",
        "g1f3 g8f6 f3g1 f6g8 ".repeat(Engine::MAX_LINE / 20 + 1)
    );
    for (bad, reason) in [
        (&b"position fen 8/8/8/8/8/8/8/8 w - - 0 1"[..], "king"),
        (b"position startpos moves e2e4 e2e4", "move 2 of the list, e2e4, is illegal"),
        (b"position startpos moves Nf3", "\"Nf3\""),
        (b"position", "startpos"),
        (b"position fen \xff", "UTF-8"),
        (long.as_bytes(), "longer than"),
    ] {
        let again =
            format!("\ngo depth 1\nucinewgame\ngo depth 1\nposition fen {MATE_IN_1}\ngo depth 1\n");
        let lines = run([b"position startpos\n", bad, again.as_bytes()].concat());
        assert!(
            lines[0].starts_with("info string error: position refused")
                && lines[0].contains(reason),
            "{}",
            lines[0]
        );
        assert_eq!(best_moves(&lines), ["0000", "0000", "b1b8"]);
    }
}

#[test]
fn bad_commands_get_a_message_and_the_engine_lives_on() {
    for bad in [
        &b"frobnicate"[..],
        b"\xff\xfe",
        b"setoption",
        b"debug",
        b"go perft x",
        &vec![b'x'; 3 * Engine::MAX_LINE],
    ] {
        let lines = run([bad, b"\n\n# a comment\nisready\n"].concat());
        assert!(
            lines[0].starts_with("info string error: ") && lines[0].len() < 200,
            "{}",
            lines[0]
        );
        assert_eq!(lines[1..], ["readyok"]);
    }
}

#[test]
fn an_unreadable_go_is_still_answered() {
    for (go, message) in [
        ("depth x", "depth needs a whole number"),
        ("fast depth 1", "ignores \"fast\""),
        ("depht 12", "searching to depth 1"),
    ] {
        let lines = run(format!("position fen {MATE_IN_1}\ngo {go}\n"));
        assert_mentions(&lines, message);
        assert_eq!(best_moves(&lines), ["b1b8"]);
    }
}

#[test]
fn what_editors_and_guis_leave_behind_is_repaired() {
    for position in
        ["6k1/5ppp/8/8/8/8/8/1R4K1 b - - moves g8h8", "6k1/5ppp/8/8/8/8/8/1R4K1  w KQkq e3 0 1"]
    {
        assert_eq!(
            best_moves(&run(format!("\u{feff}position\tfen {position} \r\n  go depth 3"))),
            ["b1b8"]
        );
    }
}

#[test]
fn the_longest_game_is_searched() {
    let lines = run(format!(
        "position startpos moves {}\ngo depth 4\n",
        "g1f3 g8f6 f3g1 f6g8 ".repeat(17_700 / 4)
    ));
    Game::default().play_uci(best_moves(&lines)[0]).unwrap();
}

#[test]
fn a_long_search_names_the_root_move_that_it_is_on() {
    let (asked, mut talk) = (std::time::Instant::now(), Talk::new("go infinite"));
    let line = talk.until_one("currmove", |line| line.contains("currmove")).pop().unwrap();
    assert!(asked.elapsed().as_secs() >= 2);
    let Ok(tabiya_protocol::uci::Reply::Info(info)) = line.parse() else { panic!("{line}") };
    assert!(info.current_move.unwrap().to_move(&tabiya_board::Position::start()).is_ok());
    assert!((1..=20).contains(&info.current_move_number.unwrap()));
}
