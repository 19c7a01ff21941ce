use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabiya_board::Position;
use tabiya_eval::Evaluator;
use tabiya_hce::{Hce, Weight, Weights};

pub(crate) fn position(fen: &str) -> Position {
    fen.parse().unwrap_or_else(|error| panic!("{fen}: {error}"))
}

/// The score under the embedded weights.
pub(crate) fn score(fen: &str) -> i32 {
    Hce::default().evaluate(&position(fen)).raw()
}

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0x0c4e),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// The positions of the game that `choices` picks from the legal moves.
pub(crate) fn play(start: Position, choices: impl IntoIterator<Item = usize>) -> Vec<Position> {
    let mut positions = vec![start];
    for choice in choices {
        let current = positions[positions.len() - 1];
        let moves = current.legal_moves();
        if moves.is_empty() {
            break;
        }
        positions.push(current.play_unchecked(moves[choice % moves.len()]));
    }
    positions
}

/// Random Chess960 games, many of them long enough to reach bare endings.
pub(crate) fn games() -> impl Strategy<Value = Vec<Position>> {
    (0..960_u32, prop::collection::vec(any::<usize>(), 0..400))
        .prop_map(|(number, choices)| play(Position::chess960(number).unwrap(), choices))
}

/// Weights with every value within `limit`, so that no term hides behind a zero.
pub(crate) fn weights_within(limit: i16) -> impl Strategy<Value = Weights> {
    prop::collection::vec((-limit..=limit, -limit..=limit), Weights::COUNT).prop_map(|values| {
        let mut weights = Weights::default();
        for (index, (middlegame, endgame)) in values.into_iter().enumerate() {
            weights.set(index, Weight { middlegame, endgame });
        }
        weights
    })
}
