use std::time::Duration;

use tabiya_board::Game;
use tabiya_protocol::xboard::{Feature, Reply};
use tabiya_search::TimeLeft;

use crate::talk::{MATE_IN_1, MATE_IN_2, MATED, Talk, assert_mentions, run, starting};

fn start(commands: &str) -> Talk {
    Talk::new(&format!("xboard\nnew\n{commands}"))
}

/// What the engine says up to the answer to a `ping`.
fn settle(talk: &mut Talk, commands: &str) -> Vec<String> {
    talk.send(commands).send("ping 1").until("pong 1")
}

/// The next line of thinking that has this score. Its depth is left open, as it depends on what
/// the search before had learned when it was cut short.
fn thinking_with_score(talk: &mut Talk, score: &str) -> String {
    talk.until_one(score, |line| line.split(' ').nth(1) == Some(score)).pop().unwrap()
}

#[test]
fn features_are_announced_and_end_with_done() {
    let lines = run(
        "xboard\nprotover 2\naccepted ping\nrejected debug\nrandom\ncomputer\nrating 1 2\notim 5\ndraw\n",
    );
    let features = |line: &String| {
        if let Ok(Reply::Features(features)) = line.parse() { features } else { panic!("{line}") }
    };
    let features: Vec<_> = lines.iter().flat_map(features).collect();
    assert_eq!(features.last(), Some(&Feature::Number("done".into(), 1)));
    for feature in [
        "ping=1",
        "setboard=1",
        "sigterm=0",
        "myname=\"Spy 1\"",
        "fischerandom",
        "option=\"Move_Overhead -spin 10 0 10000\"",
    ] {
        assert_mentions(&lines, feature);
    }
}

#[test]
fn the_engine_answers_as_black_and_pong_follows_the_move() {
    let mut talk = start("sd 3");
    let mut game = Game::default();
    for (sent, san) in [("usermove e2e4", "e4"), ("g1e2", "Ne2"), ("h3", "h3")] {
        let lines = settle(&mut talk, sent);
        assert_eq!(lines.len(), 2, "no thinking without post: {lines:?}");
        game.play_san(san).unwrap();
        game.play_uci(starting(&lines, "move")[0]).unwrap();
    }
    assert_eq!(talk.send("d").after("Fen:"), game.position().to_string());
}

#[test]
fn force_undo_remove_and_playother_steer_the_game() {
    let mut talk = start("sd 2\nforce");
    assert_eq!(settle(&mut talk, "e2e4\ne7e5\ng1f3\nremove\nundo\nplayother"), ["pong 1"]);
    assert_eq!(settle(&mut talk, "undo")[0], "Error (no move to take back): undo");
    assert_eq!(starting(&settle(&mut talk, "d2d4"), "move").len(), 1);
}

#[test]
fn a_bare_move_that_cannot_be_played_is_an_illegal_move() {
    let mut talk = start("force\nsetboard 4k3/8/8/8/8/2N3N1/8/4K3 w - - 0 1");
    let expected = ["Illegal move: Nb8", "Illegal move (ambiguous): Ne4", "pong 1"];
    assert_eq!(settle(&mut talk, "Nb8\nNe4\nNce4"), expected);
}

#[test]
fn bad_input_is_refused_in_the_protocols_words() {
    let lines = run(
        "xboard\nnew\nusermove e2e5\nfrobnicate\nsd x\nvariant atomic\nmemory 99999999\nsetboard 8/8 w\ne2e4\ngo\n",
    );
    let expected = [
        "Illegal move: e2e5",
        "Error (unknown command): frobnicate",
        "Error (sd needs a whole number, not \"x\"): sd x",
        "Error (unsupported variant): variant atomic",
        "tellusererror option Hash takes",
        "tellusererror Illegal position",
        "Illegal move (no position): e2e4",
        "Error (there is no position",
    ];
    assert!(
        lines.len() == expected.len()
            && lines.iter().zip(expected).all(|(line, start)| line.starts_with(start)),
        "{lines:#?}"
    );
}

#[test]
fn results_are_claimed() {
    let mut talk = start("sd 3");
    for (fen, command, expected) in [
        (MATE_IN_1, "go", &["move b1b8", "1-0 {White mates}"][..]),
        (MATED, "go", &["1-0 {White mates}"]),
        ("k7/8/8/2Q5/8/8/8/6K1 w - - 0 1", "c5c7", &["1/2-1/2 {Stalemate}"]),
        ("k7/8/8/2Q5/8/8/8/6K1 w - - 99 90", "c5c4", &["1/2-1/2 {Draw by fifty-move rule}"]),
        ("k7/8/8/8/8/8/6q1/7K w - - 0 1", "go", &["move h1g2", "1/2-1/2 {Insufficient material}"]),
    ] {
        let lines = settle(&mut talk, &format!("setboard {fen}\nplayother\n{command}"));
        assert_eq!(lines[..lines.len() - 1], *expected);
    }
    let lines = settle(&mut talk, "new\nforce\nNf3\nNf6\nNg1\nNg8\nNf3\nNf6\nNg1\nplayother\nNg8");
    assert_eq!(lines[0], "1/2-1/2 {Draw by repetition}");
}

