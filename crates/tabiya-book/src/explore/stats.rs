//! The figures of a set of games.

use serde::Serialize;
use tabiya_board::{Color, GameResult};
use tabiya_pgn::Date;

use super::games::Facts;

/// How far a performance lies from the opponents' rating at most, as in FIDE's table. A perfect
/// score would otherwise be worth infinitely much.
const MAX_RATING_GAP: f64 = 800.0;

/// The figures of the games that reached a position or played a move.
///
/// *The player* is the one who is being studied, whatever their colour, or else whoever is to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// All the games, finished or not.
    pub games: u32,
    /// White's wins.
    pub white: u32,
    /// Draws.
    pub draws: u32,
    /// Black's wins.
    pub black: u32,
    /// Games without a result.
    pub unfinished: u32,
    /// The player's wins.
    pub wins: u32,
    /// The player's losses.
    pub losses: u32,
    /// The player's points for each finished game, from 0 to 1.
    pub score: Option<f64>,
    /// The player's average rating, over the games that give it.
    pub rating: Option<u32>,
    /// The opponents' average rating, over the games that give it.
    pub opponent_rating: Option<u32>,
    /// The rating that would expect the player's score, over the finished games with a rated
    /// opponent.
    pub performance: Option<i32>,
    /// The year of the newest game that has a date.
    pub last_year: Option<u16>,
}

impl Stats {
    pub(super) fn of<'a>(games: impl IntoIterator<Item = &'a Facts>, mover: Color) -> Self {
        let mut stats = Self::default();
        let [mut score, mut rating, mut opponents, mut rated_score, mut rated_opponents] =
            [Mean::default(); 5];
        for game in games {
            let player = game.side.unwrap_or(mover);
            let opponent = game.elos[(!player).index()];
            stats.games += 1;
            stats.last_year = stats.last_year.max(game.date.map(Date::year));
            rating.add(game.elos[player.index()]);
            opponents.add(opponent);
            *match game.result {
                Some(GameResult::WhiteWins) => &mut stats.white,
                Some(GameResult::Draw) => &mut stats.draws,
                Some(GameResult::BlackWins) => &mut stats.black,
                None => &mut stats.unfinished,
            } += 1;
            let Some(result) = game.result else { continue };
            stats.wins += u32::from(result.winner() == Some(player));
            stats.losses += u32::from(result.winner() == Some(!player));
            score.add(Some(result.points(player)));
            rated_score.add(opponent.map(|_| result.points(player)));
            rated_opponents.add(opponent);
        }
        stats.score = score.get();
        stats.rating = rating.get().map(|mean| mean.round() as u32);
        stats.opponent_rating = opponents.get().map(|mean| mean.round() as u32);
        stats.performance = rated_opponents.get().zip(rated_score.get()).map(|(elo, score)| {
            let gap = 400.0 * (score / (1.0 - score)).log10();
            (elo + gap.clamp(-MAX_RATING_GAP, MAX_RATING_GAP)).round() as i32
        });
        stats
    }

    /// The games that have a result.
    pub fn finished(&self) -> u32 {
        self.games - self.unfinished
    }
}

#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: u32,
}

impl Mean {
    fn add(&mut self, value: Option<impl Into<f64>>) {
        if let Some(value) = value {
            self.sum += value.into();
            self.count += 1;
        }
    }

    fn get(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / f64::from(self.count))
    }
}
