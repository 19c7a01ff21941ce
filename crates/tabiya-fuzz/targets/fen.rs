//! A FEN that is read gives a position that can be played from, and written strictly.
#![no_main]

use tabiya_board::{CastlingMode, Position};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for mode in [CastlingMode::Standard, CastlingMode::Chess960] {
        let Ok(position) = Position::from_fen(text, mode) else { continue };
        let children = position.legal_moves().into_iter().map(|mv| position.play(mv).unwrap());
        for position in children.chain([position]) {
            let fen = position.shredder_fen().to_string();
            let again = Position::from_fen_strict(&fen, CastlingMode::Chess960).expect(&fen);
            assert_eq!(
                (again.key(), again.legal_moves()),
                (position.key(), position.legal_moves())
            );
        }
    }
});
