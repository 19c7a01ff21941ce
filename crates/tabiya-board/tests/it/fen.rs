use tabiya_board::CastlingMode::{Chess960, Standard};
use tabiya_board::{Bitboard, FenField, Position, SetupError, Square};

use crate::position;

#[test]
fn leftovers_are_repaired_unless_reading_is_strict() {
    for (input, repaired, moves) in [
        ("4k3/8/8/8/8/8/4P3/4K3 w - -", "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", 6),
        ("4k3/8/8/8/8/8/4P3/4K3 w", "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", 6),
        ("4k3/8/8/8/8/8/4P3/4K3 w - - 0 0", "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", 6),
        ("  4k3/8/8/8/8/8/4P3/4K3   w  -  - 3 9 ", "4k3/8/8/8/8/8/4P3/4K3 w - - 3 9", 6),
        ("r3k3/8/8/8/8/8/8/4K2R w KQkq - 0 1", "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1", 15),
        ("r6r/4k3/8/8/8/8/4K3/R6R w KQkq - 0 1", "r6r/4k3/8/8/8/8/4K3/R6R w - - 0 1", 34),
        ("4k3/8/8/8/8/8/8/rN2K3 w Q - 0 1", "4k3/8/8/8/8/8/8/rN2K3 w - - 0 1", 5),
        ("4k3/8/8/3P4/8/8/8/4K3 w - e6 0 1", "4k3/8/8/3P4/8/8/8/4K3 w - - 0 1", 6),
        ("4k3/8/8/8/3pP3/8/8/4K3 b - e4 0 1", "4k3/8/8/8/3pP3/8/8/4K3 b - - 0 1", 6),
        ("4k3/8/8/8/8/8/4P3/4K3 w \u{2013} \u{2013} 0 1", "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", 6),
        ("\u{feff}4k3/8/8/8/8/8/8/4K3\tw\u{a0}- -\r\n", "4k3/8/8/8/8/8/8/4K3 w - - 0 1", 5),
        ("4k3/8/8/8/8/8/8/4K2R w KK - 0 1", "4k3/8/8/8/8/8/8/4K2R w K - 0 1", 15),
        (
            "4k3/8/8/8/8/8/8/4K3 w - - 70000 99999999999999999999",
            "4k3/8/8/8/8/8/8/4K3 w - - 65535 65535",
            5,
        ),
    ] {
        let position = Position::from_fen(input, Standard).unwrap();
        assert_eq!(position.to_string(), repaired);
        assert_eq!(position.legal_moves().len(), moves, "{input}");
        assert!(Position::from_fen_strict(input, Standard).is_err(), "{input}");
        assert_eq!(Position::from_fen_strict(repaired, Standard), Ok(position));
    }
}

#[test]
fn the_en_passant_square_is_kept_only_for_a_legal_capture() {
    for (fen, square, moves) in [
        ("4k3/8/8/8/4P3/8/8/4K3 b - e3 0 1", None, 5),
        ("4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 1", Some(Square::E3), 7),
        ("3k4/8/8/8/3pP3/8/8/3RK3 b - - 0 1", None, 6),
        ("8/8/8/1K2pP1r/8/8/8/6k1 w - e6 0 1", None, 9),
        ("7k/8/8/2pP4/3K4/8/8/8 w - c6 0 1", Some(Square::C6), 8),
        ("3k4/8/8/8/3pP3/8/8/3RK3 b - e3 0 1", None, 6),
    ] {
        let position = Position::from_fen_strict(fen, Standard).unwrap();
        assert_eq!((position.en_passant(), position.legal_moves().len()), (square, moves), "{fen}");
        let written = square.map_or("-".into(), |square| square.to_string());
        assert_eq!(position.to_string().split(' ').nth(3), Some(written.as_str()));
    }
}

#[test]
fn chess960_rights_are_read_and_written_both_ways() {
    for (board, x_fen, shredder, moves) in [
        ("r3k2r/p6p/8/8/8/8/P6P/R3K2R", "KQkq", "HAha", 16),
        ("1k6/8/8/8/8/8/8/1K2R2R", "K", "H", 25),
        ("1r3kr1/pp4pp/8/8/8/8/PP4PP/1R3KR1", "KQkq", "GBgb", 18),
        ("rk4r1/pp4pp/8/8/8/8/PP4PP/2R2K1R", "KQkq", "HCga", 26),
        ("7k/8/8/8/8/8/8/qR1K4", "Q", "B", 7),
        ("k7/8/8/8/8/8/8/5BKR", "K", "H", 17),
        ("1k6/8/8/8/8/8/8/1K2R2R", "E", "E", 26),
    ] {
        let [x_fen, shredder] = [x_fen, shredder].map(|rights| format!("{board} w {rights} - 0 1"));
        let position = Position::from_fen_strict(&x_fen, Chess960).unwrap();
        assert_eq!(shredder.parse(), Ok(position));
        assert_eq!(position.fen().to_string(), x_fen);
        assert_eq!(position.shredder_fen().to_string(), shredder);
        assert_eq!(position.legal_moves().len(), moves, "{x_fen}");
    }
}

