//! What good games read as.

use std::time::Duration;

use tabiya_board::{CastlingMode, GameResult};
use tabiya_pgn::{Eval, Notes, Reader};

use crate::{game, games, movetext, outcomes};

#[test]
fn loose_spellings_read_like_the_standard_ones() {
    for (loose, standard) in [
        ("1.e2-e4 e7e5 2.Ng1-f3 b8c6", "1. e4 e5 2. Nf3 Nc6 *"),
        ("1e4 1…e5 2.♘f3, ♞c6. ½–½", "1. e4 e5 2. Nf3 Nc6 1/2-1/2"),
        (
            "1. e4!! e5?! 2. Nf3 +- Nc6= 3. d4 N ± (!)",
            "1. e4 $3 e5 $6 2. Nf3 $18 Nc6 $10 3. d4 $146 $16 $1 *",
        ),
        ("1. e4 e5 2. Nf3+- Nc6-+", "1. e4 e5 2. Nf3 $18 Nc6 $19 *"),
        (
            "1. e4 a6 2. e5 d5 3. exd6e.p. f5 4. dxc7 a5 5. cxb8(Q)",
            "1. e4 a6 2. e5 d5 3. exd6 f5 4. dxc7 a5 5. cxb8=Q *",
        ),
        (
            "1. g3 g6 2. Bg2 Bg7 3. Nf3 Nf6 4. 0–0 O-O!",
            "1. g3 g6 2. Bg2 Bg7 3. Nf3 Nf6 4. O-O O-O $1 *",
        ),
        ("1. e4 Z0 2. 0000 @@@@", "1. e4 -- 2. -- -- *"),
        ("1. e4 ; rest {of line\n% private\ne5", "1. e4 {rest {of line} 1... e5 *"),
        (
            "1. e4 ($142 1. d4 1-0) {or not} e5 1-0 {resigns}",
            "1. e4 (1. d4 $142 {1-0}) {or not} 1... e5 {resigns} 1-0",
        ),
        ("{intro}\n1.\ne4 ({just words}) ()", "{intro} 1. e4 ({just words}) *"),
    ] {
        assert_eq!(outcomes(loose), [standard]);
    }
}

fn notes(comment: &str) -> Notes {
    game(&format!("1. e4 {comment}")).line.plies()[0].notes().clone()
}

#[test]
fn evals_and_clocks_are_typed() {
    for (text, eval) in [
        ("0.1", Eval::centipawns(10)),
        ("-0.05,31", Eval::centipawns(-5).at_depth(31)),
        ("+2", Eval::centipawns(200)),
        ("1.996", Eval::centipawns(200)),
        ("#-3,9", Eval::mate(-3).at_depth(9)),
    ] {
        assert_eq!(notes(&format!("{{[%eval {text}]}}")).eval, Some(eval));
    }
    let mixed = notes("{ before [%clk\n1:02:03.5] [%cal Ge2e4] } {after}");
    assert_eq!(mixed.clock, Some(Duration::from_millis(3_723_500)));
    assert_eq!(mixed.comment.as_str(), "before [%cal Ge2e4] after");
}

#[test]
fn doubtful_commands_stay_text() {
    for text in
        ["[%eval 25,18]", "[%eval 99999999999]", "[%eval x]", "[%clk 5:00]", "[%clk 0:01:00"]
    {
        let notes = notes(&format!("{{{text}}}"));
        assert_eq!((notes.eval, notes.clock, notes.comment.as_str()), (None, None, text));
    }
    assert_eq!(notes("{[%eval 1.0] [%eval 2.0]}").comment.as_str(), "[%eval 2.0]");
}

