//! How well the model does after an epoch, as numbers and as curves.

use std::collections::BTreeMap;
use std::io;

use plotters::chart::SeriesLabelPosition;
use tabiya_human::Fit;

use crate::plot::{Panel, side_by_side};

/// The fit on held-out games, by the player's rating.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report(pub(super) BTreeMap<u16, Fit>);

impl Report {
    /// The width of a band of ratings.
    pub const BAND: u16 = 200;

    pub(super) fn add(&mut self, rating: u16, fit: Fit) {
        *self.0.entry(rating - rating % Self::BAND).or_default() += fit;
    }

    /// Each band that has moves, by its lowest rating.
    pub fn bands(&self) -> impl Iterator<Item = (u16, Fit)> {
        self.0.iter().map(|(&lowest, &fit)| (lowest, fit))
    }

    /// The fit over all ratings, unless no game is held out.
    pub fn total(&self) -> Option<Fit> {
        self.0.values().copied().reduce(|mut total, fit| {
            total += fit;
            total
        })
    }
}

/// A finished pass over the games. Epoch 0 is the model that a run starts from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Epoch {
    /// Its number.
    pub number: u32,
    /// The fit on the training games, each move just before it was learnt. Epoch 0 has none.
    pub training: Option<Fit>,
    /// The fit of the model, rounded as in its file, on the held-out games.
    pub held_out: Report,
}

/// Draws the loss and the share of moves named, by epoch.
pub(super) fn curves(history: &[Epoch]) -> io::Result<String> {
    let panel = |title, unit, legend, measure: fn(&Fit) -> f64| {
        let curve = |part: fn(&Epoch) -> Option<Fit>| {
            let point = |epoch: &Epoch| Some((epoch.number.into(), measure(&part(epoch)?)));
            history.iter().filter_map(point).collect()
        };
        let curves = [
            ("training", curve(|epoch| epoch.training)),
            ("held out", curve(|epoch| epoch.held_out.total())),
        ];
        Panel { title, axes: ["epoch", unit], legend, curves }
    };
    side_by_side([
        panel("Loss", "cross-entropy", SeriesLabelPosition::UpperRight, Fit::loss),
        panel(
            "The likeliest move was played",
            "percent",
            SeriesLabelPosition::LowerRight,
            Fit::percent,
        ),
    ])
}
