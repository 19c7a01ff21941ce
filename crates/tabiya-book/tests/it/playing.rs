//! Repetitions and repertoires, in both kinds of book.

use tabiya_board::{CastlingMode, Color};
use tabiya_book::{Book, BookBuilder, KnnBuilder, KnnOptions, PolyglotBuilder, PolyglotOptions};
use tabiya_pgn::Reader;

use crate::{game, listing};

fn repertoires(pgn: &str, plies: usize, side: Option<Color>) -> [Book; 2] {
    let (mut polyglot, mut knn) = (PolyglotOptions::default(), KnnOptions::default());
    (polyglot.plies, polyglot.side, knn.plies, knn.side) = (plies, side, plies, side);
    let record = Reader::new(pgn.as_bytes()).next().unwrap().unwrap();
    [BookBuilder::Polyglot(PolyglotBuilder::new(polyglot)), BookBuilder::Knn(KnnBuilder::new(knn))]
        .map(|mut builder| {
            builder.add_repertoire(&record);
            builder.build().unwrap()
        })
}

#[test]
fn no_move_completes_a_threefold_or_lets_the_opponent() {
    for book in repertoires("1. Nf3 Nf6 2. Ng1 (2. c4) Ng8", 24, None) {
        let choices = |sans| {
            let game = game(sans);
            let chosen = (0..32).filter_map(|seed| book.choose(&game, seed));
            let mut moves: Vec<_> = chosen.map(|found| found.mv.to_string()).collect();
            moves.sort();
            moves.dedup();
            moves.join(" ")
        };
        assert_eq!(choices("Nf3 Nf6"), "c2c4 f3g1");
        assert_eq!(choices("Nf3 Nf6 Ng1"), "f6g8");
        assert_eq!(choices("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6"), "c2c4");
        assert_eq!(choices("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1"), "");
    }
}

#[test]
fn a_repertoire_has_its_variations_but_not_its_own_bad_moves() {
    let pgn =
        "1. e4 e5 (1... c5 2. Nf3 (2. Ke2??) (2. a3?) d6 3. d4) (1... f6? 2. d4?!) 2. Nf3 0-1";
    for book in repertoires(pgn, 4, Some(Color::White)) {
        let moves = |sans| listing(&book, game(sans).position(), CastlingMode::Standard);
        assert_eq!(["", "e4 c5", "e4 f6"].map(moves), ["e2e4 1", "g1f3 1", "d2d4 1"]);
        assert_eq!(book.entry_count(), 4, "3. d4 is the fifth ply");
    }
}

#[test]
fn a_knn_book_may_be_saved_as_utf_16() {
    let mut bytes = Vec::new();
    Book::embedded().write(&mut bytes).unwrap();
    let text = format!("\u{feff}{}", String::from_utf8(bytes).unwrap());
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Book::read(&utf16[..]).unwrap(), Book::embedded());
}
