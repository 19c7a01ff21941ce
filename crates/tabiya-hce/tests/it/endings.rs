//! Drawish endings are scaled down, and basic mates are found.

use tabiya_board::{Color, Ending, Game};
use tabiya_hce::{Coefficients, Hce};
use tabiya_search::{Limits, Searcher};

use crate::support::{position, score};

#[test]
fn dead_draws_score_zero() {
    for fen in [
        "4k3/8/8/8/8/8/8/4K3 w - - 0 1",
        "4k3/8/8/8/3N4/8/8/4K3 w - - 0 1",
        "4k3/8/8/8/3B4/4B3/8/4K3 b - - 0 1",
        "4k3/7p/8/8/3B4/8/8/4K3 w - - 0 1",
        // Stalemate.
        "7k/5Q2/8/8/8/8/8/4K3 b - - 0 1",
    ] {
        assert_eq!(score(fen), 0, "{fen}");
    }
}

#[test]
fn only_drawish_endings_are_scaled_down() {
    for (ending, board, is_drawish) in [
        ("two knights", "4k3/8/8/8/8/8/8/NN2K3", true),
        ("rook against bishop", "2b1k3/8/8/8/8/8/8/R3K3", true),
        ("rook and knight against rook", "r3k3/8/8/8/8/8/8/1RN1K3", true),
        ("queen against rook", "r3k3/8/8/8/8/8/8/3QK3", false),
        ("the wrong bishop", "7k/8/8/7P/8/8/8/4KB2", true),
        ("the right bishop", "7k/8/8/7P/8/8/8/2B1K3", false),
        ("a king ahead of its pawn", "4k3/8/4K3/4P3/8/8/8/8", false),
        ("a king behind its pawn", "8/8/4k3/8/4P3/4K3/8/8", true),
        ("opposite bishops", "2b1k3/5pp1/8/8/8/8/5PPP/2B1K3", true),
        ("like bishops", "4kb2/5pp1/8/8/8/8/5PPP/2B1K3", false),
        ("opposite bishops in a middlegame", "r1bqk2r/5pp1/8/8/8/8/5PPP/R1BQK2R", false),
    ] {
        let scale = Coefficients::of(&position(&format!("{board} w - - 0 1"))).scale_ahead;
        assert!(if is_drawish { scale < 0.5 } else { scale > 0.8 }, "{ending}: {scale}");
    }
}

/// Plays `board` out against itself, with each colour as the attacker.
fn assert_mates(board: &str, nodes: u64) {
    let start = position(&format!("{board} w - - 0 1"));
    for (start, winner) in [(start, Color::White), (start.flipped(), Color::Black)] {
        let mut game = Game::from(start);
        let mut searcher = Searcher::new(Hce::default());
        while game.ending().is_none() {
            let outcome = searcher.search(&game, &Limits::nodes(nodes));
            game.play(outcome.best_move().unwrap()).unwrap();
        }
        assert_eq!(game.ending(), Some(Ending::Checkmate { winner }), "{}", game.position());
    }
}

#[test]
fn a_queen_mates() {
    assert_mates("8/8/8/4k3/8/8/8/KQ6", 1000);
}

#[test]
fn a_rook_mates() {
    assert_mates("8/8/8/4k3/8/8/8/KR6", 1000);
}

#[test]
fn two_bishops_mate() {
    assert_mates("8/8/8/4k3/8/8/8/KBB5", 5000);
}

#[test]
fn bishop_and_knight_mate_from_the_centre_and_from_the_wrong_corner() {
    assert_mates("8/8/8/4k3/8/8/8/KBN5", 20_000);
    assert_mates("7k/8/5K2/4N3/8/3B4/8/8", 20_000);
}
