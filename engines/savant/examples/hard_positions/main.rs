//! Mines games for hard positions, and counts how many `Auto` and `Off` solve. `docs/savant.md` has the method.

#![expect(clippy::print_stdout, reason = "it is a program")]

mod mine;
mod solve;

use std::env;
use std::time::Duration;

use anyhow::{Context, Result, bail};

const USAGE: &str = "usage:
  hard_positions mine GAMES.pgn COUNT         print the first hard positions as EPD
  hard_positions solve FILE.epd MILLISECONDS  give Auto and Off this long for each";

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["mine", games, count] => mine::run(games, number(count)? as usize),
        ["solve", file, time] => solve::run(file, Duration::from_millis(number(time)?)),
        _ => bail!(USAGE),
    }
}

fn number(text: &str) -> Result<u64> {
    text.parse().with_context(|| format!("{text:?} is not a whole number"))
}
