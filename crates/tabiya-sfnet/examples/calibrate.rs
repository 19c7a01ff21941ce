//! Measures how many raw units of a Stockfish network make one of our centipawns.
//!
//! Usage: `calibrate GAMES.pgn NETWORK...`

#![allow(clippy::print_stdout)]

use std::env;
use std::error::Error;
use std::sync::Arc;

use tabiya_board::{Color, GameResult, Position};
use tabiya_eval::{Evaluator, Score, Wdl};
use tabiya_nnue::Nnue;
use tabiya_pgn::Reader;
use tabiya_sfnet::{Network, Sfnet};

/// Neighbouring positions are much alike. Being odd, this takes both sides to move.
const PLIES_APART: usize = 61;
const OPENING_PLIES: usize = 16;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args_os().skip(1);
    let games = arguments.next().ok_or("usage: calibrate GAMES.pgn NETWORK...")?;
    let (positions, results) = quiet_positions(Reader::open(games)?);

    let mut embedded = Nnue::default();
    let ours: Vec<i32> = positions.iter().map(|each| embedded.evaluate_fresh(each).raw()).collect();
    let our_spread = spread(&expected_points(&positions, &ours, 1));
    println!("Units in a centipawn, from {} positions:", positions.len());

    for path in arguments {
        let mut evaluator = Sfnet::new(Arc::new(Network::load(path)?));
        let outputs = positions.iter().map(|position| evaluator.outputs(position));
        let raw: Vec<i32> = outputs.map(|outputs| outputs.psqt + outputs.positional).collect();
        let by_results = minimise(|units| {
            let points = expected_points(&positions, &raw, units);
            points.iter().zip(&results).map(|(points, result)| (points - result).powi(2)).sum()
        });
        let by_spread = minimise(|units| {
            (spread(&expected_points(&positions, &raw, units)) - our_spread).abs()
        });
        println!("{}: {by_results} by results, {by_spread} by spread", evaluator.network().name());
    }
    Ok(())
}

/// Positions without a check or a capture to come, and the points that the side to move then got.
fn quiet_positions(games: Reader<'_>) -> (Vec<Position>, Vec<f64>) {
    let (mut positions, mut results) = (Vec::new(), Vec::new());
    for (number, game) in games.flatten().enumerate() {
        let white = match game.result() {
            Some(GameResult::WhiteWins) => 1.0,
            Some(GameResult::Draw) => 0.5,
            Some(GameResult::BlackWins) => 0.0,
            None => continue,
        };
        let first = OPENING_PLIES + number % PLIES_APART;
        for (position, ply) in game.line.replay().skip(first).step_by(PLIES_APART) {
            let is_quiet = ply.mv().is_some_and(|mv| !position.is_noisy(mv));
            if is_quiet && !position.in_check() && position.halfmove_clock() < 30 {
                results.push(if position.side_to_move() == Color::White {
                    white
                } else {
                    1.0 - white
                });
                positions.push(position);
            }
        }
    }
    (positions, results)
}

fn expected_points(positions: &[Position], raw: &[i32], units: i32) -> Vec<f64> {
    let points =
        |(position, raw): (_, &i32)| Wdl::new(Score::cp(raw / units), position).expected_points();
    positions.iter().zip(raw).map(points).collect()
}

/// How far from level an evaluator finds the positions on average.
fn spread(points: &[f64]) -> f64 {
    points.iter().map(|points| (points - 0.5).abs()).sum::<f64>() / points.len() as f64
}

fn minimise(loss: impl Fn(i32) -> f64) -> i32 {
    let losses = (20..=120).map(|units| (loss(units), units));
    losses.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, units)| units)
}
