//! A user's program, which `install` builds outside the workspace.

use std::error::Error;

use tabiya_board::{Game, Position};
use tabiya_hce::Hce;
use tabiya_search::{Limits, Searcher};

fn main() -> Result<(), Box<dyn Error>> {
    let position: Position = "6k1/5ppp/8/8/8/8/8/1R4K1 w - - 0 1".parse()?;
    let outcome = Searcher::new(Hce::default()).search(&Game::from(position), &Limits::depth(4));
    println!("{}", position.san(outcome.best_move().ok_or("no legal move")?));
    Ok(())
}
