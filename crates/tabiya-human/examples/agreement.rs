//! Measures how often the embedded model names the move that a person played.
//!
//! `cargo run --release -p tabiya-human --example agreement GAMES.pgn [ENGINE]`
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::time::{Duration, Instant};

use tabiya_board::Game;
use tabiya_human::{Candidates, Fit, Model, Scores};
use tabiya_pgn::Reader;
use tabiya_protocol::uci::Go;
use tabiya_protocol::{Client, Launch};

const BANDS: [u16; 4] = [900, 1300, 1700, 2100];
const POSITIONS_A_BAND: usize = 4000;
const OPENING_PLIES: usize = 10;
const ENGINE_DEPTH: u32 = 10;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let mut games = Vec::new();
    for record in Reader::open(arguments.next().ok_or("usage: agreement GAMES.pgn [ENGINE]")?)? {
        let record = record?;
        games.extend(record.to_game().map(|game| (game, record.tags)));
    }
    let mut engine = arguments.next().map(|path| Client::start(&Launch::new(path))).transpose()?;
    if let Some(engine) = &mut engine {
        engine.set_option("Hash", "1")?;
        println!("engine: {}, depth {ENGINE_DEPTH}", engine.name());
    }

    let model = Model::embedded();
    println!("rating  positions  likeliest   loss  FEN alone  drawn  engine  median ms");
    for band in BANDS {
        let mut all = Vec::new();
        for (game, tags) in &games {
            for ply in OPENING_PLIES..game.moves().len() {
                let rating = tags.elo(game.positions()[ply].side_to_move());
                let rating = rating.filter(|rating| (band - 100..band + 100).contains(rating));
                all.extend(rating.map(|rating| (game, ply, f32::from(rating))));
            }
        }
        let count = all.len().min(POSITIONS_A_BAND);
        let (mut fit, mut alone) = (Fit::default(), Fit::default());
        let (mut drawn, mut engine_hits, mut times) = (0.0, 0, Vec::new());
        for (game, ply, rating) in (0..count).map(|index| all[index * all.len() / count]) {
            let start = Instant::now();
            let scores = Scores::deep(&game.positions()[ply]);
            let candidates = Candidates::with_scores(game, 0..=ply, &scores);
            let probabilities = model.probabilities(&candidates, rating);
            times.push(start.elapsed());
            let played = candidates.index_of(game.moves()[ply]).ok_or("an illegal move")?;
            fit += Fit::of(&probabilities, played);

            let candidates = Candidates::with_scores(game, ply..=ply, &scores);
            let probabilities = model.probabilities(&candidates, rating);
            alone += Fit::of(&probabilities, played);
            drawn += f64::from(probabilities[played]);
            if let Some(engine) = &mut engine {
                engine_hits += u32::from(agrees(engine, game, ply)?);
            }
        }
        times.sort();
        let percent = |sum: f64| format!("{:.1}%", 100.0 * sum / count as f64);
        println!(
            "{band:6}  {count:9}  {:8.1}%  {:5.3}  {:8.1}%  {:>5}  {:>6}  {:9.2}",
            fit.percent(),
            fit.loss(),
            alone.percent(),
            percent(drawn),
            if engine.is_some() { percent(engine_hits.into()) } else { "-".into() },
            times.get(count / 2).map_or(0.0, Duration::as_secs_f64) * 1000.0,
        );
    }
    Ok(())
}

fn agrees(engine: &mut Client, game: &Game, ply: usize) -> Result<bool> {
    let position = game.positions()[ply];
    engine.new_game()?;
    engine.set_position(&Game::from(position))?;
    let answer = engine.go(&Go::depth(ENGINE_DEPTH), Duration::from_mins(1), |_| {})?;
    Ok(answer.best.ok_or("the engine has no move")?.to_move(&position)? == game.moves()[ply])
}
