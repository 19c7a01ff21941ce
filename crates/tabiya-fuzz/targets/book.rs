//! A book of either kind gives only legal moves, and is written so that it reads back.
#![no_main]

use tabiya_board::Position;
use tabiya_book::Book;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(book) = Book::read(file) else { return };
    let start = Position::start();
    for position in [start, start.play(start.parse_san("a3").unwrap()).unwrap()] {
        assert!(book.moves(&position).iter().all(|entry| position.play(entry.mv).is_ok()));
    }
    let mut written = Vec::new();
    book.write(&mut written).unwrap();
    assert_eq!(Book::read(&written[..]).unwrap().moves(&start), book.moves(&start));
});
