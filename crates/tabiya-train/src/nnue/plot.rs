//! The loss curve, as SVG.

use plotters::coord::Shift;
use plotters::prelude::*;

use super::{Epoch, Loss};

type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

const TRAINING: RGBColor = RGBColor(0, 114, 178);
const VALIDATION: RGBColor = RGBColor(213, 94, 0);

/// Draws each head's loss by epoch, on training and on validation games.
pub(super) fn loss_curve(history: &[Epoch]) -> std::io::Result<String> {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (1000, 420)).into_drawing_area();
    let draw = |page: DrawingArea<SVGBackend<'_>, Shift>| -> Drawn {
        page.fill(&WHITE)?;
        let (left, right) = page.split_horizontally(500);
        panel(&left, "Score head", history, |loss| Some(loss.score))?;
        panel(&right, "Result head", history, |loss| loss.result)?;
        page.present()
    };
    draw(page).map_err(std::io::Error::other)?;
    Ok(svg)
}

fn panel(
    area: &DrawingArea<SVGBackend<'_>, Shift>,
    title: &str,
    history: &[Epoch],
    head: fn(Loss) -> Option<f64>,
) -> Drawn {
    let curve = |part: fn(&Epoch) -> Option<Loss>| -> Vec<(u32, f64)> {
        history.iter().filter_map(|epoch| Some((epoch.number, head(part(epoch)?)?))).collect()
    };
    let curves = [
        ("training", TRAINING, curve(|epoch| Some(epoch.training))),
        ("validation", VALIDATION, curve(|epoch| epoch.validation)),
    ];
    let losses = || curves.iter().flat_map(|(_, _, points)| points).map(|&(_, loss)| loss);
    let (Some(low), Some(high)) = (losses().reduce(f64::min), losses().reduce(f64::max)) else {
        return Ok(());
    };
    let margin = (high - low) * 0.05 + 1e-6;

    let mut chart = ChartBuilder::on(area)
        .caption(title, ("sans-serif", 20))
        .margin(16)
        .x_label_area_size(40)
        .y_label_area_size(72)
        .build_cartesian_2d(1..(history.len() as u32).max(2), low - margin..high + margin)?;
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(1).x_desc("epoch").y_desc("mean squared error").draw()?;
    for (name, color, points) in curves {
        let style = color.stroke_width(2);
        chart
            .draw_series(LineSeries::new(points, style).point_size(2))?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::UpperRight).background_style(WHITE).draw()
}
