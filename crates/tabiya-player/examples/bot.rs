//! A bot at a level: `cargo run --release -p tabiya-player --example bot 1200` plays you in the terminal.

#![expect(clippy::print_stdout, reason = "it is a program")]

use std::error::Error;
use std::time::{Duration, UNIX_EPOCH};
use std::{env, io};

use tabiya_board::Game;
use tabiya_personality::Personality;
use tabiya_player::{Player, PlayerConfig};
use tabiya_search::Limits;
use tabiya_skill::Level;

fn main() -> Result<(), Box<dyn Error>> {
    let level = Level::nearest(env::args().nth(1).map_or(Ok(1200), |rating| rating.parse())?);
    let config = PlayerConfig::default().with_level(level).with_personality(Personality::auto());
    let mut bot = Player::new(config, UNIX_EPOCH.elapsed()?.as_secs());
    let limits = Limits::move_time(Duration::from_secs(1));

    println!("You have White against {level}. Type moves such as e4 or Nf3.");
    let mut game = Game::default();
    for line in io::stdin().lines() {
        if let Err(error) = game.play_san(line?.trim()) {
            println!("{error}");
            continue;
        }
        if game.ending().is_none()
            && let Some(reply) = bot.play(&game, &limits)
        {
            println!("I play {}.", game.position().san(reply.mv));
            game.play(reply.mv)?;
        }
        println!("{}", game.position().diagram());
        if let Some(ending) = game.ending() {
            println!("{ending}");
            break;
        }
    }
    Ok(())
}
