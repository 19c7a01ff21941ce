//! A score broken down by group of terms.

use std::fmt;

use tabiya_board::{Color, Position};
use tabiya_eval::Score;

use crate::evaluation::{FULL_SCALE, count_terms};
use crate::packed::{FULL_PHASE, Packed};
use crate::sink::Sink;
use crate::terms::{Group, Term};
use crate::weights::WeightTable;

/// What one group of terms gives each side, in centipawns at the position's phase, before scaling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GroupScore {
    /// The group.
    pub group: Group,
    /// What White gains from it.
    pub white: i32,
    /// What Black gains from it.
    pub black: i32,
}

impl GroupScore {
    /// White's gain less Black's.
    pub fn net(self) -> i32 {
        self.white - self.black
    }
}

/// Why a position scores as it does, from [`Hce::explain`](crate::Hce::explain). It displays as a
/// table in pawns.
///
/// Groups are rounded one by one, so their sum may miss the score by a few centipawns.
///
/// ```
/// use tabiya_hce::{Group, Hce};
///
/// let explanation = Hce::default().explain(&"4k3/p7/7P/8/8/8/P7/4K3 w - - 0 1".parse()?);
/// assert!(explanation.group(Group::PassedPawns).net() > 0);
/// println!("{explanation}");
/// # Ok::<(), tabiya_board::FenError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    sums: GroupSums,
    phase: i32,
    scale: i32,
    side_to_move: Color,
    score: Score,
}

type GroupSums = [[Packed; 2]; Group::ALL.len()];

impl Explanation {
    pub(crate) fn new(position: &Position, table: &WeightTable) -> Self {
        let mut sink = ByGroup { table, sums: GroupSums::default() };
        let stage = count_terms(position, &mut sink);
        let total = sink.sums.iter().map(|&[white, black]| white - black).sum();
        let (centipawns, scale) = stage.conclude(position, total);
        Self {
            sums: sink.sums,
            phase: stage.phase,
            scale,
            side_to_move: position.side_to_move(),
            score: Score::cp(centipawns),
        }
    }

    /// The score for the side to move, exactly as the evaluator gives it.
    pub fn score(&self) -> Score {
        self.score
    }

    /// What `group` contributes.
    pub fn group(&self, group: Group) -> GroupScore {
        let [white, black] = self.sums[group as usize].map(|sum| sum.taper(self.phase));
        GroupScore { group, white, black }
    }

    /// What each group contributes, in the order of [`Group::ALL`].
    pub fn groups(&self) -> impl Iterator<Item = GroupScore> {
        Group::ALL.iter().map(|&group| self.group(group))
    }

    /// The share of the middlegame weights, from 1 with all pieces on the board down to 0.
    pub fn phase(&self) -> f32 {
        self.phase as f32 / FULL_PHASE as f32
    }

    /// The factor on the sum of the groups: 1, or less in a drawish ending.
    pub fn scale(&self) -> f32 {
        self.scale as f32 / FULL_SCALE as f32
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:<16}{:>8}{:>8}{:>8}", "Term", "White", "Black", "Net")?;
        for row in self.groups().filter(|row| row.white != 0 || row.black != 0) {
            let [white, black, net] = [row.white, row.black, row.net()].map(|cp| cp as f32 / 100.0);
            writeln!(f, "{:<16}{white:>+8.2}{black:>+8.2}{net:>+8.2}", row.group)?;
        }
        let (phase, scale) = (100.0 * self.phase(), 100.0 * self.scale());
        writeln!(f, "Phase: {phase:.0}% middlegame. Scale: {scale:.0}%.")?;
        let side = if self.side_to_move == Color::White { "White" } else { "Black" };
        write!(f, "Score: {} for {side}, the side to move", self.score)
    }
}

struct ByGroup<'a> {
    table: &'a WeightTable,
    sums: GroupSums,
}

impl Sink for ByGroup<'_> {
    fn add(&mut self, color: Color, term: Term, entry: usize, count: i32) {
        let group = term.description().group;
        self.sums[group as usize][color.index()] += self.table[term.index(entry)] * count;
    }
}
