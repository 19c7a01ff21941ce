//! Curves as SVG.

use std::io;

use plotters::coord::Shift;
use plotters::prelude::*;

type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;

const COLORS: [RGBColor; 2] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0)];

/// One chart with two named curves.
pub(crate) struct Panel {
    pub(crate) title: &'static str,
    /// The names of the horizontal and the vertical axis.
    pub(crate) axes: [&'static str; 2],
    pub(crate) legend: SeriesLabelPosition,
    pub(crate) curves: [(&'static str, Vec<(f64, f64)>); 2],
}

/// Draws two panels side by side. One without points stays blank.
pub(crate) fn side_by_side(panels: [Panel; 2]) -> io::Result<String> {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (1000, 420)).into_drawing_area();
    let draw = |page: DrawingArea<SVGBackend<'_>, Shift>| -> Drawn {
        page.fill(&WHITE)?;
        for (area, panel) in page.split_evenly((1, 2)).iter().zip(panels) {
            panel.draw(area)?;
        }
        page.present()
    };
    draw(page).map_err(io::Error::other)?;
    Ok(svg)
}

impl Panel {
    fn draw(self, area: &DrawingArea<SVGBackend<'_>, Shift>) -> Drawn {
        let span = |axis: fn(&(f64, f64)) -> f64| {
            let values = || self.curves.iter().flat_map(|(_, points)| points).map(axis);
            values().reduce(f64::min).zip(values().reduce(f64::max))
        };
        let (Some((left, right)), Some((low, high))) = (span(|p| p.0), span(|p| p.1)) else {
            return Ok(());
        };
        let margin = (high - low) * 0.05 + 1e-6;

        let mut chart = ChartBuilder::on(area)
            .caption(self.title, ("sans-serif", 20))
            .margin(16)
            .x_label_area_size(40)
            .y_label_area_size(72)
            .build_cartesian_2d(left..right.max(left + 1.0), low - margin..high + margin)?;
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(1).x_desc(self.axes[0]).y_desc(self.axes[1]);
        // Epochs are whole numbers, and should read so.
        mesh.x_label_formatter(&|&x| (x as f32).to_string()).draw()?;
        for ((name, points), color) in self.curves.into_iter().zip(COLORS) {
            let style = color.stroke_width(2);
            chart
                .draw_series(LineSeries::new(points, style).point_size(2))?
                .label(name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        chart.configure_series_labels().position(self.legend).background_style(WHITE).draw()
    }
}
