use tabiya_board::{Bitboard, Color, Piece, Square, attacks};

fn cozy(square: Square) -> cozy_chess::Square {
    cozy_chess::Square::index(square.index())
}

#[test]
fn sliders_match_cozy_chess_for_every_set_of_blockers() {
    for square in Square::ALL {
        for blockers in cozy_chess::get_bishop_rays(cozy(square)).iter_subsets() {
            let expected = cozy_chess::get_bishop_moves(cozy(square), blockers);
            assert_eq!(attacks::bishop(square, Bitboard(blockers.0)).0, expected.0);
        }
        for blockers in cozy_chess::get_rook_rays(cozy(square)).iter_subsets() {
            let expected = cozy_chess::get_rook_moves(cozy(square), blockers);
            assert_eq!(attacks::rook(square, Bitboard(blockers.0)).0, expected.0);
        }
    }
}

#[test]
fn lines_match_cozy_chess() {
    for a in Square::ALL {
        for b in Square::ALL {
            assert_eq!(attacks::between(a, b).0, cozy_chess::get_between_rays(cozy(a), cozy(b)).0);
            assert_eq!(attacks::line(a, b).0, cozy_chess::get_line_rays(cozy(a), cozy(b)).0);
        }
    }
}

#[test]
fn attacks_of_sets_do_not_wrap_round_the_edge() {
    for square in Square::ALL {
        assert_eq!(attacks::knights(square.into()), attacks::knight(square));
        for color in Color::ALL {
            assert_eq!(attacks::pawns(color, square.into()), attacks::pawn(color, square));
        }
    }
}

#[test]
fn squares_know_their_place() {
    assert_eq!(Square::B2.offset(-1, 6), Some(Square::A8));
    assert_eq!(Square::H2.offset(1, 0), None);
    assert_eq!(Square::H2.offset(i32::MAX, i32::MIN), None);
    assert_eq!((Square::B2.flip_rank(), Square::B2.flip_file()), (Square::B7, Square::G2));
    assert_eq!(Square::B2.distance(Square::E8), 6);
    assert!(Square::H1.is_light() && !Square::A1.is_light());
    assert_eq!(Square::from_index(64), None);
    for square in Square::ALL {
        assert_eq!(square.to_string().parse(), Ok(square));
    }
}

#[test]
fn pieces_split_into_colour_and_role() {
    for piece in Piece::ALL {
        assert_eq!(Piece::new(piece.color(), piece.role()), piece);
        assert_eq!(Piece::from_letter(piece.letter()), Some(piece));
    }
}