#[test]
fn the_mode_decides_what_kq_mean() {
    let fen = "4k3/8/8/8/8/8/8/1R2K1R1 w KQ - 0 1";
    assert!(!Position::from_fen(fen, Standard).unwrap().has_castling_rights());
    assert_eq!(position(fen).castling_mask(), 0b11);
    assert_eq!(position(fen).castling_mode(), Chess960);
    assert_eq!(Position::start().castling_mode(), Standard);
}

#[test]
fn refusals_name_the_field_and_the_cause() {
    use FenField::{Castling, EnPassant, FullmoveNumber, HalfmoveClock, Placement, SideToMove};
    for (fen, field, cause) in [
        ("", Placement, "the field is missing"),
        ("4k3/8/8/8/8/8/4K3 w", Placement, "expected 8 ranks, found 7"),
        ("4k3/8/8/8/8/8/7/4K3 w", Placement, "expected 8 squares on rank 2, found 7"),
        ("4k3/8/8/8/8/8/8/4K3R w", Placement, "expected 8 squares on rank 1, found 9"),
        ("4k3/8/8/8/8/8/8/4Ké2 w", Placement, "found \"é\""),
        ("4k3/8/8/8/8/8/08/4K3 w", Placement, "found \"0\""),
        ("8/8/8/8/8/8/3R4/4K3 w", Placement, "Black has no king"),
        ("4k3/8/8/8/8/8/8/K3K3 w", Placement, "White has more than one king"),
        ("P3k3/8/8/8/8/8/8/4K3 w", Placement, "the pawn on a8 stands on a back rank"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w", Placement, "promoted pieces (9 and 0)"),
        ("4k3/8/8/8/8/NNN5/PPPPPPPP/RNBQKBNR w", Placement, "promoted pieces (8 and 3)"),
        ("4k3/8/8/8/8/8/PPPPPPPP/B1B1K3 w", Placement, "promoted pieces (8 and 1)"),
        ("4r2k/8/8/b7/8/5n2/8/4K3 w", Placement, "White is in check from more than two pieces"),
        ("4k3/8/8/8/8/8/8/4K3", SideToMove, "the field is missing"),
        ("4k3/8/8/8/8/8/8/4K3 z", SideToMove, "expected w or b, found \"z\""),
        ("4k3/8/8/8/8/8/4R3/4K3 w", SideToMove, "Black is in check but is not the side to move"),
        ("8/8/8/8/8/8/4k3/4K3 b", SideToMove, "White is in check but is not the side to move"),
        ("4k3/8/8/8/8/8/8/4K3 w KX", Castling, "found \"KX\""),
        ("4k3/8/8/8/8/8/8/4K3 w - e9", EnPassant, "found \"e9\""),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", HalfmoveClock, "found \"-1\""),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 one", FullmoveNumber, "found \"one\""),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 e2e4", FullmoveNumber, "nothing after it, found \"e2e4\""),
    ] {
        let error = fen.parse::<Position>().unwrap_err();
        let message = error.to_string();
        assert_eq!(error.field(), field, "{message}");
        assert!(
            message.starts_with(&format!("{field}: ")) && message.ends_with(cause),
            "{message}"
        );
    }
}

#[test]
fn a_message_quotes_only_the_start_of_a_long_field() {
    let fen = format!("4k3/8/8/8/8/8/8/4K3 {}", "é".repeat(10_000));
    assert!(fen.parse::<Position>().unwrap_err().to_string().len() < 100);
}

#[test]
fn a_setup_with_impossible_rights_is_refused() {
    let edited = |edit: fn(&mut tabiya_board::Setup)| {
        let mut setup = position("4k3/8/8/8/8/8/R7/4K1RR w").setup();
        edit(&mut setup);
        Position::try_from(setup)
    };
    assert!(edited(|setup| setup.castling_rooks = Square::G1.into()).is_ok());
    assert_eq!(
        edited(|setup| setup.castling_rooks = Square::A2.into()),
        Err(SetupError::Castling(Square::A2))
    );
    assert_eq!(
        edited(|setup| setup.castling_rooks = Bitboard(0xc0)),
        Err(SetupError::Castling(Square::H1))
    );
    assert_eq!(
        edited(|setup| setup.en_passant = Some(Square::E6)),
        Err(SetupError::EnPassant(Square::E6))
    );
}

#[test]
fn chess960_numbers_follow_scharnagl() {
    let back_rank =
        |number| Position::chess960(number).map(|start| start.to_string()[..8].to_owned());
    assert_eq!(back_rank(0).unwrap(), "bbqnnrkr");
    assert_eq!(back_rank(959).unwrap(), "rkrnnqbb");
    assert_eq!(back_rank(960), None);
    assert_eq!(Position::chess960(518), Some(Position::start()));
    assert_eq!(Position::double_chess960(0, 960), None);
}

#[test]
fn the_diagram_shows_white_at_the_bottom() {
    let diagram = Position::start().diagram().to_string();
    assert!(diagram.starts_with("8  r n b q k b n r\n7  p p"));
    assert!(diagram.ends_with("1  R N B Q K B N R\n   a b c d e f g h"));
}
