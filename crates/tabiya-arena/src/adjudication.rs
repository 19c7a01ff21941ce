//! Ending games early when both engines agree on the result.

use std::num::NonZeroU32;

use tabiya_board::{Color, GameResult};

/// A score that both engines must report for some moves in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Agreement {
    /// The threshold, in centipawns.
    pub centipawns: u32,
    /// How many moves each engine makes in the streak.
    pub moves: NonZeroU32,
}

/// When a game is ended early. By default it never is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adjudication {
    /// A win, when both engines put the same side at least this far ahead.
    pub resign: Option<Agreement>,
    /// A draw, when both engines' scores are at most this far from zero.
    pub draw: Option<Agreement>,
    /// The moves that each engine makes before a draw can be agreed.
    pub draw_after: u32,
    /// A draw, when each engine has made this many moves.
    pub max_moves: Option<NonZeroU32>,
}

impl Adjudication {
    /// The result, if any, and its reason. `scores` has one entry for each ply that the engines have
    /// played, in centipawns for White.
    pub(crate) fn judge(&self, scores: &[Option<i32>]) -> Option<(GameResult, &'static str)> {
        let moves = scores.len() / 2;
        let agreed = |rule: Option<Agreement>, holds: fn(i64, i64) -> bool| {
            rule.is_some_and(|rule| {
                let length = rule.moves.get() as usize;
                let holds = |score: i32| holds(score.into(), rule.centipawns.into());
                moves >= length
                    && scores.iter().rev().take(2 * length).all(|s| s.is_some_and(holds))
            })
        };
        if agreed(self.resign, |score, limit| score >= limit.max(1)) {
            Some((GameResult::won_by(Color::White), "White wins by adjudication"))
        } else if agreed(self.resign, |score, limit| -score >= limit.max(1)) {
            Some((GameResult::won_by(Color::Black), "Black wins by adjudication"))
        } else if moves >= self.draw_after as usize
            && agreed(self.draw, |s, limit| s.abs() <= limit)
        {
            Some((GameResult::Draw, "Draw by adjudication"))
        } else if self.max_moves.is_some_and(|most| moves >= most.get() as usize) {
            Some((GameResult::Draw, "Draw at the move limit"))
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(scores: &[i32]) -> Option<GameResult> {
        let moves = NonZeroU32::new(2).unwrap();
        let rules = Adjudication {
            resign: Some(Agreement { centipawns: 500, moves }),
            draw: Some(Agreement { centipawns: 10, moves }),
            draw_after: 3,
            max_moves: NonZeroU32::new(5),
        };
        let scores: Vec<_> = scores.iter().map(|&s| (s != SILENT).then_some(s)).collect();
        rules.judge(&scores).map(|(result, _)| result)
    }

    const SILENT: i32 = i32::MIN;

    #[test]
    fn a_win_needs_both_engines_for_the_whole_streak() {
        assert_eq!(judge(&[0, 500, 600, 500, 700]), Some(GameResult::WhiteWins));
        assert_eq!(judge(&[-500; 4]), Some(GameResult::BlackWins));
        assert_eq!(judge(&[900; 3]), None);
        assert_eq!(judge(&[900, 499, 900, 900]), None);
        assert_eq!(judge(&[900, -900, 900, -900]), None);
        assert_eq!(judge(&[900, SILENT, 900, 900]), None);
    }

    #[test]
    fn a_draw_waits_for_its_move_number() {
        assert_eq!(judge(&[0; 5]), None);
        assert_eq!(judge(&[90, 90, 10, -10, 0, 0]), Some(GameResult::Draw));
        assert_eq!(judge(&[0, 0, 0, 11, 0, 0]), None);
        assert_eq!(judge(&[50; 9]), None);
        assert_eq!(judge(&[50; 10]), Some(GameResult::Draw));
    }
}
