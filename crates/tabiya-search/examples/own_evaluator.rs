//! An evaluator of one's own: it counts material as the search makes and unmakes moves.
//!
//! ```sh
//! cargo run --release -p tabiya-search --example own_evaluator -- "FEN"
//! ```
#![expect(clippy::print_stdout, reason = "this is a program")]

use std::env;
use std::error::Error;

use tabiya_board::{Color, Game, Move, Position, Role};
use tabiya_eval::{Evaluator, Score};
use tabiya_search::{Control, Limits, Search, Searcher, Signals, Stopwatch};

/// White wins the queen by a fork.
const FORK: &str = "q3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K2R w - - 0 1";

/// White's lead in material at each ply from the root. Each search thread gets a clone.
#[derive(Clone, Default)]
struct Material(Vec<i32>);

impl Material {
    fn lead(&self) -> i32 {
        *self.0.last().expect("a search calls `reset` first")
    }
}

// Only `evaluate` is required. The other three spare it from counting the whole board each time.
impl Evaluator for Material {
    fn evaluate(&mut self, position: &Position) -> Score {
        Score::cp(self.lead() * sign(position.side_to_move()))
    }

    fn reset(&mut self, root: &Position) {
        let count = |color, role| root.pieces(color, role).count() as i32;
        let lead = |role| value(role) * (count(Color::White, role) - count(Color::Black, role));
        self.0 = vec![Role::ALL.into_iter().map(lead).sum()];
    }

    fn push(&mut self, before: &Position, mv: Move) {
        let captured = before.captured(mv).map_or(0, value);
        let promoted = mv.promotion().map_or(0, |role| value(role) - value(Role::Pawn));
        self.0.push(self.lead() + (captured + promoted) * sign(before.side_to_move()));
    }

    fn pop(&mut self) {
        self.0.pop();
    }
}

/// In centipawns, the scale that the search's pruning margins assume.
fn value(role: Role) -> i32 {
    [100, 320, 330, 500, 900, 0][role.index()]
}

fn sign(color: Color) -> i32 {
    if color == Color::White { 1 } else { -1 }
}

fn main() -> Result<(), Box<dyn Error>> {
    let position: Position = env::args().nth(1).as_deref().unwrap_or(FORK).parse()?;
    let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
    let mut searcher = Searcher::new(Material::default());
    searcher.search_with(&Game::from(position), &Limits::depth(8), control, &mut |report| {
        let best = report.best_move().map_or("none".into(), |mv| position.san(mv).to_string());
        println!("depth {}: {best} {}, {} nodes", report.depth, report.score(), report.nodes);
    });
    Ok(())
}
