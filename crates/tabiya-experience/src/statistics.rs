//! Counting what a table holds.

use std::fmt;

use serde::Serialize;

use crate::entry::{Flags, Record};
use crate::table::Table;

/// What a [`Table`] holds. It displays as a short report.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// Pairs of a position and a move.
    pub records: usize,
    /// Different keys.
    pub positions: usize,
    /// Records that games were backed up through.
    pub learned: usize,
    /// Records that came from ShashChess or BrainLearn.
    pub imported: usize,
    /// Records of profiles other than the default one.
    pub other_profiles: usize,
    /// Imported games that have been backed up.
    pub imported_games: usize,
    /// The size of its file, if it has one.
    pub bytes: u64,
    /// The bytes of that file which could not be read.
    pub damaged_bytes: u64,
    /// The number of records of each depth, from 0 to the greatest.
    pub depths: Vec<usize>,
}

impl Table {
    /// Counts the records.
    pub fn statistics(&self) -> Statistics {
        let mut statistics = Statistics {
            records: self.records().len(),
            imported_games: self.game_markers().len(),
            ..Statistics::default()
        };
        for Record { key, entry } in self.records() {
            statistics.positions += usize::from(self.entries(*key).next() == Some(entry));
            statistics.learned += usize::from(entry.games > 0);
            statistics.imported += usize::from(entry.flags.has(Flags::SHASHCHESS));
            statistics.other_profiles += usize::from(entry.flags.tag() != 0);
            let depth = usize::from(entry.depth);
            if statistics.depths.len() <= depth {
                statistics.depths.resize(depth + 1, 0);
            }
            statistics.depths[depth] += 1;
        }
        statistics
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { records, positions, learned, imported, other_profiles, bytes, .. } = self;
        writeln!(f, "{records} records of {positions} positions, in {bytes} bytes")?;
        writeln!(f, "{learned} have learned from games, {imported} are imported from ShashChess")?;
        if *other_profiles > 0 {
            writeln!(f, "{other_profiles} belong to other evaluators or to forced styles")?;
        }
        write!(f, "\ndepth    records")?;
        let mut depths = self.depths.iter().enumerate().filter(|&(_, &count)| count > 0);
        depths.try_for_each(|(depth, count)| write!(f, "\n{depth:>5} {count:>10}"))
    }
}
