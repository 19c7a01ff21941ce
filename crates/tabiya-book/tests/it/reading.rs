use std::collections::HashSet;
use std::path::PathBuf;

use proptest::prelude::*;
use tabiya_board::CastlingMode::{self, Chess960, Standard};
use tabiya_board::Position;
use tabiya_book::Book;

use crate::{game, listing, seeded};

const START: u64 = 0x463b_9618_1691_fc9c;
const E2E4: u16 = 0x031c;
const D2D4: u16 = 0x02db;

fn file(entries: &[(u64, u16, u16)]) -> Vec<u8> {
    let bytes = |&(key, code, weight): &(u64, u16, u16)| {
        [&key.to_be_bytes()[..], &code.to_be_bytes(), &weight.to_be_bytes(), &[0; 4]].concat()
    };
    entries.iter().flat_map(bytes).collect()
}

fn book(entries: &[(u64, u16, u16)]) -> Book {
    Book::read(&*file(entries)).unwrap()
}

fn decoded(fen: &str, mode: CastlingMode, code: u16) -> String {
    let position = Position::from_fen(fen, mode).unwrap();
    let book = book(&[(position.polyglot_key(), code, 1)]);
    let moves = book.moves(&position);
    moves.iter().map(|entry| position.san(entry.mv).to_string()).collect()
}

fn refusal(bytes: &[u8]) -> String {
    Book::read(bytes).unwrap_err().to_string()
}

#[test]
fn lists_legal_moves_heaviest_first() {
    let (e2e5, g1f3) = (0x0324, 0x0195);
    let book = book(&[
        (0, 0x4050, 0x4740),
        (START - 1, g1f3, 9),
        (START, D2D4, 2),
        (START, e2e5, 50),
        (START, 0, 50),
        (START, g1f3, 0),
        (START, E2E4, 4),
        (START, D2D4, 1),
        (START + 1, g1f3, 9),
    ]);
    assert_eq!(listing(&book, &Position::start(), Standard), "e2e4 4, d2d4 3");
    assert_eq!(listing(&book, game("e4").position(), Standard), "");
}

#[test]
fn castling_is_the_king_onto_its_rook() {
    let fen = "r3k2r/8/8/8/8/8/8/R3K2R b KQkq - 0 1";
    assert_eq!(decoded(fen, Standard, 0x0f3f), "O-O");
    assert_eq!(decoded(fen, Standard, 0x0f38), "O-O-O");
    assert_eq!(decoded(fen, Standard, 0x0f3e), "O-O");
    assert_eq!(decoded("r3k2r/8/8/8/8/8/8/R3K2R b KQq - 0 1", Standard, 0x0f3f), "");
}

#[test]
fn a_rook_on_e1_does_not_castle() {
    let fen = "6k1/8/8/8/8/8/6K1/4R3 w - - 0 1";
    assert_eq!(decoded(fen, Standard, 0x0107), "Rh1");
    assert_eq!(decoded(fen, Standard, 0x0100), "Ra1");
}

#[test]
fn chess960_castling_differs_from_a_step_to_the_same_square() {
    let fen = "4k3/8/8/8/8/8/8/5K1R w H - 0 1";
    assert_eq!(decoded(fen, Chess960, 0x0147), "O-O");
    assert_eq!(decoded(fen, Chess960, 0x0146), "Kg1");
}

#[test]
fn promotions_name_their_piece() {
    let fen = "8/P7/8/8/8/8/7k/K7 w - - 0 1";
    let moves = [0, 1, 2, 3, 4].map(|piece| decoded(fen, Standard, piece << 12 | 0x0c38));
    assert_eq!(moves, ["", "a8=N", "a8=B", "a8=R", "a8=Q"]);
}

#[test]
fn picks_follow_the_weights_and_the_filter() {
    let book = book(&[(START, E2E4, 3), (START, D2D4, 1)]);
    let start = Position::start();
    let e4 = start.parse_san("e4").unwrap();
    let times = (0..4000).filter(|&seed| book.pick(&start, seed) == Some(e4)).count();
    assert!((2900..3100).contains(&times), "{times}");
    assert_eq!(book.pick_among(&start, 1, |mv| mv != e4), start.parse_san("d4").ok());
    assert_eq!(book.pick_among(&start, 1, |_| false), None);
}

#[test]
fn bad_files_are_refused_with_the_cause() {
    let good = file(&[(1, E2E4, 1), (2, E2E4, 1)]);
    let cases: [(&[u8], &str); 10] = [
        (&[], "is empty"),
        (&[0; 64], "is empty"),
        (&good[..27], "entry 2 has only 11"),
        (&file(&[(1, E2E4, 1), (3, E2E4, 1), (2, E2E4, 1)]), "entry 3 is out of order"),
        (&[&good[..], &[0; 16]].concat(), "entry 3 is out of order"),
        (&file(&[(1, 0x0019, 1)]), "entry 1 holds no chess move (0x0019)"),
        (&file(&[(1, 0x4000 | E2E4, 1)]), "holds no chess move"),
        (b"[Event \"?\"]\n\n1. e4 e5 *\n", "this is a PGN file"),
        (b"PK\x03\x04\x14\0\0\0", "this is a zip archive"),
        (b"\x03ABK\x70\x62\0\0", "this is an Arena book"),
    ];
    for (bytes, cause) in cases {
        assert!(refusal(bytes).contains(cause), "{} lacks {cause}", refusal(bytes));
    }
}

#[test]
fn opening_errors_name_the_path() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path().to_owned(), folder.path().join("no such.bin")] {
        let message = Book::open(&path).unwrap_err().to_string();
        assert!(message.starts_with(path.to_str().unwrap()), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn a_damaged_book_is_refused_or_gives_legal_moves(at in 0..48_usize, mask in 1..=255_u8) {
        let mut bytes = file(&[(START - 1, E2E4, 1), (START, E2E4, 3), (START, D2D4, 1)]);
        bytes[at] ^= mask;
        let start = Position::start();
        if let Ok(book) = Book::read(&*bytes) {
            let moves = book.moves(&start);
            prop_assert!(!moves.is_empty() && moves.iter().all(|entry| start.is_legal(entry.mv)));
        }
    }
}

#[test]
#[ignore = "needs the public books under TABIYA_DATA"]
fn public_books_read_as_in_python_chess() {
    let folder = PathBuf::from(std::env::var_os("TABIYA_DATA").unwrap()).join("polyglot");
    let trap = Book::open(folder.join("lasker-trap.bin")).unwrap();
    let before_promotion = game("d4 d5 c4 e5 dxe5 d4 e3 Bb4+ Bd2 dxe3 Bxb4 exf2+ Ke2");
    assert_eq!(listing(&trap, before_promotion.position(), Standard), "f2g1n 2");

    let book = Book::open(folder.join("book_small.bin")).unwrap();
    let (mut seen, mut pending) = (HashSet::new(), vec![Position::start()]);
    let (mut moves, mut weight) = (0, 0);
    while let Some(position) = pending.pop() {
        if seen.insert(position.polyglot_key()) {
            for entry in book.moves(&position) {
                moves += 1;
                weight += entry.weight as u64;
                pending.push(position.play(entry.mv).unwrap());
            }
        }
    }
    assert_eq!((seen.len(), moves, weight), (26_285, 27_463, 451_106));
}
