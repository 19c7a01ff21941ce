//! Bad games are reported, and their neighbours are unharmed.

use crate::outcomes;

#[test]
fn each_fault_names_its_game_line_and_cause() {
    for (bad, line, cause) in [
        ("1. e4 e5\n2. Ke3 (2. d4 1-0) Nc6 *", 5, "at move 2., \"Ke3\""),
        ("1. Nf3 a6 2. d3 a5 3. Nd2", 4, "ambiguous"),
        ("1. e4 {never closed\n2. d4 *", 4, "no closing brace"),
        ("1. e4 (1. d4\nd5 *", 4, "no closing parenthesis"),
        ("1. e4 ) e5 *", 4, "\")\" is out of place"),
        ("1. e4 } e5 *", 4, "\"}\" is out of place"),
        ("1. e4 $256 *", 4, "\"$256\" is out of place"),
        ("1. e4 (1. Ke2\nd5 *", 4, "no closing parenthesis"),
        ("[Variant \"wild/17\"]", 4, "\"wild/17\""),
        ("1. e4 f5 2. Qh5+ -- *", 4, "null move is played in check"),
        ("[Result \"0-1\"]\n1. e4 1-0", 5, "says 0-1, but the moves end with 1-0"),
        ("[Round 1]\n[White \"x\"]\n1. e4 *", 4, "is not a tag"),
        ("[White Elo \"1\"]\n[Black Elo \"1\"]\n[ECO \"x\"]\n1. e4 *", 4, "is not a tag"),
        ("[ECO B00]\n[Time 5]\n[White \"x\"]\n1. e4 *", 4, "is not a tag"),
        ("[White \"x]\n1. e4 *", 4, "is not a tag"),
        ("[Variant \"Crazyhouse\"]\n[FEN \"x\"]\n1. P@e4 *", 4, "\"Crazyhouse\""),
        ("[Variant \"Atomic\"]", 4, "\"Atomic\""),
        ("[White \"x\"]\n[FEN \"8/8/8/8/8/8/8/8 w - - 0 1\"]\n*", 5, "bad FEN tag"),
        (
            "[FEN \"4k3/8/8/8/8/8/8/4K3 w - -\"][FEN \"4k3/8/8/8/8/8/8/4K3 b - -\"]",
            4,
            "two different",
        ),
    ] {
        for last in ["1. d4 {fine} *", "1. d4 *"] {
            let text =
                format!("[Event \"a\"]\n1. c4 *\n[Event \"b\"]\n{bad}\n[Event \"c\"]\n{last}");
            let outcomes = outcomes(&text);
            let [first, error, third] = &outcomes[..] else { panic!("{bad}: {outcomes:?}") };
            assert_eq!([first, third], ["1. c4 *", last], "{bad}");
            assert!(error.starts_with(&format!("game 2, line {line}: ")), "{bad}: {error}");
            assert!(error.contains(cause), "{bad}: {error}");
        }
    }
}

#[test]
fn moves_after_the_result_are_not_taken_for_a_game() {
    let outcomes = outcomes("1. e4 e5 1-0 2. Nf3 Nc6\n1. d4");
    assert!(outcomes[1].contains("start at move 2"), "{outcomes:?}");
    assert_eq!(outcomes[2], "1. d4 *");
}

#[test]
fn a_list_of_first_moves_loses_none() {
    assert_eq!(outcomes("1.e4\n1. d4!\n1.Nf3 d5"), ["1. e4 *", "1. d4 $1 *", "1. Nf3 d5 *"]);
    assert_eq!(outcomes("1. e4\n1... e5\n1. d4\n1. d5"), ["1. e4 e5 *", "1. d4 d5 *"]);
}

#[test]
fn a_typed_result_is_no_fault() {
    for (typed, result) in [
        ("1 - 0", "1-0"),
        ("0 – 1", "0-1"),
        ("1:0", "1-0"),
        ("½ : ½", "1/2-1/2"),
        ("1/2 - 1/2", "1/2-1/2"),
    ] {
        let text = format!("1. e4 e5 {typed}\n01. d4 {typed}");
        assert_eq!(outcomes(text), [format!("1. e4 e5 {result}"), format!("1. d4 {result}")]);
    }
}

#[test]
fn commands_read_the_same_on_one_line_and_wrapped() {
    for comment in [
        "[%eval 0.25,18] [%clk 0:03:00.5]",
        " [%clk 0:03:00] [%eval #-2] ",
        "[%eval -1.5]",
        "[%eval 0.1] [%eval 0.2]",
        "[%eval 0.1] [%clk 0:00:100]",
        "[%clk 99999999999999999999:00:00]",
        "[%clk 0:01:00] fine",
        " ",
    ] {
        let read = |comment: &str| outcomes(format!("1. e4 {{{comment}}} {{[%clk 1:00:00]}} *"));
        assert_eq!(read(comment), read(&format!("\n{}", comment.replace(' ', "\n"))), "{comment}");
    }
    assert!(outcomes("1. e4 {[%clk\n0:01:00]} e4")[0].starts_with("game 1, line 2"));
}
