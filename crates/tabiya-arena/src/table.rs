//! The rating table as text and as SVG.

use std::fmt;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::text::printable;
use crate::{Rating, Ratings};

const HEADINGS: [&str; 9] = ["Rank", "Name", "Elo", "+", "-", "games", "score", "oppo.", "draws"];
const NAME_COLUMN: usize = 1;

/// One line of the table.
enum Line<'a> {
    Headings,
    /// Introduces a group when there are several.
    Group(String),
    Player {
        rank: usize,
        rating: &'a Rating,
    },
}

impl Line<'_> {
    fn cells(&self) -> Vec<String> {
        let whole = |elo: f64| {
            if elo.is_finite() { (elo.round() as i64).to_string() } else { "inf".into() }
        };
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        match *self {
            Self::Headings => HEADINGS.map(String::from).into(),
            Self::Group(_) => Vec::new(),
            Self::Player { rank, rating } => vec![
                rank.to_string(),
                printable(&rating.name),
                whole(rating.elo),
                whole(rating.plus),
                whole(rating.minus),
                rating.games.to_string(),
                percent(rating.score),
                whole(rating.opposition),
                percent(rating.draws),
            ],
        }
    }
}

impl Ratings {
    fn lines(&self) -> Vec<Line<'_>> {
        let groups: Vec<_> = self.rows().chunk_by(|a, b| a.group == b.group).collect();
        let mut lines = vec![Line::Headings];
        for (number, group) in (1..).zip(&groups) {
            if groups.len() > 1 {
                lines.push(Line::Group(format!("Group {number} (no games against other groups)")));
            }
            lines.extend((1..).zip(*group).map(|(rank, rating)| Line::Player { rank, rating }));
        }
        lines
    }

    /// The table as an SVG image, with each rating and its error bar drawn beside its row.
    pub fn to_svg(&self) -> String {
        let lines = self.lines();
        let layout = Layout::new(&lines, self.rows());
        let mut svg = String::new();
        let drawn = layout.draw(&SVGBackend::with_string(&mut svg, layout.size).into(), &lines);
        debug_assert!(drawn.is_ok(), "drawing into a string involves nothing that can fail");
        svg
    }
}

/// The longest cell of each column, in characters.
fn column_widths(lines: &[Line]) -> [usize; HEADINGS.len()] {
    let mut widths = [0; HEADINGS.len()];
    for line in lines {
        for (width, cell) in widths.iter_mut().zip(line.cells()) {
            *width = cell.chars().count().max(*width);
        }
    }
    widths
}

impl fmt::Display for Ratings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.lines();
        let widths = column_widths(&lines);
        for line in &lines {
            if let Line::Group(title) = line {
                f.write_str(title)?;
            }
            for (column, (cell, width)) in line.cells().iter().zip(widths).enumerate() {
                match column {
                    0 => write!(f, "{cell:>width$}")?,
                    NAME_COLUMN => write!(f, "  {cell:<width$}")?,
                    _ => write!(f, "  {cell:>width$}")?,
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

const MARGIN: i32 = 16;
const ROW_HEIGHT: i32 = 26;
const CHARACTER_WIDTH: i32 = 9;
const COLUMN_GAP: i32 = 16;
const PLOT_WIDTH: i32 = 340;
const INK: RGBColor = RGBColor(31, 35, 40);
const FAINT_INK: RGBColor = RGBColor(101, 109, 118);
const STRIPE: RGBColor = RGBColor(244, 246, 248);
const GRID: RGBColor = RGBColor(214, 219, 225);
const ACCENT: RGBColor = RGBColor(9, 105, 218);

type Canvas<'a> = DrawingArea<SVGBackend<'a>, plotters::coord::Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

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
    fn new(lines: &[Line], rows: &[Rating]) -> Self {
        let mut x = MARGIN;
        let mut place = |characters: usize| {
            let edges = (x, x + CHARACTER_WIDTH * characters as i32);
            x = edges.1 + COLUMN_GAP;
            edges
        };
        let columns = column_widths(lines).map(&mut place).into();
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
        let height = 2 * MARGIN + ROW_HEIGHT * (lines.len() as i32 + 1);
        let (low, high) = ((low / step).floor() * step, (high / step).ceil() * step);
        Self { size: (width as u32, height as u32), columns, plot_left, low, high, step }
    }

    fn x(&self, elo: f64) -> i32 {
        let share = ((elo - self.low) / (self.high - self.low)).clamp(0.0, 1.0);
        self.plot_left + (share * f64::from(PLOT_WIDTH)).round() as i32
    }

    /// The middle of a line.
    fn y(line: usize) -> i32 {
        MARGIN + ROW_HEIGHT * line as i32 + ROW_HEIGHT / 2
    }

    fn draw(&self, canvas: &Canvas, lines: &[Line]) -> Drawn {
        let write = |text: &str, at, align, color: RGBColor| {
            let style = ("sans-serif", 17).into_font().color(&color);
            canvas.draw_text(text, &style.pos(Pos::new(align, VPos::Center)), at)
        };
        let (half, right) = (ROW_HEIGHT / 2, self.size.0 as i32 - MARGIN / 2);
        canvas.fill(&WHITE)?;
        for y in (1..lines.len()).step_by(2).map(Self::y) {
            canvas.draw(&Rectangle::new(
                [(MARGIN / 2, y - half), (right, y + half)],
                STRIPE.filled(),
            ))?;
        }
        for tick in 0..=((self.high - self.low) / self.step).round() as i32 {
            let elo = self.low + f64::from(tick) * self.step;
            let ends = [1, lines.len()].map(|line| (self.x(elo), Self::y(line) - half));
            canvas.draw(&PathElement::new(ends, GRID))?;
            write(&(elo as i64).to_string(), (self.x(elo), Self::y(0)), HPos::Center, FAINT_INK)?;
        }
        for (index, line) in lines.iter().enumerate() {
            let y = Self::y(index);
            let ink = if index == 0 { FAINT_INK } else { INK };
            for (column, (cell, edges)) in line.cells().iter().zip(&self.columns).enumerate() {
                match column {
                    NAME_COLUMN => write(cell, (edges.0, y), HPos::Left, ink)?,
                    _ => write(cell, (edges.1, y), HPos::Right, ink)?,
                }
            }
            match line {
                Line::Headings => {}
                Line::Group(title) => write(title, (MARGIN, y), HPos::Left, FAINT_INK)?,
                Line::Player { rating, .. } => self.draw_interval(canvas, rating, y)?,
            }
        }
        let caption = (self.plot_left + PLOT_WIDTH / 2, Self::y(lines.len()));
        write("Elo with 95% intervals", caption, HPos::Center, FAINT_INK)?;
        canvas.present()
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
