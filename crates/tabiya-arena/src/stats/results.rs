//! Counts of results between players.

use std::collections::{BTreeMap, HashMap};

use tabiya_board::{Color, GameResult};

/// The results between two players, from the side of the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Encounter {
    /// Games won, paired or not.
    pub wins: u64,
    /// Games drawn, paired or not.
    pub draws: u64,
    /// Games lost, paired or not.
    pub losses: u64,
    /// The pentanomial: pairs of games in which the player scored 0, ½, 1, 1½ and 2 points.
    pub pairs: [u64; 5],
    /// Games outside any pair in which the player scored 0, ½ and 1 point.
    pub singles: [u64; 3],
}

impl Encounter {
    /// The number of games.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The points scored, a draw counting as a half.
    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The same games from the other player's side.
    #[must_use]
    pub fn reversed(mut self) -> Self {
        std::mem::swap(&mut self.wins, &mut self.losses);
        self.pairs.reverse();
        self.singles.reverse();
        self
    }

    /// Counts a game and returns the half points that `side` took from it.
    fn count(&mut self, result: GameResult, side: Color) -> usize {
        let (counter, half_points) = match result.winner() {
            None => (&mut self.draws, 1),
            Some(winner) if winner == side => (&mut self.wins, 2),
            Some(_) => (&mut self.losses, 0),
        };
        *counter += 1;
        half_points
    }
}

/// The results between any number of named players.
///
/// A game of a player against itself says nothing about strength and is not counted.
#[derive(Clone, Debug, Default)]
pub struct Results {
    names: Vec<String>,
    indices: HashMap<String, usize>,
    /// Keyed by the lower index first, and seen from that player's side.
    encounters: BTreeMap<(usize, usize), Encounter>,
}

impl Results {
    /// The players, in order of first appearance.
    pub fn players(&self) -> &[String] {
        &self.names
    }

    /// Counts a game that is not part of a pair.
    pub fn add_game(&mut self, white: &str, black: &str, result: GameResult) {
        let (white, black) = (self.enrol(white), self.enrol(black));
        self.count_game(white, black, result);
    }

    pub(crate) fn count_game(&mut self, white: usize, black: usize, result: GameResult) {
        if let Some((encounter, side)) = self.entry(white, black) {
            let half_points = encounter.count(result, side);
            encounter.singles[half_points] += 1;
        }
    }

    /// Counts two games from one opening: `white` had White in the first and Black in the second.
    pub fn add_pair(&mut self, white: &str, black: &str, results: [GameResult; 2]) {
        let (white, black) = (self.enrol(white), self.enrol(black));
        self.count_pair(white, black, results);
    }

    pub(crate) fn count_pair(
        &mut self,
        white: usize,
        black: usize,
        [first, second]: [GameResult; 2],
    ) {
        if let Some((encounter, side)) = self.entry(white, black) {
            let half_points = encounter.count(first, side) + encounter.count(second, !side);
            encounter.pairs[half_points] += 1;
        }
    }

    /// The results of `player` against `opponent`; all zero if they have not met.
    pub fn between(&self, player: &str, opponent: &str) -> Encounter {
        let (Some(&a), Some(&b)) = (self.indices.get(player), self.indices.get(opponent)) else {
            return Encounter::default();
        };
        let encounter = self.encounters.get(&(a.min(b), a.max(b))).copied().unwrap_or_default();
        if a < b { encounter } else { encounter.reversed() }
    }

    pub(crate) fn encounters(&self) -> impl Iterator<Item = (usize, usize, Encounter)> {
        self.encounters.iter().map(|(&(a, b), &encounter)| (a, b, encounter))
    }

    /// The index of a player, who is added if new.
    pub(crate) fn enrol(&mut self, name: &str) -> usize {
        self.indices.get(name).copied().unwrap_or_else(|| {
            self.indices.insert(name.to_owned(), self.names.len());
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }

    /// The two players' encounter, and the colour of the one from whose side it is kept.
    fn entry(&mut self, white: usize, black: usize) -> Option<(&mut Encounter, Color)> {
        let side = if white < black { Color::White } else { Color::Black };
        let key = (white.min(black), white.max(black));
        (white != black).then(|| (self.encounters.entry(key).or_default(), side))
    }
}
