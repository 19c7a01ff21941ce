//! The loss curve, as SVG.

use plotters::chart::SeriesLabelPosition;

use super::epoch::{Epoch, Loss};
use crate::plot::{Panel, side_by_side};

/// Draws each head's loss by epoch, on training and on validation games.
pub(super) fn loss_curve(history: &[Epoch]) -> std::io::Result<String> {
    side_by_side([
        panel("Score head", history, |loss| Some(loss.score)),
        panel("Result head", history, |loss| loss.result),
    ])
}

fn panel(title: &'static str, history: &[Epoch], head: fn(Loss) -> Option<f64>) -> Panel {
    let curve = |part: fn(&Epoch) -> Option<Loss>| {
        history
            .iter()
            .filter_map(|epoch| Some((epoch.number.into(), head(part(epoch)?)?)))
            .collect()
    };
    Panel {
        title,
        axes: ["epoch", "mean squared error"],
        legend: SeriesLabelPosition::UpperRight,
        curves: [
            ("training", curve(|epoch| Some(epoch.training))),
            ("validation", curve(|epoch| epoch.validation)),
        ],
    }
}
