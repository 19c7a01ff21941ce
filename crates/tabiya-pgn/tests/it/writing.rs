//! Building and writing games.

use tabiya_board::{Game, GameResult, Position};
use tabiya_pgn::{GameRecord, Line, VariationError, WriteError};

use crate::{fixture, game, games, movetext};

#[test]
fn a_finished_game_is_written_in_export_format() {
    let mut played = Game::default();
    for san in ["f3", "e5", "g4", "Qh4"] {
        played.play_san(san).unwrap();
    }
    let mut record = GameRecord::from(&played);
    record.tags.set("white", "a \"b\"\n\\");
    assert_eq!(record.result(), Some(GameResult::BlackWins));
    assert_eq!(record.to_game().unwrap().moves(), played.moves());
    assert_eq!(
        record.to_pgn().unwrap(),
        "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n\
         [White \"a \\\"b\\\" \\\\\"]\n[Black \"?\"]\n[Result \"0-1\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n"
    );
}

#[test]
fn lines_stay_under_eighty_columns() {
    for game in games(std::fs::read(fixture("club.pgn")).unwrap()) {
        assert!(game.to_pgn().unwrap().lines().all(|line| line.len() < 80));
    }
}

#[test]
fn text_that_braces_cannot_hold_goes_in_a_line_comment() {
    for text in ["a } 1-0", "[%eval 9.99]"] {
        let mut record = game("1. e4");
        record.line.last_notes_mut().unwrap().comment.push(text);
        assert_eq!(record.to_pgn().unwrap(), format!("1. e4 ; {text}\n*\n\n"));
    }
}

#[test]
fn tags_that_contradict_the_moves_are_refused() {
    for (name, value) in [("FEN", "4k3/8/8/8/8/8/8/4K3 w - - 0 1"), ("Variant", "Atomic")] {
        let mut record = GameRecord::default();
        record.tags.set(name, value);
        assert!(matches!(record.to_pgn(), Err(WriteError::WrongStart)));
        record.tags.remove(name);
        assert_eq!(record, GameRecord::default());
    }
}

#[test]
fn only_legal_moves_and_fitting_variations_can_be_added() {
    let mut record = game("1. e4 e5");
    let e4 = record.line.moves().next().unwrap();
    assert!(record.line.push(e4).is_err());
    let mut line = Line::new(Position::start());
    line.push(line.end().parse_san("d4").unwrap()).unwrap();
    assert_eq!(record.line.add_variation(1, line.clone()), Err(VariationError::WrongStart));
    assert_eq!(record.line.add_variation(2, line.clone()), Err(VariationError::NoSuchMove(2)));
    record.line.add_variation(0, line).unwrap();
    assert_eq!(movetext(&record), "1. e4 (1. d4) 1... e5 *");
}

#[test]
fn display_repairs_the_tags_that_to_pgn_refuses() {
    let right = game("[SetUp \"1\"] [FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"] 1. Ra7");
    let mut wrong = right.clone();
    wrong.tags.remove("FEN");
    wrong.tags.set("Variant", "Atomic");
    assert_eq!(wrong.to_string(), right.to_pgn().unwrap());

    let mut repeated = game("[Event \"a\"] [Site \"b\"] [Site \"c\"] 1. e4");
    repeated.tags.remove("Event");
    assert_eq!(game(&repeated.to_string()), game("[Site \"b\"] 1. e4"));

    let mut empty = game("1. e4");
    empty.line.truncate(0);
    assert_eq!(game(&empty.to_string()), GameRecord::default());
}