#[test]
fn tag_values_survive_sloppy_escaping() {
    for (written, value) in [
        (r#""a \"b\" \\ c""#, r#"a "b" \ c"#),
        (r#""the "big" one""#, r#"the "big" one"#),
        (r#""C:\games\""#, r"C:\games\"),
        (r#"  "a] b"  "#, "a] b"),
    ] {
        assert_eq!(game(&format!("[Site {written}]\n*")).tags.get("site"), Some(value));
    }
}

#[test]
fn the_result_comes_from_the_tag_or_the_marker() {
    assert_eq!(game("[Result \"0-1\"] 1. e4 *").result(), Some(GameResult::BlackWins));
    assert_eq!(game("[Result \"*\"] 1. e4 1-0").result(), Some(GameResult::WhiteWins));
    assert_eq!(game("[Result \"+/-\"] 1-0").tags.get("OriginalResult"), Some("+/-"));
}

#[test]
fn games_are_told_apart_without_results_moves_or_tags() {
    assert_eq!(outcomes("1. e4 e5\n1. d4 d5\n\n1. c4"), ["1. e4 e5 *", "1. d4 d5 *", "1. c4 *"]);
    let sites: Vec<_> = games("[Site \"a\"]\n[Round \"1\"]\n[Site \"b\"]\n1. e4");
    assert_eq!(sites.iter().map(movetext).collect::<Vec<_>>(), ["*", "1. e4 *"]);
}

#[test]
fn text_between_games_is_skipped_and_reported() {
    let text = "1. Round (e4 openings\n[notes] {open\n\n[Event \"a\"]\n1. e4 {x} *\n\
                [Event \"b\"]\n1. d4 *\n{the\nend}\n";
    let mut reader = Reader::new(text.as_bytes());
    let mut step = || {
        let game = reader.next().map(|game| movetext(&game.unwrap()));
        (game, reader.skipped_text().map(|text| (text.first_line, text.last_line)))
    };
    assert_eq!(step(), (Some("1. e4 {x} *".into()), Some((1, 2))));
    assert_eq!(step(), (Some("1. d4 *".into()), None));
    assert_eq!(step(), (None, Some((8, 9))));
}

#[test]
fn a_comment_may_quote_tags() {
    assert_eq!(notes("{see\n[Event \"x\"]\n1. d4}").comment.as_str(), "see [Event \"x\"] 1. d4");
}

#[test]
fn chess960_rights_need_no_variant_tag() {
    let game = game("[FEN \"1r3kr1/8/8/8/8/8/8/1R3KR1 w KQkq - 0 1\"] 1. O-O-O");
    assert_eq!(game.castling_mode(), CastlingMode::Chess960);
    let stale = crate::game("[FEN \"4k3/8/8/8/8/8/8/R5K1 w KQ - 0 1\"] *");
    assert!(!stale.line.start().has_castling_rights());
}

#[test]
fn other_names_for_the_ordinary_rules_are_read() {
    let regular = game("[Variant \"Regular\"]\n1. e4 inf e5 *");
    assert_eq!(movetext(&regular), "1. e4 $13 e5 *");
    // Castling from the d-file follows other rules, and must not be read as Chess960's.
    let reversed = "[Variant \"wild/1\"] [FEN \"r2k3r/8/8/8/8/8/8/R2K3R w KQkq - 0 1\"]";
    assert_eq!(outcomes(format!("{reversed} 1. Kd2")), ["1. Kd2 *"]);
    assert!(outcomes(format!("{reversed} 1. O-O"))[0].contains("not a legal move"));
}

#[test]
fn a_fen_tag_loses_its_semicolon() {
    let game = game("[FEN \"4k3/8/8/8/8/8/8/4K3 w - - 0 1 ;\"] *");
    assert_eq!(game.tags.get("FEN"), Some("4k3/8/8/8/8/8/8/4K3 w - - 0 1"));
}

#[test]
fn moves_may_be_counted_from_zero() {
    let text = "[Event \"a\"]\n0. e4 {x} 0... e5\n1. Nf3 0.5-0.5";
    assert_eq!(outcomes(text), ["1. e4 {x} 1... e5 2. Nf3 1/2-1/2"]);
}

#[test]
fn paragraphs_survive_and_wrapping_does_not() {
    for line_end in ["\n", "\r\n", "\r"] {
        let text = "1. e4 {Two\nplans:\n \n\n- short [%clk 0:01:00]\n\n- long\n\n} *";
        let written = game(&text.replace('\n', line_end)).to_string();
        assert_eq!(written, "1. e4 {[%clk 0:01:00] Two plans:\n\n- short\n\n- long} *\n\n");
    }
}

#[test]
fn a_string_parses_as_exactly_one_game() {
    let parse =
        |text: &str| text.parse::<tabiya_pgn::GameRecord>().map_err(|error| error.to_string());
    assert_eq!(parse("Title\n1. e4 *\nThe end"), Ok(game("1. e4")));
    assert!(parse("").unwrap_err().contains("not PGN"));
    assert!(parse("1. e4 *\n1. d4 *").unwrap_err().starts_with("game 2, line 2: a second game"));
}
