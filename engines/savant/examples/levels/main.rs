//! Calibrates the levels against people's moves, and checks an engine against them. `docs/sparring.md` has the method.

#![expect(clippy::print_stdout, reason = "it is a program")]

mod check;
mod fit;
mod judged;

use std::env;

use anyhow::{Context, Result, bail};
use tabiya_skill::SkillStyle;

const USAGE: &str = "usage:
  levels judge GAMES.pgn OUT.jsonl JUDGE POSITIONS RATING...   score every move in positions of people
  levels fit FILE.jsonl Human|Engine                           find the care that loses as much as they do
  levels check FILE.jsonl ENGINE [OPTION=VALUE]...             compare an engine's moves with theirs";

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["judge", games, out, judge, count, ref bands @ ..] if !bands.is_empty() => {
            let bands = bands.iter().copied().map(number).collect::<Result<Vec<_>>>()?;
            judged::write(games, out, judge, number(count)? as usize, &bands)
        }
        ["fit", file, "Human"] => fit::run(file, SkillStyle::Human),
        ["fit", file, "Engine"] => fit::run(file, SkillStyle::Engine),
        ["check", file, engine, ref options @ ..] => check::run(file, engine, options),
        _ => bail!(USAGE),
    }
}

fn number(text: &str) -> Result<u32> {
    text.parse().with_context(|| format!("{text:?} is not a whole number"))
}

/// The mean of `values`, and the half-width of its 95% interval.
fn mean(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let values: Vec<_> = values.collect();
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, 1.96 * squares.sqrt() / count)
}
