//! The rating table, with each rating's error bar beside its row.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{ACCENT, Canvas, Drawn, FAINT_INK, GRID, INK, MARGIN, STRIPE, render, write};
use crate::table::{NAME_COLUMN, Row, column_widths};
use crate::{Rating, Ratings};

const ROW_HEIGHT: i32 = 26;
const CHARACTER_WIDTH: i32 = 9;
const COLUMN_GAP: i32 = 16;
const PLOT_WIDTH: i32 = 340;

impl Ratings {
    /// The table as an SVG image, with each rating and its error bar drawn beside its row.
    pub fn to_svg(&self) -> String {
        let table = self.table();
        let layout = Layout::new(&table, self.rows());
        render(layout.size, |canvas| layout.draw(canvas, &table))
    }
}

/// Where things go in the image, in pixels.
struct Layout {
    size: (u32, u32),
    /// The left and right edge of each column.
    columns: Vec<(i32, i32)>,
    plot_left: i32,
    /// The ratings at the plot's edges, and the distance between grid lines.
    low: f64,
    high: f64,
    step: f64,
}

impl Layout {
    fn new(table: &[Row], rows: &[Rating]) -> Self {
        let mut x = MARGIN;
        let mut place = |characters: usize| {
            let edges = (x, x + CHARACTER_WIDTH * characters as i32);
            x = edges.1 + COLUMN_GAP;
            edges
        };
        let columns = column_widths(table).map(&mut place).into();
        let plot_left = x + COLUMN_GAP;

        let ends = rows.iter().flat_map(|r| [r.elo - r.minus, r.elo, r.elo + r.plus]);
        let ends = ends.filter(|elo| elo.is_finite());
        let low = ends.clone().reduce(f64::min).unwrap_or(0.0) - 1.0;
        let high = ends.reduce(f64::max).unwrap_or(0.0) + 1.0;
        let wanted = ((high - low) / 6.0).max(1.0);
        let magnitude = 10f64.powf(wanted.log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|factor| factor * magnitude);
        let step = steps.into_iter().find(|&step| step >= wanted).unwrap_or(10.0 * magnitude);

        let width = plot_left + PLOT_WIDTH + 2 * MARGIN;
        let height = 2 * MARGIN + ROW_HEIGHT * (table.len() as i32 + 1);
        let (low, high) = ((low / step).floor() * step, (high / step).ceil() * step);
        Self { size: (width as u32, height as u32), columns, plot_left, low, high, step }
    }

    fn x(&self, elo: f64) -> i32 {
        let share = ((elo - self.low) / (self.high - self.low)).clamp(0.0, 1.0);
        self.plot_left + (share * f64::from(PLOT_WIDTH)).round() as i32
    }

    /// The middle of a row.
    fn y(row: usize) -> i32 {
        MARGIN + ROW_HEIGHT * row as i32 + ROW_HEIGHT / 2
    }

    fn draw(&self, canvas: &Canvas, table: &[Row]) -> Drawn {
        let write = |text: &str, at, align, ink| write(canvas, text, at, align, ink);
        let (half, right) = (ROW_HEIGHT / 2, self.size.0 as i32 - MARGIN / 2);
        for y in (1..table.len()).step_by(2).map(Self::y) {
            canvas.draw(&Rectangle::new(
                [(MARGIN / 2, y - half), (right, y + half)],
                STRIPE.filled(),
            ))?;
        }
        for tick in 0..=((self.high - self.low) / self.step).round() as i32 {
            let elo = self.low + f64::from(tick) * self.step;
            let ends = [1, table.len()].map(|row| (self.x(elo), Self::y(row) - half));
            canvas.draw(&PathElement::new(ends, GRID))?;
            write(&(elo as i64).to_string(), (self.x(elo), Self::y(0)), HPos::Center, FAINT_INK)?;
        }
        for (index, row) in table.iter().enumerate() {
            let y = Self::y(index);
            let ink = if index == 0 { FAINT_INK } else { INK };
            for (column, (cell, edges)) in row.cells().iter().zip(&self.columns).enumerate() {
                match column {
                    NAME_COLUMN => write(cell, (edges.0, y), HPos::Left, ink)?,
                    _ => write(cell, (edges.1, y), HPos::Right, ink)?,
                }
            }
            match row {
                Row::Headings => {}
                Row::Group(title) => write(title, (MARGIN, y), HPos::Left, FAINT_INK)?,
                Row::Player { rating, .. } => self.draw_interval(canvas, rating, y)?,
            }
        }
        let caption = (self.plot_left + PLOT_WIDTH / 2, Self::y(table.len()));
        write("Elo with 95% intervals", caption, HPos::Center, FAINT_INK)
    }

    fn draw_interval(&self, canvas: &Canvas, rating: &Rating, y: i32) -> Drawn {
        let stroke = ACCENT.stroke_width(2);
        for reach in [-rating.minus, rating.plus] {
            let end = self.x(rating.elo + reach);
            // An open end is an arrowhead, a closed one a bar.
            let tail = if reach.is_finite() { end } else { end - 6 * reach.signum() as i32 };
            canvas.draw(&PathElement::new([(self.x(rating.elo), y), (end, y)], stroke))?;
            canvas.draw(&PathElement::new([(tail, y - 4), (end, y), (tail, y + 4)], stroke))?;
        }
        canvas.draw(&Circle::new((self.x(rating.elo), y), 4, ACCENT.filled()))
    }
}
