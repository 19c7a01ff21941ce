//! Q-learning: carrying scores from the end of a game towards its start.

use tabiya_board::{Color, GameResult, Key, Move};
use tabiya_eval::Score;

use crate::entry::{Entry, Record};
use crate::table::Table;

/// What a win, or a proof of one, is worth to the estimates before it, in centipawns.
const WIN: i32 = 1000;
/// A game without a result was decisive if its last score is this far from zero.
pub(crate) const DECISIVE: i32 = 300;

/// How a finished game changes the values of its moves. From the last move to the first,
///
/// ```text
/// value = (1 - alpha) * value + alpha * gamma * next value
/// ```
///
/// where the next value is negated if it is the other side's. A mate keeps its score, and counts
/// as 10 pawns for the estimate before it, as a known win does for the last move.
///
/// ```
/// let mut backup = tabiya_experience::Backup::default();
/// assert_eq!((backup.alpha, backup.gamma), (0.5, 0.99));
/// backup.draws = true;
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Backup {
    /// The learning rate, from 0 to 1. The default is 0.5.
    pub alpha: f64,
    /// The discount, from 0 to 1. The default is 0.99.
    pub gamma: f64,
    /// Whether to learn from drawn and unfinished games too. The default is not to.
    pub draws: bool,
}

impl Default for Backup {
    fn default() -> Self {
        Self { alpha: 0.5, gamma: 0.99, draws: false }
    }
}

/// One searched position of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub(crate) key: Key,
    pub(crate) mover: Color,
    pub(crate) mv: Move,
    pub(crate) score: Score,
    /// Whether the table has a record for it, rather than the score holding only in this game.
    pub(crate) is_stored: bool,
    /// Whether the game came here by the move of the step before.
    pub(crate) follows: bool,
}

impl Backup {
    /// Whether a game that ended so is learned from.
    pub(crate) fn applies(&self, steps: &[Step], result: Option<GameResult>) -> bool {
        match (steps, result) {
            ([], _) | ([_], None) => false,
            (_, Some(result)) => self.draws || result != GameResult::Draw,
            ([.., last], None) => self.draws || last.score.raw().abs() >= DECISIVE,
        }
    }

    /// The records as the game leaves them, last move first.
    pub(crate) fn run(
        &self,
        table: &Table,
        steps: &[Step],
        result: Option<GameResult>,
    ) -> Vec<Record> {
        let mut records = Vec::new();
        // What the next step is worth, and to whom.
        let mut next = result.map(|result| match result.winner() {
            Some(winner) => (Score::mate_in(0), winner),
            None => (Score::ZERO, Color::White),
        });
        let end = next.or(steps.last().map(|last| (last.score, last.mover)));
        let has_won = |mover| {
            end.is_some_and(|(worth, side)| {
                if side == mover { worth } else { -worth }.raw() >= DECISIVE
            })
        };
        let (mut was_played, mut ends_line) = (true, true);
        for step in steps.iter().rev() {
            let stored = table.get(step.key, step.mv).filter(|_| step.is_stored);
            let mut value = stored.map_or(step.score, |entry| entry.value);
            // What came after another move says nothing about this one.
            if was_played {
                if let Some((worth, side)) = next {
                    value = self.blend(value, if side == step.mover { worth } else { -worth });
                }
                // Where the table loses sight of a game, the value alone tells later ones whether it won.
                if ends_line && !has_won(step.mover) && !value.is_decisive() {
                    value = value.min(Score::cp(DECISIVE - 1));
                }
                records.extend(stored.map(|entry| Record {
                    key: step.key,
                    entry: Entry { value, games: entry.games.saturating_add(1), ..entry },
                }));
            }
            ends_line = stored.is_none();
            (next, was_played) = (Some((value, step.mover)), step.follows);
        }
        records
    }

    /// The records as a game leaves them that is not learned from. It is counted, so that the next one
    /// can try something else.
    pub(crate) fn count(table: &Table, steps: &[Step], result: Option<GameResult>) -> Vec<Record> {
        Self { alpha: 0.0, ..Self::default() }.run(table, steps, result)
    }

    fn blend(&self, value: Score, next: Score) -> Score {
        if value.is_decisive() {
            return value;
        }
        let target = match next.raw() {
            estimate if !next.is_decisive() => estimate,
            1.. => value.raw().max(WIN),
            _ => value.raw().min(-WIN),
        };
        let rate = |rate: f64| if rate.is_nan() { 0.0 } else { rate.clamp(0.0, 1.0) };
        let (alpha, gamma) = (rate(self.alpha), rate(self.gamma));
        let blended = (1.0 - alpha) * f64::from(value.raw()) + alpha * gamma * f64::from(target);
        Score::cp(blended.round() as i32)
    }
}
