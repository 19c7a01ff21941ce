use tabiya_board::{Key, Position};

use crate::{KIWIPETE, position};

#[test]
fn shashchess_keys_are_one_term_away() {
    let start = Position::start().to_string();
    for (fen, modern, legacy) in [
        (start.as_str(), "8f8f01d4562f59fb", "4aece990b5c19a46"),
        (
            "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3",
            "b46022469e3dd31b",
            "7103ca027dd310a6",
        ),
        (
            "rnbqkbnr/ppp1p1pp/8/3pPp2/8/8/PPPP1PPP/RNBQKBNR w KQkq f6",
            "ade7fe481dd0d8fa",
            "6884160cfe3e1b47",
        ),
        (KIWIPETE, "ba0586148efa180b", "7f666e506d14dbb6"),
        ("r3k2r/8/8/8/8/8/8/R3K2R b Kq", "1964ba514e1480cc", "d6103cc7bdebda8d"),
        ("8/8/8/4k3/8/8/4P3/4K2R w - - 13 60", "d3eec8e34555285e", "b40696a7e59d27c7"),
        ("8/8/8/4k3/8/8/4P3/4K2R w - - 14 60", "c7ebb39db232a911", "b40696a7e59d27c7"),
        ("8/8/8/4k3/8/8/4P3/4K2R w - - 22 60", "bfb9a74f06a82822", "b40696a7e59d27c7"),
    ] {
        let position = position(fen);
        let key_with = |term| (position.key() ^ term).to_string();
        assert_eq!(key_with(Key::fifty_move_term(position.halfmove_clock())), modern, "{fen}");
        assert_eq!(key_with(Key::legacy_castling_term(position.castling_mask())), legacy, "{fen}");
    }
}

#[test]
fn polyglot_keys_match_the_format() {
    assert_eq!(Position::start().polyglot_key(), 0x463b_9618_1691_fc9c);
    for (fen, key) in [
        ("4k3/8/8/8/4P3/8/8/4K3 b - e3", "21ec69168c52bb26"),
        ("4k3/8/8/8/3pP3/8/8/4K3 b - e3", "f72eeb995566d34e"),
        ("3k4/8/8/8/3pP3/8/8/3RK3 b - -", "2db232828e8fe2ed"),
        ("r3k2r/8/8/8/8/8/8/R3K2R b KQkq", "05741f66c60de55a"),
        ("6k1/8/8/8/8/8/6K1/4R3 w", "96cb87ba14f1a8d1"),
    ] {
        assert_eq!(Key(position(fen).polyglot_key()).to_string(), key, "{fen}");
    }
}

#[test]
fn only_polyglot_counts_a_pinned_en_passant_capture() {
    let before = position("3k4/8/8/8/3p4/8/4P3/3RK3 w");
    let played = before.play(before.parse_san("e4").unwrap()).unwrap();
    let without = position("3k4/8/8/8/3pP3/8/8/3RK3 b - -");
    assert_eq!((played, played.key()), (without, without.key()));
    let e_file = 0xcf31_45de_0add_4289;
    assert_eq!(played.polyglot_key(), without.polyglot_key() ^ e_file);
    assert_eq!(position("3k4/8/8/8/3pP3/8/8/3RK3 b - e3").polyglot_key(), played.polyglot_key());
}
