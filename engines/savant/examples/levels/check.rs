//! An engine's moves beside those of people, on the same positions.

use anyhow::{Context, Result};
use tabiya_board::{Game, Move};
use tabiya_protocol::uci::Go;
use tabiya_protocol::{Client, Launch};

use crate::judged::{self, Judged, PATIENCE};
use crate::mean;

/// More than any level takes.
const NODES: u64 = 100_000;
const TWO_PAWNS: i32 = 200;

type Measure = fn(&Judged, Move) -> f64;

const MEASURES: [(&str, Measure); 5] = [
    ("the person's move, %", |it, mv| percent(mv == it.played)),
    ("loses two pawns, %", |it, mv| percent(it.centipawns_lost(mv) >= TWO_PAWNS)),
    ("captures, %", |it, mv| percent(it.game.position().captured(mv).is_some())),
    ("centipawns lost", |it, mv| it.centipawns_lost(mv).into()),
    ("points lost, %", Judged::points_lost),
];

fn percent(holds: bool) -> f64 {
    if holds { 100.0 } else { 0.0 }
}

pub(crate) fn run(file: &str, engine: &str, options: &[&str]) -> Result<()> {
    let mut engine = Client::start(&Launch::new(engine))?;
    engine.set_option("UCI_LimitStrength", "true")?;
    for option in options {
        let (name, value) =
            option.split_once('=').with_context(|| format!("{option:?} has no ="))?;
        engine.set_option(name, value)?;
    }
    for (band, positions) in judged::read(file)? {
        engine.set_option("UCI_Elo", &band.to_string())?;
        let moves = positions.iter().map(|it| ask(&mut engine, it)).collect::<Result<Vec<_>>>()?;
        println!("{band}, in {} positions", positions.len());
        for (name, measure) in MEASURES {
            let people = mean(positions.iter().map(|it| measure(it, it.played))).0;
            let (own, margin) = mean(positions.iter().zip(&moves).map(|(it, &mv)| measure(it, mv)));
            println!(
                "  {name:22}{own:6.2} ± {margin:4.2}, people {people:6.2}, ratio {:.2}",
                own / people
            );
        }
    }
    Ok(())
}

/// The engine's move, given the FEN alone.
fn ask(engine: &mut Client, judged: &Judged) -> Result<Move> {
    let position = judged.game.position();
    engine.set_position(&Game::from(*position))?;
    let best = engine.go(&Go::nodes(NODES), PATIENCE, |_| {})?.best;
    Ok(best.with_context(|| format!("no move in {position}"))?.to_move(position)?)
}
