//! Measures the coach through the page's routes, as the page uses them under Automatic.
//!
//! ```sh
//! cargo run --release -p tabiya-web --example coach -- players 100 1    # trials, and the first seed
//! cargo run --release -p tabiya-web --example coach -- queens games.pgn
//! ```

#![expect(clippy::print_stdout, reason = "the figures are what it is run for")]

use std::error::Error;

use serde_json::{Value, json};
use tabiya_board::{CastlingMode, Color, Game, GameResult, Position, Role};
use tabiya_pgn::Reader;
use tabiya_player::{Player, PlayerConfig};
use tabiya_search::{Control, Limits, STACK_SIZE, Signals, Stopwatch};
use tabiya_skill::{Bandit, Level};
use tabiya_web::Api;

type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

/// An arm that shows this much reads as a good fit.
const GOOD_FIT: f64 = 0.6;
/// The position after Black's tenth move.
const MOVE_TEN: usize = 20;

struct Page<'a> {
    api: &'a Api,
    /// The coach's last answer.
    advice: Value,
}

impl Page<'_> {
    fn ask(&self, route: &str, request: &Value) -> Outcome<Value> {
        let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
        Ok(self.api.answer(route, request.to_string().as_bytes(), control)?.parse()?)
    }

    /// Tells the coach of the player's last move, of the result, or of neither.
    fn coach(&mut self, id: u64, moves: Option<&[String]>, points: Option<f64>) -> Outcome {
        let Self { advice, .. } = &self;
        let exchange = moves.map(|moves| {
            let level = (moves.len() > 1).then(|| &advice["opponent"]);
            json!({ "game": { "moves": moves }, "level": level })
        });
        let request = json!({
            "level": advice["level"], "bandit": advice["bandit"], "automatic": true,
            "id": id, "exchange": exchange, "points": points,
        });
        self.advice = self.ask("coach", &request)?;
        Ok(())
    }

    fn level(&self) -> Outcome<Level> {
        Ok(serde_json::from_value(self.advice["level"].clone())?)
    }

    fn shows_good_fit(&self) -> bool {
        let mut arms = self.advice["arms"].as_array().into_iter().flatten();
        self.advice["verdict"] == "close"
            || arms.any(|arm| arm["closeness"].as_f64() >= Some(GOOD_FIT))
    }

    fn play(&mut self, player: &mut Player, side: Color, id: u64) -> Outcome {
        let mut game = Game::default();
        self.coach(id, None, None)?;
        loop {
            if let Some(ending) = game.ending() {
                return self.coach(id, None, Some(ending.result().points(side)));
            }
            if game.position().side_to_move() == side {
                game.play(player.play(&game, &Limits::default()).ok_or("no move")?.mv)?;
                self.coach(id, Some(&uci(&game)), None)?;
            } else {
                let request = json!({
                    "game": { "moves": uci(&game) }, "seed": id,
                    "level": self.advice["opponent"], "chosen": self.advice["level"],
                });
                let reply = self.ask("reply", &request)?;
                game.play_uci(reply["ply"]["uci"].as_str().ok_or("no reply")?)?;
            }
        }
    }
}

fn uci(game: &Game) -> Vec<String> {
    let plies = game.positions().iter().zip(game.moves());
    plies.map(|(position, &mv)| position.uci(mv, CastlingMode::Standard).to_string()).collect()
}

