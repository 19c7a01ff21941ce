//! Attacks, pins, lines of moves and pictures.

use tabiya_board::{Arrow, Color, Ending, Game, Position, Square};

use crate::{KIWIPETE, position};

#[test]
fn questions_about_one_square_agree_with_the_whole_board() {
    let root = position(KIWIPETE);
    let children = root.legal_moves().into_iter().map(|mv| root.play_unchecked(mv));
    let mut pins = 0;
    for position in children
        .flat_map(|at| at.legal_moves().into_iter().map(move |mv| at.play_unchecked(mv)))
        .step_by(7)
    {
        let us = position.side_to_move();
        for square in Square::ALL {
            let is_pinned =
                position.by_color(us).contains(square) && position.pinner(square).is_some();
            assert_eq!(is_pinned, position.pinned().contains(square), "{position}");
            pins += usize::from(is_pinned);
            let attackers = position.attackers_of(us, square);
            assert_eq!(attackers.any(), position.attacked_by(us).contains(square));
            assert_eq!(attackers.any(), position.is_attacked_by(us, square));
            assert!(attackers.into_iter().all(|from| position.attacks(from).contains(square)));
        }
    }
    assert!(pins > 0);
}

#[test]
fn a_side_can_lack_the_material_to_win_alone() {
    for (pieces, lacks) in [
        ("7r/8/8", true),
        ("7q/8/7N", true),
        ("7r/8/7N", false),
        ("8/8/6NN", false),
        ("7r/8/7B", true),
        ("7p/8/7B", false),
        ("7b/8/7B", true),
        ("6b1/8/7B", false),
        ("8/8/7P", false),
    ] {
        let position = position(&format!("k7/8/{pieces}/8/8/K7 w"));
        assert_eq!(position.has_insufficient_material(Color::White), lacks, "{pieces}");
    }
}

#[test]
fn every_chess960_start_knows_its_number() {
    for number in (0..960).step_by(7) {
        assert_eq!(Position::chess960(number).unwrap().chess960_number(), Some(number));
    }
    assert_eq!(Position::double_chess960(1, 2).unwrap().chess960_number(), None);
    assert_eq!(position(KIWIPETE).chess960_number(), None);
}

#[test]
fn a_line_of_moves_reads_back() {
    let position = position(KIWIPETE);
    let moves = position.parse_san_line("1.0-0 1. ... O-O-O 2.a4 bxa3 e.p.").unwrap();
    assert_eq!(position.san_line(&moves).unwrap(), "1. O-O O-O-O 2. a4 bxa3");
    assert!(position.san_line(&moves[1..]).is_err());
    assert!(position.parse_san_line("O-O 1-0").is_err());
}

#[test]
fn some_draws_need_a_claim_and_some_do_not() {
    let mut game = Game::default();
    for (ply, san) in (1..).zip(["Nf3", "Nf6", "Ng1", "Ng8"].repeat(4)) {
        game.play_san(san).unwrap();
        assert_eq!(game.can_claim_draw(), ply >= 7, "{ply}");
        assert_eq!(game.automatic_ending(), (ply == 16).then_some(Ending::Repetition), "{ply}");
    }
    for (clock, claim, ending) in
        [(98, false, None), (99, true, None), (150, true, Some(Ending::FiftyMoves))]
    {
        let game = Game::from(position(&format!("k7/8/8/8/8/8/8/K6R w - - {clock} 99")));
        assert_eq!((game.can_claim_draw(), game.automatic_ending()), (claim, ending));
    }
}

#[test]
fn a_picture_shows_each_piece_from_the_viewers_side() {
    let picture = position("4k3/8/8/8/8/8/8/R3K3 w").svg().with_arrows(["Ra1a8".parse().unwrap()]);
    let [white, black] = Color::ALL.map(|side| picture.clone().viewed_by(side).to_string());
    assert!(white.contains(r#"#tabiya-rook" x="40" y="740""#), "{white}");
    assert!(black.contains(r#"#tabiya-rook" x="740" y="40""#), "{black}");
    assert!(white.contains("matrix(0.0000 -1.0000 1.0000 0.0000 90 790)"), "{white}");
    assert_eq!(white.matches("#tabiya-king").count(), 2);
}

#[test]
fn only_whole_arrows_are_read() {
    for text in ["", "G", "Ge", "Xe2e4", "Ge2e", "Ge2e4e5", "Gé2", "e2e4"] {
        assert!(text.parse::<Arrow>().is_err(), "{text}");
    }
}
