//! The networks and the random games that the tests share.

use std::sync::{Arc, LazyLock};

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::cpu::Isa;
use tabiya_board::{MoveKind, Position};
use tabiya_eval::Evaluator;
use tabiya_sfnet::{Family, Network, Sfnet};

use crate::model::Model;

pub(crate) struct Sample {
    pub(crate) model: Model,
    pub(crate) file: Vec<u8>,
    pub(crate) network: Arc<Network>,
}

/// A narrow network of each family, and an uncompressed one that fills tiles of both sizes.
pub(crate) static SAMPLES: LazyLock<[Sample; 4]> = LazyLock::new(|| {
    [
        (Family::Pieces, 128, true),
        (Family::Threats, 128, true),
        (Family::PawnPairs, 128, true),
        (Family::Pieces, 640, false),
    ]
    .map(|(family, width, is_compressed)| {
        let model = Model::new(family, width);
        let file = model.file(is_compressed);
        let network = Arc::new(Network::from_bytes(&file).unwrap());
        assert_eq!((network.family(), network.width()), (family, width));
        Sample { model, file, network }
    })
});

pub(crate) fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

pub(crate) fn on_every_kernel(network: &Arc<Network>) -> Vec<Sfnet> {
    Isa::available().map(|isa| Sfnet::new(network.clone()).with_isa(isa)).collect()
}

pub(crate) fn outputs(evaluator: &mut Sfnet, position: &Position) -> (i32, i32) {
    let outputs = evaluator.outputs(position);
    (outputs.psqt, outputs.positional)
}

/// Plays, passes and takes back at random as a search does, in standard and Chess960 games that
/// grow longer than any search's line. Calls `check` in some of the positions.
pub(crate) fn wander(evaluators: &mut [Sfnet], mut check: impl FnMut(&mut [Sfnet], &Position)) {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut kinds_played, mut passes, mut longest) = ([0; 4], 0, 0);
    for game in 0..8 {
        let mut current = match game {
            0 => Position::start(),
            1 => position("r3k2r/pP3ppp/8/2PP4/4pp2/8/PpP3PP/R3K2R w KQkq - 0 1"),
            // Castling leaves the king or the rook where it is, or swaps them.
            2 => position("1rk4r/pppppppp/8/8/8/8/PPPPPPPP/3RK1R1 w DGbh - 0 1"),
            3 => position("r4kr1/pppppppp/8/8/8/8/PPPPPPPP/R5KR w AHag - 0 1"),
            _ => Position::double_chess960(rng.random_range(0..960), 100 * game).unwrap(),
        };
        for evaluator in &mut *evaluators {
            evaluator.reset(&current);
        }
        let mut line = Vec::new();
        for _ in 0..400 {
            let mut moves = current.legal_moves();
            if moves.iter().any(|mv| mv.kind() != MoveKind::Normal) && rng.random_bool(0.6) {
                moves.retain(|mv| mv.kind() != MoveKind::Normal);
            }
            let action = rng.random_range(0..100);
            if let (0..8, Some(passed)) = (action, current.play_null()) {
                current = passed;
                passes += 1;
            } else if let (..75, Some(&mv)) = (action, moves.choose(rng)) {
                for evaluator in &mut *evaluators {
                    evaluator.push(&current, mv);
                }
                line.push(current);
                current = current.play(mv).unwrap();
                kinds_played[mv.kind().index()] += 1;
                longest = longest.max(line.len());
            } else if let Some(before) = line.pop() {
                evaluators.iter_mut().for_each(Sfnet::pop);
                current = before;
            }
            if rng.random_bool(0.5) {
                check(evaluators, &current);
            }
        }
    }
    assert!(kinds_played.iter().all(|&count| count > 2), "{kinds_played:?}");
    assert!(passes > 50 && longest > tabiya_eval::MAX_PLY, "{passes} {longest}");
}
