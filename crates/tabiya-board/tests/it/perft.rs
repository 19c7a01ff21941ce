use tabiya_board::cpu::{Cpu, Isa, Task};
use tabiya_board::{PerftCase, Position, divide, perft};

use crate::{KIWIPETE, position};

#[test]
fn the_customary_positions_give_their_known_counts() {
    assert_eq!(perft(&Position::start(), 5), 4_865_609);
    for (fen, depth, leaves) in [
        (KIWIPETE, 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w", 5, 674_624),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq", 4, 422_333),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ", 4, 2_103_487),
        ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w", 4, 3_894_594),
    ] {
        assert_eq!(perft(&position(fen), depth), leaves, "{fen}");
    }
}

#[test]
fn the_position_with_the_most_moves_fits_a_list() {
    let position = position("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w");
    assert_eq!(position.legal_moves().len(), 218);
}

#[test]
fn divide_shares_out_the_total() {
    let position = position(KIWIPETE);
    for depth in 1..=3 {
        assert_eq!(
            divide(&position, depth).map(|(_, leaves)| leaves).sum::<u64>(),
            perft(&position, depth)
        );
    }
    assert_eq!((perft(&position, 0), divide(&position, 0).count()), (1, 0));
}

#[test]
fn a_huge_depth_needs_no_stack() {
    // Each side can only ever move its king to and fro.
    let forced = position("5b1k/4p1p1/4P1P1/8/8/1p1p4/1P1P4/K1B5 w");
    assert_eq!(perft(&forced, 200_000), 1);
}

#[test]
fn every_instruction_set_counts_alike() {
    struct Replies(Position);
    impl Task for Replies {
        type Output = (Isa, usize);

        fn run<C: Cpu>(self, cpu: C) -> Self::Output {
            let replies = |mv| self.0.play_unchecked(mv).count_moves();
            (cpu.isa(), cpu.run(|| self.0.legal_moves().into_iter().map(replies).sum()))
        }
    }
    assert_eq!(Isa::available().next().map(Isa::name), Some("baseline"));
    for isa in Isa::available() {
        assert_eq!(isa.dispatch(Replies(position(KIWIPETE))), (isa, 2039));
    }
}

#[test]
fn both_suite_formats_read_alike_with_any_line_ending() {
    for suite in [
        format!("# Kiwipete\n\n{KIWIPETE} ;D1 48; D2\t2039; \n"),
        format!("# Kiwipete\nid one\nepd {KIWIPETE}\nperft 1 48 # easy\n  perft  2  2039"),
    ] {
        for ending in ["\n", "\r\n", "\r"] {
            let [case] = &PerftCase::read_all(&suite.replace('\n', ending)).unwrap()[..] else {
                panic!("{suite}")
            };
            assert_eq!((case.line, case.position), (3, Some(position(KIWIPETE))));
            assert_eq!(case.counts, [(1, 48), (2, 2039)]);
        }
    }
}

#[test]
fn only_unreachable_material_is_skipped_in_a_suite() {
    let cases = PerftCase::read_all("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w ;D1 18").unwrap();
    assert_eq!(cases[0].position, None);
    for (suite, message) in [
        ("\n8/8/8/8/8/8/8/4K3 w ;D1 5", "line 2: piece placement: Black has no king"),
        ("perft 1 20", "line 1: the count has no position before it"),
        ("epd 4k3/8/8/8/8/8/8/4K3 w", "line 1: the position has no count"),
        ("4k3/8/8/8/8/8/8/4K3 w ;D1 five", "line 1: expected a depth up to 64 and a count"),
        ("4k3/8/8/8/8/8/8/4K3 w ;D65 1", "line 1: expected a depth up to 64 and a count"),
    ] {
        let error = PerftCase::read_all(suite).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
