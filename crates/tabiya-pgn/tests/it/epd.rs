//! Positions with operations.

use tabiya_board::CastlingMode;
use tabiya_pgn::{Epd, EpdReader, Format, Input};

const BOARD: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";

fn epd(rest: &str) -> Epd {
    format!("{BOARD}{rest}").parse().unwrap()
}

#[test]
fn published_forms_are_read() {
    for (rest, standard) in [
        (" 0 1", ""),
        (" 3 40 bm Ra8#", " bm Ra8#; hmvc 3; fmvn 40;"),
        ("\tfmvn 40 ;id a;c0 \"x; \\\"y\\\"\"", " id \"a\"; c0 \"x; \\\"y\\\"\"; hmvc 0; fmvn 40;"),
        (" 3 40,0.5", " 0.5; hmvc 3; fmvn 40;"),
        (",25", " \"25\";"),
        (" 0 1 ;D1 20 ;D2 400", " D1 20; D2 400;"),
        (" - bm Ra8#; id a;", " bm Ra8#; id \"a\";"),
        (" – 3 40 bm Ra8#", " bm Ra8#; hmvc 3; fmvn 40;"),
        (" 0 1 - am Ra7", " am Ra7;"),
        (" 0 1 +M1 bm Ra8#", " +M1; bm Ra8#;"),
        (" c0 am I right", " c0 \"am\" \"I\" \"right\";"),
        ("; Ra8; -100; P - R", " Ra8; -100; P - R;"),
    ] {
        assert_eq!(epd(rest).to_string(), format!("{BOARD}{standard}"));
    }
}

#[test]
fn mates_are_found_in_three_spellings() {
    for (rest, mate) in [
        (" dm 3;", Some(3)),
        (" bm #-2;", Some(-2)),
        (" ce +M2;", Some(2)),
        (" ce -M4;", Some(-4)),
        (" bm Ra8#; ce 25;", None),
    ] {
        assert_eq!(epd(rest).mate().unwrap(), mate, "{rest}");
    }
    assert!(epd(" dm soon;").mate().is_err());
}

#[test]
fn moves_are_checked() {
    let epd = epd(" bm Ra1-a8+, Kd2! #1; am Ra9; pv Ra7 h6 Ra8+;");
    let san = |text| epd.position.parse_san(text).unwrap();
    assert_eq!(epd.best_moves().unwrap(), [san("Ra8"), san("Kd2")]);
    assert_eq!(epd.sequence("pv").unwrap().len(), 3);
    assert!(epd.moves("am").unwrap_err().to_string().starts_with("in am, \"Ra9\""));
}

#[test]
fn a_bad_line_is_named_and_the_next_is_read() {
    let text = format!(
        "\u{feff}# title\r\n\r\n8/8 w - -\r\n{BOARD} id \"open\r\n{BOARD} hmvc x\r\n {BOARD}"
    );
    let lines = EpdReader::new(text.as_bytes()).map(|epd| epd.map_err(|error| error.line));
    assert_eq!(lines.collect::<Vec<_>>(), [Err(3), Err(4), Err(5), Ok(epd(""))]);
}

#[test]
fn chess960_rights_are_kept_unless_standard_chess_is_asked_for() {
    let text = "1r3kr1/8/8/8/8/8/8/1R3KR1 w KQkq -";
    assert!(text.parse::<Epd>().unwrap().to_string().ends_with("w GBgb -"));
    let mut standard = EpdReader::new(text.as_bytes()).with_castling_mode(CastlingMode::Standard);
    assert!(!standard.next().unwrap().unwrap().position.has_castling_rights());
}

#[test]
fn a_board_that_lacks_a_rank_is_still_taken_for_epd() {
    assert_eq!(Input::new(&b"4k3/8/8/8/8/8/4K3 w - -"[..]).format(), Format::Epd);
    assert_eq!(Input::new(&br#"{"fen":"4k3/8/8/8/8/8/8/4K3 w"}"#[..]).format(), Format::Pgn);
    assert_eq!(Input::new(&b"games/of/my/old/club\n1. e4"[..]).format(), Format::Pgn);
}
