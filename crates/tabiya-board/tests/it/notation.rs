use tabiya_board::CastlingMode::{Chess960, Standard};
use tabiya_board::{Position, UciMoveError};

use crate::position;

const THREE_KNIGHTS: &str = "7k/8/8/1N3N2/8/1N6/8/K7 w";
const EVERY_KIND: &str = "1n2k3/P7/8/4Pp2/8/2p5/1P1P4/R3K1NR w KQ f6";
const CORNERS: &str = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq";

#[test]
fn san_says_no_more_than_it_must() {
    for (fen, uci, san) in [
        (THREE_KNIGHTS, "b5d4", "Nb5d4"),
        (THREE_KNIGHTS, "b3d4", "N3d4"),
        (THREE_KNIGHTS, "f5d4", "Nfd4"),
        ("7k/8/2N5/5N2/8/5N2/8/K7 w", "f5d4", "N5d4"),
        ("4r2k/8/8/8/8/8/4N3/1N2K3 w", "b1c3", "Nc3"),
        ("1r3kr1/pp4pp/8/8/8/8/PP4PP/1R3KR1 w GBgb", "f1g1", "O-O+"),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w", "a1a8", "Ra8#"),
        (EVERY_KIND, "a7b8q", "axb8=Q+"),
        (EVERY_KIND, "e5f6", "exf6"),
        (EVERY_KIND, "e1c1", "O-O-O"),
    ] {
        let position = position(fen);
        assert_eq!(position.san(position.parse_uci(uci).unwrap()).to_string(), san);
    }
}

#[test]
fn san_is_read_as_people_write_it() {
    let position = position(EVERY_KIND);
    for (uci, spellings) in [
        ("e1a1", "O-O-O|0-0-0|o-o-o+|e1c1|e1a1"),
        ("a7a8q", "a8=Q|a8Q|a8=q#|a7a8q|a7-a8=Q"),
        ("a7b8b", "axb8=B|ab8B|a7b8b"),
        ("e5f6", "exf6|ef6|exf6 e.p.|exf6e.p.+|e5xf6|e5:f6"),
        ("g1f3", "Nf3|Nxf3|Ngf3|N1f3!?|Ng1-f3|g1f3|g1-f3"),
        ("d2d4", "d4|Pd4|d2-d4|d4??"),
        ("b2c3", "bxc3|bc3"),
    ] {
        for text in spellings.split('|') {
            assert_eq!(position.parse_san(text).map(|mv| mv.to_string()), Ok(uci.into()), "{text}");
        }
    }
}

#[test]
fn san_errors_say_why() {
    const ILLEGAL: &str = "is not a legal move";
    const MALFORMED: &str = "is not a move such as e4, Nf3 or O-O";
    for (fen, text, why) in [
        (THREE_KNIGHTS, "Nd4", "is ambiguous (the knights on b3, b5 and f5 all reach d4)"),
        (THREE_KNIGHTS, "Nbd4", "is ambiguous (the knights on b3 and b5 both reach d4)"),
        (EVERY_KIND, "xc3", "is ambiguous (the pawns on b2 and d2 both reach c3)"),
        (EVERY_KIND, "a8", "does not name the piece that the pawn becomes"),
        (EVERY_KIND, "a8=K", ILLEGAL),
        (EVERY_KIND, "e6=Q", ILLEGAL),
        (EVERY_KIND, "c3", ILLEGAL),
        (EVERY_KIND, "f6", ILLEGAL),
        (EVERY_KIND, "e7", ILLEGAL),
        (EVERY_KIND, "O-O", ILLEGAL),
        (EVERY_KIND, "Rg1", ILLEGAL),
        ("4r2k/8/8/8/8/8/4N3/4K3 w", "Nc3", ILLEGAL),
        (EVERY_KIND, "", MALFORMED),
        (EVERY_KIND, "Nf9", MALFORMED),
        (EVERY_KIND, "Sf3", MALFORMED),
        (EVERY_KIND, "♘f3", MALFORMED),
    ] {
        let error = position(fen).parse_san(text).unwrap_err();
        assert_eq!(error.to_string(), format!("\"{text}\" {why}"));
    }
}

#[test]
fn castling_has_two_uci_spellings() {
    let corners = position(CORNERS);
    let castle = corners.parse_uci("e1g1").unwrap();
    assert_eq!(corners.parse_uci("e1h1"), Ok(castle));
    assert_eq!(corners.uci(castle, Standard).to_string(), "e1g1");
    assert_eq!(format!("{:>5}", corners.uci(castle, Chess960)), " e1h1");

    // Here f1g1 is a king's step, so castling keeps the spelling that cannot be mistaken.
    let shuffled = position("4k3/8/8/8/8/8/8/5K1R w H");
    let castle = shuffled.parse_san("O-O").unwrap();
    assert_eq!(shuffled.uci(castle, Standard).to_string(), "f1h1");
    assert_eq!(shuffled.parse_uci("f1g1").ok(), shuffled.parse_san("Kg1").ok());
}

#[test]
fn bad_uci_moves_are_refused() {
    let start = Position::start();
    for text in ["", "e2", "e2e9", "e2e4x", "e2e4qq", "0000", "é2é4"] {
        assert_eq!(start.parse_uci(text), Err(UciMoveError::Malformed(text.into())));
    }
    for text in ["a1a1", "e2e5", "e7e5", "e2e4q", "e2e4p", "e1g1", "e4e5"] {
        assert_eq!(start.parse_uci(text), Err(UciMoveError::Illegal(text.into())));
    }
}

#[test]
fn moves_pack_as_experience_files_store_them() {
    for (fen, san, bits) in [
        (EVERY_KIND, "Nf3", 0x0195),
        (EVERY_KIND, "exf6", 0x892d),
        (EVERY_KIND, "a8=Q", 0x7c38),
        (EVERY_KIND, "a8=N", 0x4c38),
        (CORNERS, "O-O", 0xc107),
        (CORNERS, "O-O-O", 0xc100),
    ] {
        assert_eq!(position(fen).parse_san(san).unwrap().to_bits(), bits, "{san}");
    }
}
