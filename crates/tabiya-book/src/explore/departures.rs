//! Where a player's games leave a repertoire.

use std::collections::BTreeMap;

use serde::Serialize;
use tabiya_board::{Color, Game, Key, Move, Position};

use super::{Explorer, Opening, Stats};
use crate::repertoire::Repertoire;
use crate::route::{Route, Routes};
use crate::tree::View;

/// A move of the player's to which a repertoire has no answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Departure {
    /// The line, which ends with the move.
    #[serde(flatten)]
    pub route: Route,
    /// The move.
    pub san: String,
    /// The chance that a game goes this way, if one side keeps to the repertoire and the player
    /// chooses each move as often as in the games.
    pub chance: f64,
    /// Whether the repertoire's line simply ends here, rather than expecting other moves.
    pub is_past_end: bool,
    /// The line's name.
    pub opening: Option<Opening>,
    /// The figures of the games in which the player made the move.
    #[serde(flatten)]
    pub stats: Stats,
}

impl Explorer {
    /// Where the player, with the colour `side`, leaves a repertoire for the other colour: the
    /// likeliest first. A move that transposes to another of its lines does not leave it.
    ///
    /// The whole repertoire is followed, whatever `view.plies` is.
    ///
    /// ```
    /// use tabiya_board::Color;
    /// use tabiya_book::{ExplorerBuilder, Repertoire, Scope, View};
    ///
    /// let mut repertoire = Repertoire::default();
    /// repertoire.add(&"1. e4 e5 2. Nf3 *".parse()?);
    /// let mut builder = ExplorerBuilder::new(Scope::of_repertoire(&repertoire));
    /// for game in ["1. e4 e5 *", "1. e4 c5 *", "1. d4 d5 *"] {
    ///     builder.add(&game.parse()?, Some(Color::Black));
    /// }
    /// let departures = builder.build().departures(&repertoire, Color::Black, &View::default());
    /// assert_eq!((&*departures[0].route.line, departures[0].chance), ("1. e4 c5", 0.5));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn departures(
        &self,
        repertoire: &Repertoire,
        side: Color,
        view: &View<'_>,
    ) -> Vec<Departure> {
        let mut departures = BTreeMap::new();
        for start in repertoire.starts() {
            self.follow(repertoire, start, side, view, &mut departures);
        }
        let mut departures: Vec<_> = departures.into_values().collect();
        departures.sort_by(|a, b| {
            let by_games = || b.stats.games.cmp(&a.stats.games);
            b.chance.total_cmp(&a.chance).then_with(by_games).then(a.route.line.cmp(&b.route.line))
        });
        departures
    }

    /// Spreads a chance of 1 from `start` through the repertoire, ply by ply.
    fn follow(
        &self,
        repertoire: &Repertoire,
        start: &Position,
        side: Color,
        view: &View<'_>,
        departures: &mut BTreeMap<(Key, Move), Departure>,
    ) {
        let mut routes = Routes::new(&Game::from(*start));
        let mut level = vec![(*start, 1.0)];
        // A repertoire may repeat moves, so the levels need not run out.
        for _ in 0..crate::MAX_TREE_PLIES {
            let mut next_level = BTreeMap::new();
            let mut pass_on = |routes: &mut Routes, position: &Position, mv, chance: f64| {
                let next = position.play_unchecked(mv);
                routes.insert(position, mv, &next);
                next_level.entry(next.key()).or_insert((next, 0.0)).1 += chance;
            };
            for (position, chance) in level {
                if position.side_to_move() != side {
                    for (mv, share) in repertoire.advice(&position) {
                        pass_on(&mut routes, &position, mv, chance * share);
                    }
                    continue;
                }
                let moves = self.moves_at(&position, Some(side));
                let total: usize = moves.iter().map(|(_, games)| games.len()).sum();
                for (mv, games) in moves {
                    let chance = chance * games.len() as f64 / total as f64;
                    if repertoire.advises(&position.play_unchecked(mv)) {
                        pass_on(&mut routes, &position, mv, chance);
                    } else if games.len() >= view.min_games as usize {
                        let departure =
                            departures.entry((position.key(), mv)).or_insert_with(|| {
                                self.departure(repertoire, routes.to(&position), mv, &games, view)
                            });
                        departure.chance += chance;
                    }
                }
            }
            level = next_level.into_values().collect();
            // A position is then named by its likeliest line.
            level.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
    }

    fn departure(
        &self,
        repertoire: &Repertoire,
        mut line: Game,
        mv: Move,
        games: &[u32],
        view: &View<'_>,
    ) -> Departure {
        let position = *line.position();
        let expected = repertoire.frequencies(&position);
        line.play(mv).expect("the explorer gives only legal moves");
        Departure {
            route: Route::of(&line, view),
            san: position.san(mv).to_string(),
            chance: 0.0,
            is_past_end: expected.is_empty() || expected.iter().any(|&(other, _)| other == mv),
            opening: self.opening(&line, games, view),
            stats: self.stats(games, position.side_to_move()),
        }
    }
}
