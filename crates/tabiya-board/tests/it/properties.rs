//! Laws that hold in every position of random standard, Chess960 and double Chess960 games.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use tabiya_board::CastlingMode::{Chess960, Standard};
use tabiya_board::{Bitboard, Color, Game, Move, MoveKind, Position, Role, Square, perft};

use crate::KIWIPETE;

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn starts() -> impl Strategy<Value = Position> {
    let arrays =
        prop_oneof![Just((518, 518)), (0..960_u32).prop_map(|n| (n, n)), (0..960_u32, 0..960_u32)];
    // Random play seldom clears a back rank, so half the games start without bishops and knights.
    (arrays, any::<bool>()).prop_map(|((white, black), has_minors)| {
        let mut setup = Position::double_chess960(white, black).unwrap().setup();
        for square in &mut setup.board {
            square.take_if(|piece| {
                !has_minors && matches!(piece.role(), Role::Knight | Role::Bishop)
            });
        }
        Position::try_from(setup).unwrap()
    })
}

fn games() -> impl Strategy<Value = Game> {
    (starts(), prop::collection::vec(any::<Index>(), 0..200)).prop_map(|(start, choices)| {
        let mut game = Game::from(start);
        for choice in choices {
            let moves = game.position().legal_moves();
            if !moves.is_empty() {
                game.play(*choice.get(&moves)).unwrap();
            }
        }
        game
    })
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}

