//! Measures each player's style in a PGN file, with 95% error bars.
//!
//! ```sh
//! cargo run --release -p tabiya-personality --example styles games.pgn
//! ```
#![allow(clippy::print_stdout, clippy::print_stderr)]

use std::collections::BTreeMap;
use std::env;
use std::error::Error;
use std::process::ExitCode;

use tabiya_board::Color;
use tabiya_pgn::{GameRecord, Reader};

/// Later checks and sacrifices say more about the ending than about the player.
const LAST_MOVE: u32 = 40;
/// A sacrifice is a move that loses this many centipawns in the exchange on its square.
const SACRIFICE: i32 = 200;

/// What one player did in one game.
#[derive(Default)]
struct Conduct {
    /// The moves up to [`LAST_MOVE`], and those of them that check or sacrifice.
    moves: f64,
    checks: f64,
    sacrifices: f64,
    length: f64,
}

impl Conduct {
    fn of(game: &GameRecord, side: Color) -> Self {
        let length = game.line.plies().len().div_ceil(2) as f64;
        let mut conduct = Self { length, ..Self::default() };
        for (position, ply) in game.line.replay() {
            let counts = position.side_to_move() == side && position.fullmove_number() <= LAST_MOVE;
            let Some(mv) = ply.mv().filter(|_| counts) else { continue };
            conduct.moves += 1.0;
            conduct.checks += f64::from(position.play_unchecked(mv).in_check());
            // Giving up a piece to get out of check is no choice.
            conduct.sacrifices +=
                f64::from(!position.in_check() && position.exchange_value(mv) <= -SACRIFICE);
        }
        conduct
    }
}

/// The ratio of two totals. Its error is taken over games, as a game's moves are not independent.
fn ratio(games: &[Conduct], part: fn(&Conduct) -> f64, whole: fn(&Conduct) -> f64) -> String {
    let total: f64 = games.iter().map(whole).sum();
    if games.len() < 2 || total == 0.0 {
        return "-".into();
    }
    let mean = games.iter().map(part).sum::<f64>() / total;
    let squares: f64 = games.iter().map(|game| (part(game) - mean * whole(game)).powi(2)).sum();
    let count = games.len() as f64;
    format!("{mean:.2} ± {:.2}", 1.96 * (squares * count / (count - 1.0)).sqrt() / total)
}

fn run() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("name a PGN file")?;
    let mut players = BTreeMap::<String, Vec<Conduct>>::new();
    for game in Reader::open(path)? {
        let game = game?;
        for (side, tag) in [(Color::White, "White"), (Color::Black, "Black")] {
            let name = game.tags.get(tag).unwrap_or("?");
            players.entry(name.into()).or_default().push(Conduct::of(&game, side));
        }
    }
    println!("| Player | Games | Checks in 100 moves | Sacrifices in 100 moves | Moves a game |");
    println!("|---|---|---|---|---|");
    for (name, games) in &players {
        let checks = ratio(games, |game| game.checks, |game| game.moves / 100.0);
        let sacrifices = ratio(games, |game| game.sacrifices, |game| game.moves / 100.0);
        let length = ratio(games, |game| game.length, |_| 1.0);
        println!("| {name} | {} | {checks} | {sacrifices} | {length} |", games.len());
    }
    Ok(())
}

fn main() -> ExitCode {
    u8::from(run().inspect_err(|error| eprintln!("error: {error}")).is_err()).into()
}
