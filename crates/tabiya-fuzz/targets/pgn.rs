//! A game that is read is written so that it reads back the same.
#![no_main]

use tabiya_pgn::Reader;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for game in Reader::new(file).flatten() {
        let text = game.to_pgn().unwrap();
        let again: Vec<_> = Reader::new(text.as_bytes()).collect::<Result<_, _>>().expect(&text);
        assert_eq!(again, [game], "{text}");
    }
});
