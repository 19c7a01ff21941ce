//! Inputs at and past the limits.

use std::io::{self, Read};

use tabiya_pgn::limits::{MAX_BYTES, MAX_MOVES, MAX_NESTING};
use tabiya_pgn::{GameRecord, InputError, ReadErrorKind, Reader, WriteError};

use crate::{game, outcomes};

fn nested(depth: usize) -> String {
    format!("1. e4 {}{}", "(1. d4 ".repeat(depth), ")".repeat(depth))
}

fn then_a_good_game(text: &str) -> Vec<String> {
    outcomes(format!("[Event \"a\"]\n{text}\n[Event \"b\"]\n1. c4 *"))
}

#[test]
fn nesting_is_read_and_written_up_to_the_limit() {
    let deepest = game(&nested(MAX_NESTING));
    assert_eq!(game(&deepest.to_pgn().unwrap()), deepest);

    let mut deeper = game("1. c4");
    deeper.line.add_variation(0, deepest.line).unwrap();
    assert!(matches!(deeper.to_pgn(), Err(WriteError::TooLarge)));

    let outcomes = then_a_good_game(&nested(100 * MAX_NESTING));
    assert!(outcomes[0].contains("nested deeper"));
    assert_eq!(outcomes[1..], ["1. c4 *"]);
}

#[test]
fn too_many_moves_are_refused() {
    let outcomes = then_a_good_game(&format!("1. e4 {}", "()\n".repeat(MAX_MOVES)));
    assert!(outcomes[0].contains("more than the limit"));
    assert_eq!(outcomes[1..], ["1. c4 *"]);
}

#[test]
fn overlong_lines_and_comments_are_refused_and_passed() {
    let line = "x".repeat(MAX_BYTES + 1);
    let comment = format!("{{{}}}", format!("{}\n", " ".repeat(1023)).repeat(17 << 10));
    for text in [line, comment] {
        let outcomes = then_a_good_game(&format!("1. e4\n{text}"));
        assert!(outcomes[0].contains("limit of 16 MiB"));
        assert_eq!(outcomes[1..], ["1. c4 *"]);
    }
}

#[test]
fn an_endless_line_is_refused_without_waiting_for_its_end() {
    let error = Reader::new(b"1. e4 {".chain(io::repeat(b'x'))).next().unwrap().unwrap_err();
    assert!(matches!(error.kind, ReadErrorKind::Input(InputError::LineTooLong)));
}

#[test]
fn a_game_too_long_to_read_is_not_written() {
    let mut game = GameRecord::default();
    game.tags.set("Event", "x".repeat(MAX_BYTES));
    assert!(matches!(game.to_pgn(), Err(WriteError::TooLarge)));
}
