//! The rating table as rows of cells, and as text.

use std::fmt;

use crate::text::printable;
use crate::{Rating, Ratings};

const HEADINGS: [&str; 9] = ["Rank", "Name", "Elo", "+", "-", "games", "score", "oppo.", "draws"];
pub(crate) const NAME_COLUMN: usize = 1;

/// One row of the table.
pub(crate) enum Row<'a> {
    Headings,
    /// Introduces a group when there are several.
    Group(String),
    Player {
        rank: usize,
        rating: &'a Rating,
    },
}

impl Row<'_> {
    pub(crate) fn cells(&self) -> Vec<String> {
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
    pub(crate) fn table(&self) -> Vec<Row<'_>> {
        let groups: Vec<_> = self.rows().chunk_by(|a, b| a.group == b.group).collect();
        let mut table = vec![Row::Headings];
        for (number, group) in (1..).zip(&groups) {
            if groups.len() > 1 {
                table.push(Row::Group(format!("Group {number} (no games against other groups)")));
            }
            table.extend((1..).zip(*group).map(|(rank, rating)| Row::Player { rank, rating }));
        }
        table
    }
}

/// The longest cell of each column, in characters.
pub(crate) fn column_widths(table: &[Row]) -> [usize; HEADINGS.len()] {
    let mut widths = [0; HEADINGS.len()];
    for row in table {
        for (width, cell) in widths.iter_mut().zip(row.cells()) {
            *width = cell.chars().count().max(*width);
        }
    }
    widths
}

impl fmt::Display for Ratings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let table = self.table();
        let widths = column_widths(&table);
        for row in &table {
            if let Row::Group(title) = row {
                f.write_str(title)?;
            }
            for (column, (cell, width)) in row.cells().iter().zip(widths).enumerate() {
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
