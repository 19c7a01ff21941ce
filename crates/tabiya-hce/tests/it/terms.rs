//! Each term counts what its name says, and the embedded weights point the right way.

use tabiya_hce::{Coefficients, Weights};

use crate::support::{position, score};

/// A term, a board with White to move, and the term's entries with White's count less Black's.
type Case = (&'static str, &'static str, &'static [(usize, i32)]);

const CASES: &[Case] = &[
    ("material", "4k3/pp6/2n5/8/8/8/P7/R3K3", &[(0, -1), (1, -1), (3, 1)]),
    ("bishop_pair", "2b1k3/1b6/8/8/8/8/8/2B1KB2", &[(0, 1)]),
    ("knight_per_pawn", "4k3/p7/8/8/8/8/PPPPPPP1/1N2K1N1", &[(0, 4)]),
    ("rook_per_pawn", "4k3/p7/8/8/8/8/P7/R3K3", &[(0, -4)]),
    ("pawn_square", "4k3/7p/8/8/4P3/8/8/4K3", &[(0, -1), (11, 1)]),
    ("knight_square", "1n2k3/8/8/8/8/5N2/8/4K3", &[(1, -1), (10, 1)]),
    ("bishop_square", "4k3/p7/8/8/8/8/6B1/4K3", &[(5, 1)]),
    ("rook_square", "4k3/p6R/8/8/8/8/8/4K3", &[(24, 1)]),
    ("queen_square", "3qk3/8/8/8/8/8/P7/4K3", &[(3, -1)]),
    ("king_square", "4k3/8/8/8/8/8/P7/6K1", &[(1, 1), (3, -1)]),
    ("knight_mobility", "4k3/3p4/8/8/3N4/8/8/4K3", &[(6, 1)]),
    ("bishop_mobility", "4k3/p7/8/8/8/8/1P6/2B1K3", &[(5, 1)]),
    ("rook_mobility", "4k3/p7/8/8/8/8/7P/4K2R", &[(2, 1)]),
    ("queen_mobility", "4k3/p7/8/8/8/8/6PP/4K2Q", &[(2, 1)]),
    ("space", "4k3/8/8/8/3PP3/8/8/4K3", &[(0, 4)]),
    ("knight_tropism", "4k3/p7/8/8/3N4/8/8/4K3", &[(0, 4)]),
    ("minor_from_king", "b3k3/8/8/8/3N4/8/8/4K3", &[(0, 3), (1, -4)]),
    ("outpost", "4k3/pp3p2/3p4/3N2B1/4P3/8/8/4K3", &[(1, 1)]),
    ("minor_behind_pawn", "4k3/p7/8/8/2P5/2N5/8/4K3", &[(0, 1)]),
    ("bishop_pawns", "4k3/8/8/3p4/3P4/8/PP3P2/2B1K3", &[(0, 2), (1, 1)]),
    ("bishop_long_diagonal", "4k3/p7/8/8/8/5N2/6B1/4K3", &[(0, 1)]),
    ("trapped_bishop", "4k3/B1p5/1p6/8/8/8/8/4K3", &[(0, 1)]),
    ("rook_file", "r3k3/p2p4/8/8/8/8/8/2RRK3", &[(0, 1), (1, 1)]),
    ("trapped_rook", "5rk1/5ppp/8/8/8/8/5PPP/5K1R", &[(0, 1)]),
    ("major_on_seventh", "6k1/R4p2/8/8/8/6K1/r7/8", &[(0, 1)]),
    ("isolated", "4k3/pp6/8/8/3P4/8/P7/4K3", &[(0, 1), (1, 1)]),
    ("backward", "4k3/8/3p4/2p5/2P1P3/8/8/4K3", &[(1, -1)]),
    ("doubled", "4k3/8/8/2P5/8/2P5/2P5/4K3", &[(0, 2)]),
    ("supported", "4k3/8/8/4P3/3P4/2P5/8/4K3", &[(2, 1), (3, 1)]),
    ("phalanx", "4k3/8/8/8/3PP3/8/8/4K3", &[(2, 2)]),
    ("passed", "4k3/7p/1P6/1P6/6P1/8/8/4K3", &[(4, 1)]),
    ("passed_file", "4k3/3p4/8/7P/8/8/8/4K3", &[(0, 1), (3, -1)]),
    ("candidate", "4k3/8/p7/8/PP6/8/8/4K3", &[(2, 1)]),
    ("passed_own_king", "7k/8/8/2P5/2K5/8/8/8", &[(3, 2)]),
    ("passed_enemy_king", "5k2/8/8/2P5/2K5/8/8/8", &[(3, 3)]),
    ("passed_blocked", "7k/8/2n5/2P5/8/8/8/4K3", &[(3, 1)]),
    ("passed_safe_step", "3k4/8/8/2P5/8/8/8/4K3", &[(3, 1)]),
    ("passed_safe_step", "3k4/8/8/2P5/8/8/2r5/4K3", &[]),
    ("passed_free_path", "3k4/8/8/2P5/7P/8/8/4K3", &[(2, 1)]),
    ("passed_rook_behind", "4k3/7r/8/P7/8/8/8/R3K3", &[(0, 1)]),
    ("unstoppable", "4k3/8/8/P7/8/8/8/4K3", &[(0, 1)]),
    ("unstoppable", "3k4/8/8/P7/8/8/8/4K3", &[]),
    ("unstoppable", "4k3/8/8/8/p7/8/8/4K3", &[]),
    ("shelter", "6k1/5ppp/8/8/8/6P1/5P1P/6K1", &[(8, -1), (9, 1)]),
    ("storm", "6k1/8/8/7P/8/8/8/6K1", &[(0, 1), (3, -1)]),
    ("blocked_storm", "6k1/8/8/8/8/7p/7P/6K1", &[(2, 1), (6, -1)]),
    ("king_file", "1k6/6p1/8/8/8/8/8/6K1", &[(0, 1), (1, -1)]),
    ("castling_right", "r3k3/8/8/8/8/8/8/R3K3 w Q", &[(0, 1)]),
    ("king_attacker", "6k1/5ppp/8/6NQ/8/8/8/6K1", &[(3, 1), (21, 1)]),
    ("king_zone_attack", "6k1/5ppp/8/6N1/8/8/8/6K1", &[(0, 2)]),
    ("king_weak_square", "6k1/5ppp/8/6NQ/8/8/8/6K1", &[(3, 2)]),
    ("safe_check", "6k1/5ppp/8/3N4/8/8/8/R5K1", &[(0, 1), (12, 1)]),
    ("unsafe_check", "6k1/5ppp/8/3N4/8/8/8/6K1", &[(0, 1)]),
    ("threat_by_pawn", "4k3/8/8/2n1r3/3P4/8/8/6K1", &[(0, 1), (2, 1)]),
    ("threat_by_minor", "7k/1p6/2p1r3/8/3N4/8/8/6K1", &[(0, 1), (8, 1)]),
    ("threat_by_rook", "7k/8/3n4/8/8/8/8/3R2K1", &[(6, 1)]),
    ("threat_by_king", "7k/8/8/3p4/3K4/8/8/8", &[(0, 1)]),
    ("hanging", "7k/8/3n4/8/8/8/p2R4/6K1", &[(0, 1), (1, 1)]),
    ("pawn_push_threat", "7k/8/8/2n1n3/8/8/3P4/6K1", &[(0, 2)]),
    ("queen_harassment", "7k/8/8/3q4/8/8/8/1N4K1", &[(0, 1)]),
    ("pin", "4k3/8/2n5/1B6/8/8/8/4K3", &[(0, 1)]),
    ("pin", "4k3/3p4/2n5/1B6/8/8/8/4K3", &[]),
    ("tempo", "4k3/p7/8/8/8/8/P7/4K3", &[(0, 1)]),
    ("mating_force", "4k3/8/8/8/8/8/8/R3K3", &[(0, 1)]),
    ("mating_force", "4k3/8/8/8/8/8/8/NN2K3", &[]),
    ("mating_edge", "7k/8/8/8/8/8/8/R3K3", &[(0, 6)]),
    ("mating_corner", "7k/8/8/8/8/8/8/1NB1K3", &[(0, 7)]),
    ("mating_corner", "k7/8/8/8/8/8/8/1NB1K3", &[]),
    ("mating_king_distance", "7k/8/8/8/8/8/8/R3K3", &[(0, 10)]),
    ("mating_knight_distance", "7k/8/8/8/3N4/8/8/2B1K3", &[(0, 4)]),
    ("mating_room", "7k/8/4R3/8/8/8/8/4K3", &[(0, 6)]),
    ("mating_pawn_rank", "7k/8/8/3P4/8/8/8/R3K3", &[(0, 3)]),
];

#[test]
fn each_term_counts_what_it_should() {
    let mut faults = Vec::new();
    for &(name, fen, expected) in CASES {
        let fen =
            if fen.contains(' ') { format!("{fen} - 0 1") } else { format!("{fen} w - - 0 1") };
        let indices = Weights::indices(name).unwrap();
        let counts = Coefficients::of(&position(&fen)).counts.into_iter();
        let found: Vec<_> = counts
            .filter(|(index, _)| indices.contains(index))
            .map(|(index, count)| (index - indices.start, count))
            .collect();
        if found != expected {
            faults.push(format!("{name} in {fen}: {found:?}, not {expected:?}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_term_has_a_case() {
    for name in Weights::names() {
        assert!(CASES.iter().any(|case| case.0 == name && !case.2.is_empty()), "{name}");
    }
}

/// What White has in the first board and lacks in the second.
const PREFERENCES: &[(&str, &str, &str)] = &[
    (
        "the bishop pair",
        "2b1k1n1/pppppppp/8/8/8/8/PPP2PPP/2B1KB2",
        "2b1k1n1/pppppppp/8/8/8/8/PPP2PPP/2B1KN2",
    ),
    (
        "a central knight",
        "1n2k3/pppppppp/8/8/3N4/8/PPPPPPPP/4K3",
        "1n2k3/pppppppp/8/8/N7/8/PPPPPPPP/4K3",
    ),
    (
        "an open file",
        "r5k1/ppp1pppp/8/8/8/8/PPP1PPPP/3R2K1",
        "r5k1/ppp1pppp/8/8/8/8/PPP1PPPP/4R1K1",
    ),
    ("a free bishop", "2k4r/2p2ppp/1p6/8/8/4B3/5PPP/6K1", "2k4r/B1p2ppp/1p6/8/8/8/5PPP/6K1"),
    ("healthy pawns", "6k1/5ppp/8/8/8/8/5PPP/6K1", "6k1/5ppp/8/8/8/5P2/5P1P/6K1"),
    ("an advanced passer", "r5k1/5ppp/3P4/8/8/8/5PPP/3R2K1", "r5k1/5ppp/8/8/8/3P4/5PPP/3R2K1"),
    ("an active king", "6k1/pp3ppp/8/8/4K3/8/PP3PPP/8", "6k1/pp3ppp/8/8/8/8/PP3PPP/7K"),
    (
        "a sheltered king",
        "r1bq1rk1/ppp2ppp/2n5/8/8/2N5/PPP2PPP/R1BQ1RK1",
        "r1bq1rk1/ppp2ppp/2n5/8/8/2N1K3/PPP2PPP/R1BQ1R2",
    ),
    (
        "an attack",
        "r1bq1rk1/ppp2ppp/2n5/6NQ/8/3B4/PPP2PPP/R4RK1",
        "r1bq1rk1/ppp2ppp/2n5/8/Q7/2N5/PPP1BPPP/R4RK1",
    ),
    ("a fork", "6k1/5ppp/8/2n1r3/3P4/2P5/5PPP/1N1R2K1", "6k1/5ppp/1n2r3/8/3P4/2P5/5PPP/1N1R2K1"),
];

#[test]
fn the_embedded_weights_prefer_what_players_prefer() {
    for (asset, with, without) in PREFERENCES {
        let [with, without] = [with, without].map(|board| score(&format!("{board} w - - 0 1")));
        assert!(with > without, "{asset}: {with} with it, {without} without");
    }
}

#[test]
fn the_first_move_is_a_small_advantage() {
    assert!((1..60).contains(&score("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1")));
}
