//! A review as JSON, and its totals as a table.

use std::io::{self, Write};

use serde::Serialize;
use tabiya_analysis::{Class, Rating, Ratings};
use tabiya_board::Color;

use super::games::Job;
use super::pool::Reviewed;

#[derive(Serialize)]
pub(super) struct GameJson<'a> {
    file: &'a str,
    game: u64,
    result: Option<String>,
    /// The side of `--player`.
    player: Option<&'static str>,
    white: SideJson<'a>,
    black: SideJson<'a>,
    moves: Vec<MoveJson>,
}

#[derive(Serialize)]
struct SideJson<'a> {
    name: &'a str,
    accuracy: Option<f64>,
    moves: usize,
    best: usize,
    inaccuracies: usize,
    mistakes: usize,
    blunders: usize,
    rating: Option<Rating>,
}

/// The score is White's, after the move.
#[derive(Serialize)]
struct MoveJson {
    ply: usize,
    side: &'static str,
    #[serde(rename = "move")]
    uci: Option<String>,
    san: Option<String>,
    cp: Option<i32>,
    mate: Option<i32>,
    depth: u32,
    loss: f64,
    accuracy: f64,
    grade: Option<String>,
    best: Option<String>,
    line: String,
}

fn side_name(side: Color) -> &'static str {
    if side == Color::White { "white" } else { "black" }
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

impl<'a> GameJson<'a> {
    pub(super) fn new(job: &'a Job, Reviewed { review, estimates }: &'a Reviewed) -> Self {
        let [white, black] = Color::ALL.map(|side| {
            let summary = review.summary(side);
            SideJson {
                name: review.player(side),
                accuracy: summary.accuracy.map(tenths),
                moves: summary.moves,
                best: summary.best_moves,
                inaccuracies: summary.inaccuracies,
                mistakes: summary.mistakes,
                blunders: summary.blunders,
                rating: estimates[side as usize].rating(),
            }
        });
        let mode = job.record.castling_mode();
        let moves = review.moves().iter().enumerate().map(|(index, played)| {
            let (before, after) = (&review.positions()[index], &review.positions()[index + 1]);
            let (position, score) = (&before.position, after.white_score());
            MoveJson {
                ply: index + 1,
                side: side_name(played.mover),
                uci: played.mv.map(|mv| position.uci(mv, mode).to_string()),
                san: played.mv.map(|mv| position.san(mv).to_string()),
                cp: (!score.is_mate()).then(|| score.raw()),
                mate: score.mate_moves(),
                depth: after.depth,
                loss: played.loss,
                accuracy: tenths(played.accuracy()),
                grade: played.judgement.map(|grade| grade.to_string().to_lowercase()),
                best: before.line.first().map(|&mv| position.san(mv).to_string()),
                line: position.san_line(&before.line).unwrap_or_default(),
            }
        });
        Self {
            file: &job.file,
            game: job.number,
            result: job.record.result().map(|result| result.to_string()),
            player: job.side.map(side_name),
            white,
            black,
            moves: moves.collect(),
        }
    }
}

pub(super) fn summarise(reviewed: &Reviewed, heading: &str, out: &mut dyn Write) -> io::Result<()> {
    let Reviewed { review, estimates } = reviewed;
    writeln!(
        out,
        "{heading:<24}  moves  best  inaccuracies  mistakes  blunders  accuracy  plays like"
    )?;
    let sides = Color::ALL.map(|side| (review.player(side), review.summary(side)));
    for ((name, summary), estimate) in sides.into_iter().zip(estimates) {
        writeln!(
            out,
            "{:<24.24}  {:>5}  {:>4}  {:>12}  {:>8}  {:>8}  {:>8}  {:>10}",
            name,
            summary.moves,
            summary.best_moves,
            summary.inaccuracies,
            summary.mistakes,
            summary.blunders,
            summary.accuracy.map_or("-".into(), |accuracy| format!("{accuracy:.1}")),
            estimate.rating().map_or("-".into(), |rating| rating.to_string()),
        )?;
    }
    writeln!(out, "{:<24}  {}", "moves by class", Class::ALL.map(Class::name).join("  "))?;
    for (name, summary) in sides {
        write!(out, "{name:<24.24}")?;
        for (class, moves) in Class::ALL.into_iter().zip(summary.classes) {
            write!(out, "  {moves:>0$}", class.name().len())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// The rating of each player who had several games.
pub(super) fn ratings(ratings: &Ratings, out: &mut dyn Write) -> io::Result<()> {
    let players = ratings.players();
    if !players.is_empty() {
        writeln!(out, "{:<24}  games  plays like", "over all games")?;
    }
    for (name, games, rating) in players {
        writeln!(out, "{name:<24.24}  {games:>5}  {rating:>10}")?;
    }
    Ok(())
}