/// Players from 600 to 2200 play three games each, from a level up to 1,000 away.
fn players(api: &Api, trials: u32, first_seed: u32) -> Outcome {
    let config = PlayerConfig::default();
    let (mut found, mut covered, mut error) = ([0; 3], 0, 0);
    println!("player  start  after each game  estimate");
    for trial in 0..trials {
        let (rating, seed) = (600 + 1_600 * trial / (trials - 1).max(1), first_seed + trial);
        let starts: Vec<_> = Level::all()
            .filter(|&level| level != Level::FULL && level.rating().abs_diff(rating) <= 1_000)
            .collect();
        // Knuth's multiplicative hash scatters the starts.
        let start = starts[(seed.wrapping_mul(2_654_435_761) >> 16) as usize % starts.len()];
        let mut page = Page { api, advice: json!({ "level": start }) };
        let mut player = Player::new(config.clone().with_rating(rating), seed.into());
        print!("{rating:>6}  {:>5} ", start.rating());
        for (round, found) in (0..).zip(&mut found) {
            let side = Color::ALL[(seed + round) as usize % 2];
            page.play(&mut player, side, u64::from(3 * seed + round))?;
            *found += u32::from(page.level()?.rating().abs_diff(rating) <= 200);
            print!(" {:>4}", page.level()?.rating());
        }
        let bandit: Bandit = serde_json::from_value(page.advice["bandit"].take())?;
        let estimate = bandit.estimate().rating().ok_or("three games had too few moves")?;
        covered += u32::from(estimate.value.abs_diff(rating) <= estimate.margin);
        error += estimate.value.abs_diff(rating);
        println!("   {estimate}");
    }
    println!("Of {trials}, the level was within 200 after each game in {found:?}.");
    println!(
        "The estimate was off by {} on average, and within its margin in {covered}.",
        error / trials.max(1)
    );
    Ok(())
}

/// Whether `side` has the only queen, and with it a lead of eight pawns or more.
fn is_a_queen_up(position: &Position, side: Color) -> bool {
    let count = |color, role| (position.by_color(color) & position.by_role(role)).count() as i32;
    let values =
        [(Role::Pawn, 1), (Role::Knight, 3), (Role::Bishop, 3), (Role::Rook, 5), (Role::Queen, 9)];
    let lead: i32 = values
        .into_iter()
        .map(|(role, value)| value * (count(side, role) - count(!side, role)))
        .sum();
    lead >= 8 && count(side, Role::Queen) > 0 && count(!side, Role::Queen) == 0
}

/// Replays, from both sides, the games whose winner was a queen up from move 10 to the end. Each follows
/// a perfectly close game, so the arms begin with the best record there is.
fn queens(api: &Api, path: &str) -> Outcome {
    let mut bandit = Bandit::new(Level::nearest(1_500));
    for _ in 0..100 {
        bandit.record(1.0, 1.0);
    }
    bandit.finish(0.5);
    let (mut games, mut answers, mut good_fits) = (0, 0, 0);
    for record in Reader::open(path)? {
        let record = record?;
        let Some((game, winner)) =
            record.to_game().zip(record.result().and_then(GameResult::winner))
        else {
            continue;
        };
        let later = game.positions().get(MOVE_TEN..).unwrap_or_default();
        if later.is_empty() || !later.iter().all(|position| is_a_queen_up(position, winner)) {
            continue;
        }
        games += 1;
        let moves = uci(&game);
        for side in Color::ALL {
            let mut page =
                Page { api, advice: json!({ "level": bandit.level(), "bandit": bandit }) };
            page.coach(1, None, None)?;
            let mut shown = Vec::new();
            for plies in (side as usize + 1..=moves.len()).step_by(2) {
                page.coach(1, Some(&moves[..plies]), None)?;
                shown.extend((plies >= MOVE_TEN).then(|| page.shows_good_fit()));
            }
            page.coach(1, None, Some(f64::from(side == winner)))?;
            shown.push(page.shows_good_fit());
            answers += shown.len();
            good_fits += shown.into_iter().filter(|&is_good| is_good).count();
        }
    }
    println!("{games} games, {answers} answers from move 10 on, {good_fits} with a good fit.");
    Ok(())
}

fn run() -> Outcome {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["players", trials, seed] => players(&Api::default(), trials.parse()?, seed.parse()?),
        ["queens", path] => queens(&Api::default(), path),
        _ => Err("usage: coach players TRIALS SEED | coach queens FILE.pgn".into()),
    }
}

fn main() -> Outcome {
    let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(run)?;
    thread.join().map_err(|_| "the measurement failed")?
}
