use std::time::Duration;

use proptest::prelude::*;
use tabiya_board::{CastlingMode, Position};
use tabiya_protocol::ScoreText;
use tabiya_protocol::xboard::{Command, Level, Reply, spell_move};

use crate::{assert_round_trips, assert_writes_readably, word_salad};

#[test]
fn commands_round_trip() {
    assert_round_trips::<Command>(
        "xboard\nprotover 2\naccepted ping\nrejected san\nnew\nvariant fischerandom\nquit\nrandom\nforce\ngo\nplayother
        level 40 0:30 0.05\nst 0.25\nsd 4\nnps 1000\ntime 123\notim 4\nusermove O-O\n?\nping -3\ndraw\nhint\nbk\nundo
        remove\nhard\neasy\npost\nnopost\nanalyze\nexit\n.\nexclude all\ninclude e2e4\nname A B\nrating 1 2\nics -
        computer\nmemory 64\ncores 2\negtpath syzygy /a b\noption Clear Hash\noption File=a=b
        result 1/2-1/2 {Draw by repetition}\nresult * {}\nsetboard 7k/8/8/8/8/8/8/K7 w - - 0 1",
    );
}

#[test]
fn replies_round_trip() {
    assert_round_trips::<Reply>(
        "move e2e4\npong 3\n0-1 {Black mates}\nresign\noffer draw\nHint: e7e5\n# note\ntellusererror No
        Illegal move: e2e5\nIllegal move (in check): e1g1\nError (unknown command): x\nstat01: 1 2 3 4 5
        9 156 1084 48000 1. Nf3 Nc6\n9 -100002 10 20 12 2000 0\te2e4
        feature ping=1 myname=\"A 1\" option=\"Two Words -spin 1 -2 3\" option=\"S -combo A /// *B c\" done=1
        feature option=\"C -check 1\" option=\"B -button\" option=\"T -string a b\"",
    );
}

#[test]
fn levels_bare_moves_and_mates_have_their_meaning() {
    let level = Level { moves: 40, base: Duration::from_mins(25), increment: Duration::ZERO };
    assert_eq!("level 40 25+5 0".parse(), Ok(Command::Level(level)));
    assert_eq!("e7e8q".parse(), Ok(Command::UserMove("e7e8q".into())));
    assert!(
        matches!("5 100003 0 9 e2e4".parse(), Ok(Reply::Thinking(line)) if line.score == ScoreText::Mate(3))
    );
}

#[test]
fn castling_is_spelled_by_variant() {
    let position: Position = "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1".parse().unwrap();
    let castle = position.parse_san("O-O-O").unwrap();
    assert_eq!(spell_move(&position, castle, CastlingMode::Standard), "e1c1");
    assert_eq!(spell_move(&position, castle, CastlingMode::Chess960), "O-O-O");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_line_is_refused_or_written_readably(line in word_salad(
        "level st time result option feature Error stat01: 1-0 12",
        "1:30 0.5 * 1-0 {a} a=1 a=\"b\" option=\"a -spin -combo /// \" (a): e2e4",
    )) {
        assert_writes_readably::<Command>(&line);
        assert_writes_readably::<Reply>(&line);
    }
}
