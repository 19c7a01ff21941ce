use serde_json::{from_value, json, to_value};
use tabiya_board::{Game, GameResult, Move, Piece, Position, Square};

use crate::position;

#[test]
fn a_game_is_its_start_and_its_moves() {
    let fen = "1r3kr1/pp4pp/8/8/8/8/PP4PP/1R3KR1 w KQkq - 0 1";
    let mut game = Game::from(position(fen));
    game.play_san("O-O+").unwrap();
    let written = json!({ "start": fen, "moves": ["f1g1"] });
    assert_eq!(to_value(&game).unwrap(), written);
    assert_eq!(from_value::<Game>(written).unwrap(), game);
}

#[test]
fn small_types_round_trip() {
    let values = (Square::E4, Piece::BlackRook, GameResult::Draw, Move::from_bits(0x031c));
    let written = json!(["e4", "BlackRook", "1/2-1/2", 0x031c]);
    assert_eq!(to_value(values).unwrap(), written);
    assert_eq!(from_value(written).ok(), Some(values));
}

#[test]
fn invalid_values_are_refused() {
    assert!(from_value::<Move>(json!(0)).is_err());
    assert!(from_value::<Position>(json!("8/8/8/8/8/8/8/8 w - - 0 1")).is_err());
    let game = json!({ "start": Position::start(), "moves": ["e2e4", "e2e4"] });
    assert_eq!(
        from_value::<Game>(game).unwrap_err().to_string(),
        "ply 2: \"e2e4\" is not a legal move"
    );
}