/// What equality leaves out, because it follows from the rest.
fn derived(position: &Position) -> impl PartialEq + std::fmt::Debug + use<> {
    let sets = (
        Role::ALL.map(|role| position.by_role(role)),
        Color::ALL.map(|color| position.by_color(color)),
    );
    (sets, position.key(), position.polyglot_key(), position.checkers(), position.pinned())
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn play_agrees_with_cozy_chess(game in games()) {
        let mut cozy = cozy_chess::Board::from_fen(&game.start().shredder_fen().to_string(), true).unwrap();
        for (position, mv) in game.positions().iter().zip(game.moves()) {
            let mut expected = Vec::new();
            cozy.generate_moves(|moves| {
                expected.extend(moves.into_iter().map(|mv| mv.to_string()));
                false
            });
            prop_assert_eq!(sorted(position.legal_moves().iter().map(Move::to_string)), sorted(expected));
            // cozy-chess stops its halfmove clock at 100.
            let theirs: Position = format!("{cozy:#}").parse().unwrap();
            prop_assert!(theirs == *position || position.halfmove_clock() > 100 && theirs.repeats(position));
            cozy.play(mv.to_string().parse().unwrap());
        }
    }

    #[test]
    fn perft_counts_what_playing_every_move_gives(game in games()) {
        for position in game.positions() {
            let replies = position.legal_moves().into_iter().map(|mv| position.play_unchecked(mv).count_moves());
            prop_assert_eq!(perft(position, 2), replies.sum::<usize>() as u64, "{}", position);
        }
    }

    #[test]
    fn incremental_state_equals_fresh(game in games()) {
        for position in game.positions().iter().flat_map(|position| [Some(*position), position.play_null()]).flatten() {
            let fresh = Position::try_from(position.setup()).unwrap();
            prop_assert_eq!((fresh, derived(&fresh)), (position, derived(&position)));
        }
    }

    #[test]
    fn the_key_hint_is_exact_for_ordinary_moves(game in games()) {
        for (pair, &mv) in game.positions().windows(2).zip(game.moves()) {
            let keeps_rights = pair[0].castling_mask() == pair[1].castling_mask() && pair[1].en_passant().is_none();
            if mv.kind() == MoveKind::Normal && keeps_rights {
                prop_assert_eq!(pair[0].key_hint_after(mv), pair[1].key());
            }
        }
    }

    #[test]
    fn fen_round_trips(game in games()) {
        for position in game.positions() {
            let mode = position.castling_mode();
            prop_assert_eq!(Position::from_fen_strict(&position.to_string(), mode), Ok(*position));
            prop_assert_eq!(position.shredder_fen().to_string().parse(), Ok(*position));
        }
    }

    #[test]
    fn san_and_uci_round_trip(game in games()) {
        for position in game.positions() {
            for mv in position.legal_moves() {
                prop_assert_eq!(position.parse_san(&position.san(mv).to_string()), Ok(mv));
                for uci in [Standard, Chess960].map(|mode| position.uci(mv, mode).to_string()) {
                    prop_assert_eq!(position.parse_uci(&uci), Ok(mv));
                    prop_assert_eq!(position.parse_san(&uci), Ok(mv));
                }
            }
        }
    }

    #[test]
    fn advancing_in_place_equals_playing(game in games()) {
        let mut position = *game.start();
        for (&mv, next) in game.moves().iter().zip(&game.positions()[1..]) {
            position.advance_unchecked(mv);
            prop_assert_eq!(position, *next);
            prop_assert_eq!(position.legal_moves(), next.legal_moves());
        }
    }

    #[test]
    fn san_yields_only_legal_moves(game in games()) {
        let position = game.position();
        for prefix in ["", "x", "e", "dx", "N", "B", "R", "Q", "K", "a7"] {
            for (to, suffix) in Square::ALL.into_iter().flat_map(|to| [(to, ""), (to, "=N")]) {
                let parsed = position.parse_san(&format!("{prefix}{to}{suffix}"));
                prop_assert!(parsed.iter().all(|&mv| position.is_legal(mv)), "{:?}", parsed);
            }
        }
    }

    #[test]
    fn noisy_and_quiet_moves_partition_the_legal_ones(game in games()) {
        for position in game.positions() {
            let (mut noisy, mut quiet) = (Vec::new(), Vec::new());
            position.for_each_noisy_move(|mv| noisy.push(mv));
            position.for_each_quiet_move(|mv| quiet.push(mv));
            let legal = position.legal_moves();
            prop_assert_eq!((position.count_moves(), position.has_legal_move()), (legal.len(), !legal.is_empty()));
            let expected: (Vec<_>, Vec<_>) = sorted(legal).into_iter().partition(|&mv| position.is_noisy(mv));
            prop_assert_eq!((sorted(noisy), sorted(quiet)), expected);
        }
    }

    #[test]
    fn is_legal_accepts_exactly_the_generated_bits(game in games()) {
        // Every position that offers a special move would be too many; take the last of each kind.
        for kind in MoveKind::ALL {
            let offers = |position: &&Position| position.legal_moves().iter().any(|mv| mv.kind() == kind);
            let position = game.positions().iter().rfind(offers).unwrap_or(&game.positions()[game.moves().len() / 2]);
            let accepted = (0..=u16::MAX).filter_map(Move::from_bits).filter(|&mv| position.is_legal(mv));
            prop_assert_eq!(sorted(accepted), sorted(position.legal_moves()));
        }
    }

    #[test]
    fn the_exchange_threshold_agrees_with_the_value(game in games()) {
        for position in game.positions() {
            for mv in position.legal_moves() {
                let value = position.exchange_value(mv);
                prop_assert!(position.exchange_at_least(mv, value) && !position.exchange_at_least(mv, value + 1));
            }
        }
    }

    #[test]
    fn attack_maps_agree_with_attackers(game in games()) {
        let position = game.position();
        for color in Color::ALL {
            let is_attacked = |&square: &Square| (position.attackers(square, position.occupied()) & position.by_color(color)).any();
            prop_assert_eq!(position.attacked_by(color), Square::ALL.into_iter().filter(is_attacked).collect::<Bitboard>());
        }
    }

    #[test]
    fn flipping_swaps_the_colours_and_keeps_the_moves(game in games()) {
        for position in game.positions() {
            let flipped = position.flipped();
            prop_assert_eq!(flipped.by_color(Color::White), position.by_color(Color::Black).flip_ranks());
            prop_assert_eq!((flipped.count_moves(), flipped.flipped()), (position.count_moves(), *position));
        }
    }
}

proptest! {
    #![proptest_config(config(5000))]

    #[test]
    fn a_damaged_fen_is_refused_or_gives_a_valid_position(
        start in 0..KIWIPETE.len(),
        length in 0..3_usize,
        patch in "[kKqQrRpPaAhH0-9/ é-]{0,3}",
    ) {
        let mut fen = KIWIPETE.to_owned();
        fen.replace_range(start..fen.len().min(start + length), &patch);
        if let Ok(position) = Position::from_fen(&fen, Chess960) {
            for mv in position.legal_moves() {
                let next = position.play_unchecked(mv);
                prop_assert_eq!(Position::from_fen_strict(&next.to_string(), Chess960), Ok(next));
            }
        }
    }
}
