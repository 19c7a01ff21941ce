//! One game of self-play, and when to call its result.

use tabiya_board::{Color, Ending, Game, GameResult};
use tabiya_eval::Score;

use crate::interrupt::Interrupt;
use crate::run::Failure;
use crate::scoring::Scorer;
use crate::shard::Record;

/// A win is called when both sides have agreed on a winning score for this many plies...
const WIN_PLIES: usize = 5;
/// ...and there are more men than this. Endings are where a high score is most often wrong.
const FEW_MEN: u32 = 7;
/// A draw is called when the score has been within [`DRAW_SCORE`] for this many plies...
const DRAW_PLIES: usize = 10;
const DRAW_SCORE: i32 = 10;
/// ...in a game at least this long.
const DRAW_EARLIEST_PLY: usize = 70;
/// A game this long is called even if it was to be played out.
const LONGEST_GAME: usize = 600;
/// So is one with this many plies in the tablebases, which would only add more of the same.
const LONGEST_IN_TABLES: usize = 40;

/// How a game may end before the rules end it.
#[derive(Clone, Copy)]
pub(crate) struct Adjudication {
    pub(crate) win_score: i32,
    /// Whether only its length may end it.
    pub(crate) play_out: bool,
}

/// Plays `game` to a result. `scorers` take turns, the first for the side to move; one alone plays
/// both sides.
pub(crate) fn play_game(
    mut game: Game,
    scorers: &mut [&mut Scorer<'_>],
    adjudication: Adjudication,
    interrupt: &Interrupt,
) -> Result<Record, Failure> {
    let Adjudication { win_score, play_out } = adjudication;
    let mut record = Record::new(*game.position());
    let mut plies_in_tables = 0;
    while record.result.is_none() {
        interrupt.check()?;
        let turn = record.plies().len() % scorers.len();
        let scored = scorers[turn].search(&game)?.ok_or("the search found no move")?;
        record.push(scored.best_move, Some(scored.score))?;
        game.play(scored.best_move)?;

        let by_rules = game.ending().map(Ending::result);
        plies_in_tables += usize::from(scored.exact.is_some());
        record.result = if scored.exact.is_some() {
            // A win that a shallow search cannot bring home is still a win.
            let is_over = by_rules.is_some() || !play_out || plies_in_tables >= LONGEST_IN_TABLES;
            scored.exact.filter(|_| is_over)
        } else if by_rules.is_none() && (!play_out || record.plies().len() >= LONGEST_GAME) {
            adjudicate(&record, win_score)
        } else {
            by_rules
        };
        record.adjudicated = record.result != by_rules && record.result.is_some();
    }
    Ok(record)
}

/// The result that the last scores of an unfinished game call for, if any.
fn adjudicate(record: &Record, win_score: i32) -> Option<GameResult> {
    let plies = record.plies();
    let last_mover: Color = !record.end().side_to_move();
    let lately = |count: usize, holds: &dyn Fn(i32) -> bool| {
        let scores = plies.iter().rev().map(|(_, score)| score.map_or(0, Score::raw));
        let for_last_mover = scores.zip([1, -1].into_iter().cycle()).map(|(s, sign)| s * sign);
        plies.len() >= count && for_last_mover.take(count).all(holds)
    };
    let may_be_won = record.end().occupied().count() > FEW_MEN;
    if may_be_won && lately(WIN_PLIES, &|score| score >= win_score) {
        Some(GameResult::won_by(last_mover))
    } else if may_be_won && lately(WIN_PLIES, &|score| score <= -win_score) {
        Some(GameResult::won_by(!last_mover))
    } else {
        let level = plies.len() >= DRAW_EARLIEST_PLY
            && lately(DRAW_PLIES, &|score| score.abs() <= DRAW_SCORE);
        (level || plies.len() >= LONGEST_GAME).then_some(GameResult::Draw)
    }
}
