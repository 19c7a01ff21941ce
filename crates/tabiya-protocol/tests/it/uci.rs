use std::time::Duration;

use proptest::prelude::*;
use tabiya_board::{CastlingMode, Game, Position};
use tabiya_eval::{Bound, Score};
use tabiya_protocol::uci::{Command, Go, Info, PositionText, Reply};
use tabiya_protocol::{OptionSpec, OptionValue, ScoreText};

use crate::{assert_round_trips, assert_writes_readably, word_salad};

#[test]
fn commands_round_trip() {
    assert_round_trips::<Command>(
        "uci\ndebug on\nisready\nucinewgame\nstop\nponderhit\nquit\nregister later\ngo\ngo perft 3
        setoption name Clear Hash
        setoption name SyzygyPath value /a  b/value c
        position startpos moves e2e4 a7a8q
        position fen 7k/8/8/8/8/8/8/K7 w - - 0 1
        go ponder wtime 1 btime 5000000000 winc 3 binc 4 movestogo 5
        go depth 1 nodes 18446744073709551615 mate 3 movetime 4 infinite searchmoves e2e4 b7b8n",
    );
}

#[test]
fn replies_round_trip() {
    assert_round_trips::<Reply>(
        "id name A B\nid author C\nuciok\nreadyok\nbestmove 0000\nbestmove e2e4 ponder e7e5
        option name Move Overhead type spin default 10 min -1 max 5000
        option name Ponder type check default false
        option name Style type combo default Very solid var Very solid var Wild
        option name Path type string default <empty>
        option name Path type string default C:\\min max
        option name Clear Hash type button
        info depth 3 seldepth 4 multipv 2 score cp -7 upperbound wdl 1 2 997 nodes 5 nps 6 hashfull 7 tbhits 8 time 9 pv e2e4
        info score mate -2 currmove e2e4 currmovenumber 1 string depth is  text",
    );
}

#[test]
fn odd_limits_are_read_as_clients_mean_them() {
    let Ok(Command::Go(go)) =
        " go\twtime -40 btime 2.5 depth 99999999999999999999 joho e2e4".parse()
    else {
        panic!()
    };
    assert_eq!(go.time, [Some(Duration::ZERO), Some(Duration::from_micros(2500))]);
    assert_eq!((go.depth, go.search_moves.len()), (Some(u32::MAX), 0));
    assert_eq!(go.ignored, ["joho", "e2e4"]);
    assert_eq!("go depth 7".parse(), Ok(Command::Go(Go::depth(7))));
}

#[test]
fn errors_name_the_field_and_the_value() {
    for (line, message) in [
        ("go depth x", "depth needs a whole number, not \"x\""),
        (
            "go nodes 99999999999999999999x",
            "nodes needs a whole number, not \"99999999999999999999x\"",
        ),
        ("go wtime", "wtime needs a time"),
        ("go movetime nan", "movetime needs a time, not \"nan\""),
        ("position startpos e2e4", "position needs \"moves\" before its moves, not \"e2e4\""),
        ("position startpos moves e2e9", "moves needs a move such as e2e4, not \"e2e9\""),
        ("he\u{7}llo", "unknown command \"he\\u{7}llo\""),
    ] {
        assert_eq!(line.parse::<Command>().unwrap_err().to_string(), message);
    }
}

#[test]
fn other_engines_dialects_are_read() {
    let Ok(Reply::Info(info)) = "info pv e2e4 E7E5 ebf 1.5 nps inf score lowerbound cp +9".parse()
    else {
        panic!()
    };
    assert_eq!((info.pv.len(), info.score), (2, Some((ScoreText::Centipawns(9), Bound::Lower))));
    assert_eq!(
        "bestmove (none) ponder (none)".parse(),
        Ok(Reply::BestMove { best: None, ponder: None })
    );
    let hash = Reply::Option(OptionSpec::spin("Hash", 16, 4..=64));
    assert_eq!("option name Hash type spin min 4 max 64 default 16".parse(), Ok(hash));
}

#[test]
fn text_cannot_start_a_second_message() {
    assert_eq!(Info::string("a\nbestmove e2e4").to_string(), "info string a bestmove e2e4");
}

#[test]
fn option_values_are_checked() {
    let spin = OptionSpec::spin("Move Overhead", 1, 0..=9);
    assert!(spin.is_named("move_overhead") && !spin.is_named("move"));
    assert_eq!(spin.parse_value(" 9"), Ok(OptionValue::Spin(9)));
    let message = spin.parse_value("10").unwrap_err().to_string();
    assert_eq!(message, "option Move Overhead takes a whole number from 0 to 9, not \"10\"");
    assert_eq!(
        OptionSpec::combo("A", "Off", &["Off", "Self"]).parse_value("self").unwrap().text(),
        "Self"
    );
    assert_eq!(OptionSpec::text("A", "").parse_value("<empty>").unwrap().text(), "");
    assert!(OptionSpec::check("A", false).parse_value("maybe").is_err());
}

#[test]
fn scores_convert_both_ways() {
    for (score, text) in [
        (Score::cp(-30), ScoreText::Centipawns(-30)),
        (Score::mate_in(3), ScoreText::Mate(2)),
        (Score::mated_in(4), ScoreText::Mate(-2)),
        (Score::mated_in(0), ScoreText::Mate(0)),
    ] {
        assert_eq!((ScoreText::from(score), text.to_score()), (text, score));
    }
    assert!(
        ScoreText::Mate(i32::MAX).to_score() > Score::ZERO
            && ScoreText::Mate(-i32::MAX).to_score() < Score::ZERO
    );
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_line_is_refused_or_written_readably(line in word_salad(
        "go position setoption info option bestmove id",
        "name value type spin combo default var min fen startpos moves depth wtime nodes cp mate pv wdl string e2e4",
    )) {
        assert_writes_readably::<Command>(&line);
        assert_writes_readably::<Reply>(&line);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, ..crate::seeded() })]

    #[test]
    fn games_survive_the_position_command(start in prop::option::of(0..960u32), picks in prop::collection::vec(any::<usize>(), 0..120)) {
        let mode = if start.is_some() { CastlingMode::Chess960 } else { CastlingMode::Standard };
        let mut game = Game::from(start.and_then(Position::chess960).unwrap_or(Position::start()));
        for pick in picks {
            let moves = game.position().legal_moves();
            if !moves.is_empty() {
                game.play(moves[pick % moves.len()]).unwrap();
            }
        }
        let line = Command::Position(PositionText::new(&game, mode)).to_string();
        let Ok(Command::Position(text)) = line.parse() else { panic!("{line}") };
        let replayed = text.to_game(mode).unwrap();
        prop_assert_eq!(replayed.positions(), game.positions());
    }
}

#[test]
fn a_control_character_does_not_become_a_separator() {
    let command: Command = "position fen 1\u{18}moves x".parse().unwrap();
    assert_eq!(command.to_string(), "position fen 1\u{fffd}moves x");
}
