//! Each tuned parameter's path, in a panel of its own.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{ACCENT, Canvas, Drawn, FAINT_INK, GRID, INK, MARGIN, STRIPE, render, write};
use crate::spsa::Spsa;

const COLUMNS: usize = 3;
const PANEL: (i32, i32) = (400, 190);
/// The room left of a plot for its scale.
const SCALE_WIDTH: i32 = 64;
const TEXT_HEIGHT: i32 = 24;

impl Spsa {
    /// An SVG image of each parameter's value against the games played.
    pub fn to_svg(&self) -> String {
        let count = self.parameters().len();
        let corner = |column: usize, row: usize| {
            (MARGIN + PANEL.0 * column as i32, MARGIN + PANEL.1 * row as i32)
        };
        let (width, height) = corner(count.min(COLUMNS), count.div_ceil(COLUMNS));
        render((width as u32, height as u32), |canvas| {
            (0..count)
                .try_for_each(|i| self.draw_panel(canvas, i, corner(i % COLUMNS, i / COLUMNS)))
        })
    }

    fn draw_panel(&self, canvas: &Canvas, index: usize, corner: (i32, i32)) -> Drawn {
        let (parameter, path) = (&self.parameters()[index], self.path(index));
        let (left, right) = (corner.0 + SCALE_WIDTH, corner.0 + PANEL.0 - MARGIN);
        let (top, bottom) = (corner.1 + TEXT_HEIGHT, corner.1 + PANEL.1 - TEXT_HEIGHT - MARGIN);
        // The scale spans at least the perturbation, so that mere noise looks small.
        let reach = parameter.c_end.max(f64::from(parameter.is_integer));
        let values = path.iter().map(|&(_, value)| value);
        let low = values.clone().fold(parameter.start - reach, f64::min).max(parameter.min);
        let high = values.fold(parameter.start + reach, f64::max).min(parameter.max);
        let (low, high) =
            if parameter.is_integer { (low.floor(), high.ceil()) } else { (low, high) };
        let y =
            |value: f64| bottom - (f64::from(bottom - top) * (value - low) / (high - low)) as i32;
        let games = self.played().max(self.games().into()).max(1);
        let x = |played: u64| left + (played * (right - left) as u64 / games) as i32;

        canvas.draw(&Rectangle::new([(left, top), (right, bottom)], STRIPE.filled()))?;
        let start = y(parameter.start);
        canvas.draw(&PathElement::new([(left, start), (right, start)], GRID))?;
        let points: Vec<_> = path.iter().map(|&(played, value)| (x(played), y(value))).collect();
        canvas.draw(&PathElement::new(points, ACCENT.stroke_width(2)))?;

        let now = self.rounded(index, self.values()[index]);
        let title = format!("{}: {} to {now}", parameter.name, parameter.start);
        write(canvas, &title, (left, top - TEXT_HEIGHT / 2), HPos::Left, INK)?;
        for (value, y) in [(low, bottom - 6), (high, top + 6)] {
            let label = self.rounded(index, value).to_string();
            write(canvas, &label, (left - 6, y), HPos::Right, FAINT_INK)?;
        }
        let below = bottom + TEXT_HEIGHT / 2;
        write(canvas, "0", (left, below), HPos::Left, FAINT_INK)?;
        write(canvas, &format!("{games} games"), (right, below), HPos::Right, FAINT_INK)
    }
}
