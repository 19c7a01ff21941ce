use tabiya_board::Position;

use crate::learning::{SELF, place, run_in};
use crate::{last_after, run};

pub(crate) const MIDDLEGAME: &str =
    "position fen r1bq1rk1/ppp2ppp/2n2n2/2b1p3/2B1P3/2N2N2/PPP2PPP/R1BQ1RK1 w - - 0 8";
/// A queen and a rook ahead, White can spare the bishop.
const SPARE_BISHOP: &str = "2b2rk1/pp1n1ppp/4p3/3pP3/3P4/3B4/PP3PPP/RN1Q1RK1 w - - 0 1";

fn with(personality: &str, commands: &[&str]) -> String {
    run(&[&[&*format!("setoption name Personality value {personality}")], commands].concat())
}

#[test]
fn a_style_without_strength_searches_as_off_does() {
    let nodes = |name, strength| {
        let strength = format!("setoption name Personality Strength value {strength}");
        last_after(&with(name, &[&strength, MIDDLEGAME, "go depth 9"]), "nodes").to_owned()
    };
    let off = nodes("Off", 50);
    for style in ["Tal", "Capablanca", "Petrosian"] {
        assert_eq!(nodes(style, 0), off);
        assert_ne!(nodes(style, 100), off);
    }
}

#[test]
fn tal_sacrifices_from_a_won_position_and_shows_its_true_score() {
    let fen = SPARE_BISHOP;
    let [off, tal] =
        ["Off", "Tal"].map(|name| with(name, &[&format!("position fen {fen}"), "go depth 5"]));
    let position: Position = fen.parse().unwrap();
    let gain = |output| {
        position.exchange_value(position.parse_uci(last_after(output, "bestmove")).unwrap())
    };
    assert!(gain(&off) >= 0 && gain(&tal) <= -200, "{off}{tal}");
    let [off, tal] = [off, tal].map(|it| last_after(&it, "cp").parse::<i32>().unwrap());
    assert!((off - tal).abs() < off / 10, "{tal} for {off}");
}

#[test]
fn a_sacrifice_that_tal_chose_is_not_stored_as_the_best_move() {
    let position = format!("position fen {SPARE_BISHOP}");
    let is_alternative = |name| {
        let style = format!("setoption name Personality value {name}");
        let output = run_in(&place().0, &[SELF, &style, &position, "go depth 5", "showexp"]);
        output.contains("alternative")
    };
    assert!(is_alternative("Tal") && !is_alternative("Off"));
}

#[test]
fn the_class_is_shown_by_searches_and_by_eval() {
    let a_rook_down = "position fen r3k3/pppp4/8/8/8/8/PPPP4/4K3 w - - 0 1";
    let search = |name| with(name, &[a_rook_down, "go depth 3"]);
    assert_eq!(search("Auto").matches("info string Personality: Petrosian\n").count(), 1);
    assert!(search("Tal").contains("info string Personality: Tal\n"));
    assert!(!search("Off").contains("Personality"));
    assert!(with("Auto", &[a_rook_down, "eval"]).contains("Personality: Petrosian\n"));
    assert!(run(&[a_rook_down, "eval"]).contains("off, though the position calls for Petrosian"));
    assert!(
        with("Tal", &[a_rook_down, "eval"]).contains("Tal, though the position calls for Petr")
    );
}
