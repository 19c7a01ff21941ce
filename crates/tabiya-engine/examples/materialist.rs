//! A whole engine with an evaluator of its own.

use std::process::ExitCode;
use std::{env, io};

use tabiya_board::{Position, Role};
use tabiya_engine::{Engine, Extension, Rig};
use tabiya_eval::{Evaluator, Score, Unguided};

/// Counts wood.
#[derive(Clone)]
struct Materialist;

impl Evaluator for Materialist {
    fn evaluate(&mut self, position: &Position) -> Score {
        let material = |color| -> i32 {
            let count = |role| position.pieces(color, role).count() as i32;
            Role::ALL
                .into_iter()
                .zip([100, 300, 300, 500, 900])
                .map(|(role, worth)| worth * count(role))
                .sum()
        };
        let us = position.side_to_move();
        Score::cp(material(us) - material(!us))
    }
}

impl Extension for Materialist {
    fn equip(&mut self, rig: &mut Rig<'_>) {
        rig.alpha_beta(Materialist, Unguided);
    }
}

fn main() -> ExitCode {
    let engine = Engine::new("Materialist 1.0", "You", Materialist);
    engine.launch(env::args_os().skip(1), io::stdin(), io::stdout(), io::stderr())
}
