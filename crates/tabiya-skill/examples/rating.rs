//! Measures the estimate of a rating from moves alone, on games with ratings.
//!
//! ```sh
//! cargo run --release -p tabiya-skill --example rating -- games.pgn [--grid]
//! ```
//!
//! `--grid` repeats the figures for other temperings, to calibrate on games that the model has not seen.

#![expect(clippy::print_stdout, reason = "the figures are what it is run for")]

use std::collections::HashMap;
use std::error::Error;

use tabiya_board::{Color, Game};
use tabiya_human::Model;
use tabiya_pgn::Reader;
use tabiya_skill::{Estimate, Tempering};

const BANDS: [u16; 4] = [900, 1_300, 1_700, 2_100];
/// The most samples for a row of single games, and for one of a band.
const SINGLES: usize = 3_000;
const FIVES_A_BAND: usize = 60;

/// One player's part in a game.
#[derive(Clone, Copy)]
struct Side {
    game: usize,
    color: Color,
    rating: u16,
}

/// A true rating, and the evidence for it.
type Sample = (f64, Estimate);

struct Cache {
    model: Model,
    games: Vec<Game>,
    known: HashMap<usize, [Estimate; 2]>,
}

impl Cache {
    /// Pools each group's games. Its true rating is their mean.
    fn samples<'a>(&mut self, groups: impl Iterator<Item = &'a [Side]>) -> Vec<Sample> {
        let pool = |group: &[Side]| {
            let (mut sum, mut pooled) = (0.0, Estimate::default());
            for &Side { game, color, rating } in group {
                let estimate = || Estimate::of_game(&self.model, &self.games[game]);
                pooled += &self.known.entry(game).or_insert_with(estimate)[color as usize];
                sum += f64::from(rating);
            }
            (sum / group.len() as f64, pooled)
        };
        groups.map(pool).collect()
    }
}

fn report(name: &str, samples: &[Sample], tempering: Tempering) {
    let rows: Vec<[f64; 3]> = samples
        .iter()
        .filter_map(|(truth, estimate)| {
            let rating = estimate.rating_with(tempering)?;
            Some([*truth, rating.value.into(), rating.margin.into()])
        })
        .collect();
    let mean = |term: &dyn Fn([f64; 3]) -> f64| {
        rows.iter().copied().map(term).sum::<f64>() / rows.len() as f64
    };
    let covariance = |a: usize, b: usize| {
        mean(&|row| row[a] * row[b]) - mean(&|row| row[a]) * mean(&|row| row[b])
    };
    println!(
        "{name:<22} {:>7} {:>11.3} {:>10.0} {:>+5.0} {:>6.0} {:>6.1}%",
        rows.len(),
        covariance(0, 1) / (covariance(0, 0) * covariance(1, 1)).sqrt(),
        mean(&|[truth, value, _]| (value - truth).abs()),
        mean(&|[truth, value, _]| value - truth),
        mean(&|[.., margin]| margin),
        mean(&|[truth, value, margin]| 100.0 * f64::from((value - truth).abs() <= margin)),
    );
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let temperings = match &arguments[..] {
        [_] => vec![Tempering::default()],
        [_, flag] if flag == "--grid" => [0.7, 0.8, 0.9, 1.0]
            .into_iter()
            .flat_map(|weight| {
                [400.0, 800.0, 1_600.0].map(|saturation| Tempering { weight, saturation })
            })
            .collect(),
        _ => return Err("usage: rating FILE.pgn [--grid]".into()),
    };

    let mut cache = Cache { model: Model::embedded(), games: Vec::new(), known: HashMap::new() };
    let mut sides = Vec::new();
    for record in Reader::open(&arguments[0])? {
        let record = record?;
        let Some(game) = record.to_game() else { continue };
        for color in Color::ALL {
            let Some(rating) = record.tags.elo(color) else { continue };
            sides.push(Side { game: cache.games.len(), color, rating });
        }
        cache.games.push(game);
    }
    // A file may be sorted by source or by rating, so the games are taken in a scattered order.
    sides.sort_by_key(|side| (side.game as u32).wrapping_mul(2_654_435_761));

    let mut rows = vec![("one game".to_owned(), cache.samples(sides.chunks(1).take(SINGLES)))];
    let mut all_bands = Vec::new();
    for band in BANDS {
        let mut members = sides.clone();
        members.retain(|side| (band - 100..band + 100).contains(&side.rating));
        // Both sides of one game would share its accidents.
        members.dedup_by_key(|side| side.game);
        let samples = cache.samples(members.chunks_exact(5).take(FIVES_A_BAND));
        all_bands.extend(samples.iter().cloned());
        rows.push((format!("five games of {band}"), samples));
    }
    rows.push(("five of one band".to_owned(), all_bands));

    for tempering in temperings {
        println!("\n{tempering:?}");
        println!("{:<22} samples correlation mean error  bias margin  inside", "");
        for (name, samples) in &rows {
            report(name, samples, tempering);
        }
    }
    Ok(())
}
