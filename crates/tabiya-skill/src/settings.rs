//! What each rating searches, and its calibrated care. `savant`'s example `levels` measures the care.

use crate::SkillStyle;
use crate::level::LADDER;

/// Nodes, lines and care.
type Row = (u32, u32, f64);

/// For each level with a handicap. The human style's nodes are for each line.
#[rustfmt::skip]
const ROWS: [(Row, Row); LADDER.len() - 1] = [
    // Human              Engine
    ((10, 12, 0.60),     (300, 256, 0.5)),
    ((10, 12, 0.70),     (300, 256, 0.6)),
    ((10, 12, 0.80),     (300, 256, 0.7)),
    ((10, 12, 0.90),     (300, 256, 0.8)),
    ((10, 12, 1.00),     (450, 24, 0.9)),
    ((20, 11, 1.04),     (500, 22, 1.0)),
    ((30, 10, 1.10),     (600, 19, 1.2)),
    ((40, 9, 1.15),      (700, 16, 1.4)),
    ((60, 8, 1.20),      (900, 13, 1.6)),
    ((90, 8, 1.30),      (1_100, 11, 1.8)),
    ((130, 7, 1.40),     (1_200, 9, 2.0)),
    ((200, 7, 1.60),     (1_500, 8, 2.3)),
    ((300, 6, 1.90),     (2_000, 7, 2.6)),
    ((450, 6, 2.30),     (2_700, 6, 3.0)),
    ((700, 6, 3.00),     (4_000, 5, 4.0)),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub(crate) nodes: u64,
    pub(crate) lines: usize,
    pub(crate) care: f64,
}

impl Settings {
    /// Interpolates between the two levels around `rating`, which must be within the ladder.
    pub(crate) fn at(style: SkillStyle, rating: u32) -> Self {
        let above = LADDER.partition_point(|level| level.1 < rating).max(1);
        let (from, to) = (LADDER[above - 1].1, LADDER[above].1);
        let share = f64::from(rating - from) / f64::from(to - from);
        let between = |low: f64, high: f64| low + share * (high - low);
        let [low, high] = [ROWS[above - 1], ROWS[above]].map(|(human, engine)| match style {
            SkillStyle::Human => human,
            SkillStyle::Engine => engine,
        });
        Self {
            nodes: between(low.0.into(), high.0.into()).round() as u64,
            lines: between(low.1.into(), high.1.into()).round() as usize,
            care: between(low.2, high.2),
        }
    }
}
