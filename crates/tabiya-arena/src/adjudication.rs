//! Ending games early on the engines' scores.

use std::num::NonZeroU32;

use tabiya_board::{Color, GameResult, Position};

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
    /// Whether the loser's own scores are enough for `resign`.
    pub resign_one_sided: bool,
    /// A draw, when both engines' scores are at most this far from zero.
    pub draw: Option<Agreement>,
    /// The moves that each engine makes before a draw can be agreed.
    pub draw_after: u32,
    /// The move number, counting the opening, that must be complete before a draw can be agreed.
    pub draw_after_move: u32,
    /// A draw, when each engine has made this many moves.
    pub max_moves: Option<NonZeroU32>,
}

impl Adjudication {
    /// The result, if any, and its reason. `scores` has one entry for each ply that the engines have
    /// played to reach `position`, in centipawns for White.
    pub(crate) fn judge(
        &self,
        scores: &[Option<i32>],
        position: &Position,
    ) -> Option<(GameResult, &'static str)> {
        let moves = scores.len() / 2;
        let agreed = |rule: Option<Agreement>, holds: fn(i64, i64) -> bool| {
            rule.is_some_and(|rule| {
                let length = rule.moves.get() as usize;
                let holds = |score: i32| holds(score.into(), rule.centipawns.into());
                moves >= length
                    && scores.iter().rev().take(2 * length).all(|s| s.is_some_and(holds))
            })
        };
        let has_lost = |side: Color| {
            let is_behind: fn(i64, i64) -> bool = match side {
                Color::White => |score, limit| -score >= limit.max(1),
                Color::Black => |score, limit| score >= limit.max(1),
            };
            let Some(rule) = self.resign.filter(|_| self.resign_one_sided) else {
                return agreed(self.resign, is_behind);
            };
            let own = scores.iter().rev().step_by(2);
            let streak =
                own.take_while(|s| s.is_some_and(|s| is_behind(s.into(), rule.centipawns.into())));
            side != position.side_to_move() && streak.count() >= rule.moves.get() as usize
        };
        if has_lost(Color::Black) {
            Some((GameResult::won_by(Color::White), "White wins by adjudication"))
        } else if has_lost(Color::White) {
            Some((GameResult::won_by(Color::Black), "Black wins by adjudication"))
        } else if moves >= self.draw_after as usize
            && position.fullmove_number() > self.draw_after_move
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
            ..Adjudication::default()
        };
        let scores: Vec<_> = scores.iter().map(|&s| (s != SILENT).then_some(s)).collect();
        rules.judge(&scores, &Position::start()).map(|(result, _)| result)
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
    fn an_engine_may_resign_alone_and_a_draw_may_wait_for_the_games_own_move_number() {
        let rule = |centipawns| Some(Agreement { centipawns, moves: NonZeroU32::new(2).unwrap() });
        let rules = Adjudication {
            resign: rule(500),
            resign_one_sided: true,
            draw: rule(10),
            draw_after_move: 40,
            ..Adjudication::default()
        };
        let judge = |scores: [i32; 4], state: &str| {
            let position = format!("4k3/p7/8/8/8/8/P7/4K3 {state}").parse().unwrap();
            rules.judge(&scores.map(Some), &position).map(|(result, _)| result)
        };
        assert_eq!(judge([0, 500, 0, 600], "w - - 0 9"), Some(GameResult::WhiteWins));
        assert_eq!(judge([0, -500, 0, -600], "b - - 0 9"), Some(GameResult::BlackWins));
        assert_eq!(judge([0, 500, 0, 600], "b - - 0 9"), None);
        assert_eq!(judge([900, 499, 900, 900], "w - - 0 9"), None);
        assert_eq!(judge([0; 4], "b - - 0 40"), None);
        assert_eq!(judge([0; 4], "w - - 0 41"), Some(GameResult::Draw));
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
