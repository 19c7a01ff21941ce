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

use tabiya_board::{Color, GameResult, Move, Position, Role};
use tabiya_pgn::{GameRecord, Reader};

/// Later checks and sacrifices say more about the ending than about the player.
const LAST_MOVE: u32 = 40;
/// A sacrifice is a move that loses this many centipawns in the exchange on its square.
const SACRIFICE: i32 = 200;
/// Exchanges up to this move are early ones.
const EARLY: u32 = 25;
/// An ending has no more pieces than this, besides kings and pawns.
const ENDING: u32 = 4;

/// What one player did in one game.
#[derive(Default)]
struct Conduct {
    /// The moves up to [`LAST_MOVE`], and those of them that check or sacrifice.
    moves: f64,
    checks: f64,
    sacrifices: f64,
    /// The pieces that both sides have lost by move [`EARLY`].
    exchanged: f64,
    /// The opponent's moves up to [`LAST_MOVE`], and the safe checks and captures that it had for them.
    replies: f64,
    chances_allowed: f64,
    won: f64,
    won_ending: f64,
}

fn pieces(position: &Position) -> u32 {
    (position.occupied() & !position.by_role(Role::Pawn)).count() - 2
}

impl Conduct {
    fn of(game: &GameRecord, side: Color) -> Self {
        let mut conduct = Self::default();
        let mut left = u32::MAX;
        for (position, ply) in game.line.replay() {
            let Some(mv) = ply.mv() else { continue };
            left = pieces(&position);
            if position.fullmove_number() <= EARLY {
                conduct.exchanged +=
                    f64::from(position.captured(mv).is_some_and(|role| role != Role::Pawn));
            }
            // In check, a move is no choice.
            if position.fullmove_number() > LAST_MOVE || position.in_check() {
                continue;
            }
            if position.side_to_move() == side {
                conduct.moves += 1.0;
                conduct.checks += f64::from(position.gives_check(mv));
                conduct.sacrifices += f64::from(position.exchange_value(mv) <= -SACRIFICE);
            } else {
                let is_chance = |&mv: &Move| {
                    (position.is_noisy(mv) || position.gives_check(mv))
                        && position.exchange_at_least(mv, 0)
                };
                conduct.replies += 1.0;
                conduct.chances_allowed +=
                    position.legal_moves().into_iter().filter(is_chance).count() as f64;
            }
        }
        let won = game.result().and_then(GameResult::winner) == Some(side);
        Self { won: won.into(), won_ending: (won && left <= ENDING).into(), ..conduct }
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
    println!(
        "| Player | Games | Sacrifices in 100 moves | Checks in 100 moves | Pieces off by move {EARLY} | Wins in an ending, % | Opponent's chances a move |"
    );
    println!("|---|---|---|---|---|---|---|");
    for (name, games) in &players {
        let columns = [
            ratio(games, |game| game.sacrifices, |game| game.moves / 100.0),
            ratio(games, |game| game.checks, |game| game.moves / 100.0),
            ratio(games, |game| game.exchanged, |_| 1.0),
            ratio(games, |game| game.won_ending, |game| game.won / 100.0),
            ratio(games, |game| game.chances_allowed, |game| game.replies),
        ];
        println!("| {name} | {} | {} |", games.len(), columns.join(" | "));
    }
    Ok(())
}

fn main() -> ExitCode {
    u8::from(run().inspect_err(|error| eprintln!("error: {error}")).is_err()).into()
}
