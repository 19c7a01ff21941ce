//! What each rating searches, and its calibrated care. `savant`'s example `levels` measures the care.

use tabiya_board::MAX_MOVES;

use crate::SkillStyle;
use crate::level::LADDER;

/// Nodes, lines and care.
type Row = (u32, u32, f64);

const ALL: u32 = MAX_MOVES as u32;

/// For each level with a handicap. The human style's nodes are for each line.
#[rustfmt::skip]
const ROWS: [(Row, Row); LADDER.len() - 1] = [
    // Human              Engine
    ((10, 12, -0.83),     (300, ALL, -0.35)),
    ((10, 12, -0.73),     (300, ALL, -0.05)),
    ((10, 12, -0.69),     (300, ALL, 0.20)),
    ((10, 12, -0.63),     (300, ALL, 0.45)),
    ((10, 11, -0.57),     (600, 17, 0.62)),
    ((15, 10, -0.51),     (700, 13, 0.77)),
    ((20, 10, -0.44),     (900, 10, 0.90)),
    ((25, 9, -0.35),      (900, 9, 0.92)),
    ((35, 8, -0.22),      (1_200, 7, 0.97)),
    ((50, 8, -0.03),      (1_500, 6, 1.03)),
    ((80, 7, 0.27),       (2_000, 5, 1.08)),
    ((140, 7, 0.65),      (2_800, 4, 1.11)),
    ((260, 6, 1.15),      (4_000, 4, 1.13)),
    ((520, 6, 1.90),      (6_000, 3, 1.14)),
    ((1700, 6, 4.00),     (10_000, 3, 1.15)),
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