#[test]
fn a_draw_that_follows_the_engines_move_is_offered_before_it() {
    let lines = settle(&mut start("sd 3"), "setboard k7/8/8/2Q5/8/8/8/6K1 w - - 99 90\ngo");
    assert!(
        lines.len() == 3 && lines[0] == "offer draw" && lines[1].starts_with("move"),
        "{lines:?}"
    );
}

#[test]
fn comments_stop_once_debug_is_rejected() {
    let comments = |answer: &str| {
        let lines = run(format!("xboard\n{answer} debug\negtpath syzygy no/such/folder\n"));
        starting(&lines, "#").len()
    };
    assert!(comments("accepted") > 0 && comments("rejected") == 0);
}

#[test]
fn time_controls_reach_the_search() {
    let mut talk = start("force\nlevel 40 0:30 0.5\ne2e4\ne7e5\nsd 1");
    settle(&mut talk, "time 1234\notim 1\ngo");
    let (remaining, increment) = (Duration::from_millis(12_340), Duration::from_millis(500));
    assert_eq!(talk.spy.limits().clock, Some(TimeLeft::new(remaining, increment, Some(39))));
    settle(&mut talk, "st 0.25\noption Move_Overhead=7\noption MultiPV=2\nmemory 2\ncores 2\ngo");
    let limits = talk.spy.limits();
    assert_eq!((limits.clock, limits.move_time), (None, Some(Duration::from_millis(250))));
    assert_eq!((limits.overhead, limits.lines), (Duration::from_millis(7), 2));
}

#[test]
fn thinking_is_cut_short_with_or_without_a_move() {
    let mut talk = start("st 100000");
    assert_eq!(starting(&settle(&mut talk, "go\n?"), "move").len(), 1);
    for interruption in ["force", "new", "result 0-1 {resigns}"] {
        assert_eq!(settle(&mut talk, &format!("go\n{interruption}")), ["pong 1"]);
    }
}

#[test]
fn analysis_follows_the_board_and_never_moves() {
    let mut talk =
        start(&format!("force\nsetboard {MATE_IN_2}\nexclude all\ninclude g1h1\nanalyze"));
    assert!(talk.after("2 ").contains("\tKh1"));
    assert_eq!(talk.send("hint").after("Hint:"), "g1h1");
    assert!(talk.send(".").after("stat01:").ends_with(" 0 1"));
    assert!(thinking_with_score(talk.send("a2a7"), "-100001").ends_with("\tKg8 Rb8#"));
    assert!(thinking_with_score(talk.send("undo"), "100002").ends_with('#'));
    assert!(starting(&settle(&mut talk, "exit"), "move").is_empty());
    assert!(talk.hang_up().is_empty());
}

#[test]
fn pondering_goes_on_after_a_hit_and_starts_again_after_a_miss() {
    let mut talk = start("sd 4\nhard\ne2e4");
    let guess = talk.after("Hint:");
    settle(&mut talk, "");
    let lines = settle(&mut talk, &format!("time 30000\notim 30000\nusermove {guess}"));
    let miss = if starting(&lines, "Hint:") == ["a2a3"] { "h2h3" } else { "a2a3" };
    assert_eq!(starting(&settle(&mut talk, miss), "move").len(), 1);
    settle(&mut talk, "easy");
    let mut searches = talk.spy.events();
    searches.retain(|event| event.starts_with('P'));
    assert_eq!(searches, ["Play", "Play", "Ponder in vain", "Play", "Ponder in vain"]);
}

#[test]
fn lag_is_learned_while_pondering() {
    let mut talk = start("level 0 15 0\nsd 4\nhard");
    let mut reply = String::from("e2e4");
    for seconds in [900, 850, 800] {
        let lines = settle(&mut talk, &format!("time {seconds}00\nusermove {reply}"));
        reply = starting(&lines, "Hint:")[0].into();
    }
    settle(&mut talk, "");
    assert!(talk.spy.limits().overhead > Duration::from_secs(30), "{:?}", talk.spy.limits());
}

#[test]
fn fischerandom_castles_with_letters_until_the_next_game() {
    let mates = "setboard 4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1\nsd 1\nforce";
    let mut talk =
        start(&format!("variant fischerandom\n{mates}\nexclude all\ninclude O-O\nanalyze"));
    talk.until("1 ");
    assert_eq!(talk.send("hint").after("Hint:"), "O-O");
    assert!(talk.send("exit\nusermove O-O\nd").after("Fen:").contains("/5RK1 b"));
    talk.send(&format!("new\n{mates}\nexclude all\ninclude e1g1\nanalyze")).until("1 ");
    assert_eq!(talk.send("hint").after("Hint:"), "e1g1");
}

#[test]
fn the_extension_hears_searches_moves_and_the_result_in_order() {
    let mut talk = start(&format!("force\nsetboard {MATE_IN_2}\nsd 3\nRa7\nKg8\ngo"));
    talk.until("1-0");
    settle(&mut talk, "result 1-0 {White mates}\nnew\nforce\ne4\nresult 0-1 {time}\nnew");
    assert_eq!(
        talk.spy.events(),
        ["Ra7", "Kg8", "Play", "Rb8#", "Result 1-0 after 3", "e4", "Result 0-1 after 1"]
    );
}
