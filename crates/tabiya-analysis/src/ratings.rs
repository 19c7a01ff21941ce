//! Each player's rating over several games.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tabiya_board::Color;
use tabiya_skill::{Estimate, Rating};

use crate::review::Review;

/// Pools the [`estimates`](Review::estimates) of games by the players' names, whatever their case.
#[derive(Clone, Debug, Default)]
pub struct Ratings(BTreeMap<Option<String>, (String, usize, Estimate)>);

impl Ratings {
    /// Adds the moves of `side`, which is one person's however the games spell the name, or else those of
    /// both sides. A side without a name is left out, since it may be someone else in every game.
    pub fn add(&mut self, review: &Review, estimates: &[Estimate; 2], side: Option<Color>) {
        for (color, tag) in Color::ALL.into_iter().zip(["White", "Black"]) {
            if let Some(name) = review.tag(tag).filter(|_| side.is_none_or(|side| side == color)) {
                let entry = self.0.entry(side.is_none().then(|| name.to_lowercase()));
                let (_, games, pooled) =
                    entry.or_insert_with(|| (name.to_owned(), 0, Estimate::default()));
                *games += 1;
                *pooled += &estimates[color as usize];
            }
        }
    }

    /// The name, games and rating of each player who has several games, those with the most first.
    pub fn players(&self) -> Vec<(&str, usize, Rating)> {
        let regulars = self.0.values().filter(|(_, games, _)| *games > 1);
        let mut players: Vec<_> = regulars
            .filter_map(|(name, games, pooled)| Some((&**name, *games, pooled.rating()?)))
            .collect();
        players.sort_by_key(|&(_, games, _)| Reverse(games));
        players
    }
}
