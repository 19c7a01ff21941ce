//! Elo by generation, as a table and as a plot.

use std::{fmt, io};

use plotters::chart::SeriesLabelPosition;

use super::state::Generation;
use crate::plot::{Panel, side_by_side};

/// Standard errors on each side of a 95% interval.
const Z_95: f64 = 1.96;

/// Generations as text: a line of headings, and then a line for each.
///
/// `elo` is the candidate's lead over the best network before it, with its 95% interval. `total`
/// adds up the leads of the promoted ones. It flatters, since a lucky match promotes more often.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a>(pub &'a [Generation]);

impl Table<'_> {
    /// Each generation with the best network's lead over the start after it.
    fn totals(&self) -> impl Iterator<Item = (&Generation, f64)> {
        self.0.iter().scan(0.0, |total, generation| {
            *total += if generation.is_promoted { generation.pairs.elo() } else { 0.0 };
            Some((generation, *total))
        })
    }

    pub(super) fn plot(&self) -> io::Result<String> {
        let (mut best, mut candidates) = (vec![(0.0, 0.0)], vec![(0.0, 0.0)]);
        for (generation, total) in self.totals() {
            let (number, before) = (generation.number.into(), best[best.len() - 1].1);
            candidates.push((number, before + generation.pairs.elo()));
            best.push((number, total));
        }
        let losses = |loss: fn(&Generation) -> Option<f64>| {
            self.0.iter().filter_map(|one| Some((one.number.into(), loss(one)?))).collect()
        };
        side_by_side([
            Panel {
                title: "Strength",
                axes: ["generation", "Elo over the start"],
                legend: SeriesLabelPosition::UpperLeft,
                curves: [("best", best), ("candidate", candidates)],
            },
            Panel {
                title: "Score head",
                axes: ["generation", "mean squared error"],
                legend: SeriesLabelPosition::UpperRight,
                curves: [
                    ("training", losses(|one| Some(one.training_loss))),
                    ("held out", losses(|one| one.held_out_loss)),
                ],
            },
        ])
    }
}

impl fmt::Display for Table<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "generation        new    trained   games     elo     +/-  promoted   total  network"
        )?;
        self.totals().try_for_each(|(generation, total)| {
            let Generation { number, new_positions, training_positions, pairs, network, .. } =
                generation;
            let (games, elo, error) = (pairs.games(), pairs.elo(), Z_95 * pairs.standard_error());
            let promoted = if generation.is_promoted { "yes" } else { "no" };
            writeln!(
                out,
                "{number:10} {new_positions:10} {training_positions:10} {games:7} {elo:+7.1} \
                 {error:7.1} {promoted:>9} {total:+7.1}  {network:08x}"
            )
        })
    }
}
