//! A FEN on the first line, and then moves: each that is read is legal and reads back as itself.
#![no_main]

use tabiya_board::{CastlingMode, Position};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (fen, moves) = text.split_once('\n').unwrap_or(("", text));
    let mut position = Position::from_fen(fen, CastlingMode::Chess960).unwrap_or(Position::start());
    for word in moves.split(' ') {
        let Some(mv) = position.parse_san(word).ok().or(position.parse_uci(word).ok()) else {
            continue;
        };
        assert_eq!(position.parse_san(&position.san(mv).to_string()).unwrap(), mv);
        position = position.play(mv).unwrap();
    }
});
