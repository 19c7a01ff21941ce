//! The lines in which a player scores worst.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::mem;

use serde::{Serialize, Serializer};
use tabiya_board::{Color, Game};

use super::{Explorer, Opening, Stats};
use crate::route::{Route, Routes};
use crate::tree::View;

/// The standard errors in a 95% interval.
const Z: f64 = 1.96;

/// One game says nothing about a line.
const MIN_GAMES: u32 = 2;

/// A line in which the player scores less than they otherwise do with that colour.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WeakLine {
    /// A shortest way to the position.
    #[serde(flatten)]
    pub route: Route,
    /// The player's colour.
    #[serde(serialize_with = "lower_case")]
    pub side: Color,
    /// The line's name.
    pub opening: Option<Opening>,
    /// The figures of the games that reached the position, in any order of moves.
    #[serde(flatten)]
    pub stats: Stats,
    /// The best that the player's true score may be: the top of Wilson's 95% interval.
    pub bound: f64,
    /// The player's score with this colour where the search began.
    pub overall: f64,
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn lower_case<S: Serializer>(side: &Color, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&side.to_string().to_lowercase())
}

impl Explorer {
    /// At most `count` continuations of `line`, of up to `view.plies` plies, in which the player
    /// scores worst. The lowest [`bound`](WeakLine::bound) comes first, so that many bad results
    /// weigh more than a few dreadful ones. Games that were added without a side count for both.
    ///
    /// A line is left out if its bad results are those of lines that come before it.
    ///
    /// ```
    /// use tabiya_board::{Color, Game};
    /// use tabiya_book::{ExplorerBuilder, Scope, View};
    ///
    /// let mut builder = ExplorerBuilder::new(Scope::everything());
    /// for game in ["1. b3 1-0", "1. d4 1-0", "1. d4 1-0", "1. d4 1/2-1/2", "1. e4 0-1"] {
    ///     builder.add(&game.parse()?, Some(Color::Black));
    /// }
    /// let worst = builder.build().worst(&Game::default(), &View::default(), 10);
    /// assert_eq!(worst[0].route.line, "1. d4");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn worst(&self, line: &Game, view: &View<'_>, count: usize) -> Vec<WeakLine> {
        let mut worst = Vec::new();
        for side in Color::ALL {
            worst.extend(self.worst_with(side, line, view, count));
        }
        worst.sort_by(|a, b| a.bound.total_cmp(&b.bound));
        worst.truncate(count);
        worst
    }

    fn worst_with(&self, side: Color, line: &Game, view: &View<'_>, count: usize) -> Vec<WeakLine> {
        let stats_of = |games: &[u32]| self.stats(games, side);
        let Some(overall) = stats_of(&self.games_at(line.position(), Some(side))).score else {
            return Vec::new();
        };
        let min_games = view.min_games.max(MIN_GAMES);
        let is_weak = |stats: &Stats| {
            stats.finished() >= min_games && stats.score.is_some_and(|score| score < overall)
        };

        let mut routes = Routes::new(line);
        let (mut level, mut candidates) = (vec![(0, *line.position())], Vec::new());
        for _ in 0..view.depth() {
            // A position is named after the way through its most frequent predecessor.
            level.sort_by_key(|&(games, _)| Reverse(games));
            for (_, position) in mem::take(&mut level) {
                // Rare moves are followed too, since their games may meet again.
                for (mv, _) in self.moves_at(&position, Some(side)) {
                    let next = position.play_unchecked(mv);
                    if routes.insert(&position, mv, &next) {
                        let stats = stats_of(&self.games_at(&next, Some(side)));
                        level.push((stats.games, next));
                        candidates.extend(is_weak(&stats).then(|| (bound(&stats), next, stats)));
                    }
                }
            }
        }
        // The sort is stable, so of two lines with the same games the shorter comes first.
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut listed = HashSet::new();
        let worst = candidates.into_iter().filter_map(|(bound, position, stats)| {
            let games = self.games_at(&position, Some(side));
            let others: Vec<_> = games.iter().copied().filter(|it| !listed.contains(it)).collect();
            is_weak(&stats_of(&others)).then(|| {
                listed.extend(others);
                let line = routes.to(&position);
                let (route, opening) = (Route::of(&line, view), self.opening(&line, &games, view));
                WeakLine { route, side, opening, stats, bound, overall }
            })
        });
        worst.take(count).collect()
    }
}

/// The top of Wilson's interval for the score. Draws make it a little cautious.
fn bound(stats: &Stats) -> f64 {
    let (score, games) = (stats.score.unwrap_or_default(), f64::from(stats.finished()));
    let spread = Z * (games * score * (1.0 - score) + Z * Z / 4.0).sqrt();
    (games * score + Z * Z / 2.0 + spread) / (games + Z * Z)
}
