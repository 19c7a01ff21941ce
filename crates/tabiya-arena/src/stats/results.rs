//! Counts of results between players.

use std::collections::{BTreeMap, HashMap};

use tabiya_board::{Color, GameResult};

use super::{ELO_PER_LOGIT, Z_95};

/// The results between two players, from the side of the first.
///
/// ```
/// use tabiya_arena::Results;
/// use tabiya_board::GameResult::{Draw, WhiteWins};
///
/// let mut results = Results::default();
/// for _ in 0..10 {
///     results.add_pair("new", "old", [WhiteWins, Draw]);
///     results.add_pair("new", "old", [Draw, Draw]);
/// }
/// let games = results.between("new", "old");
/// assert_eq!((games.wins, games.pairs), (10, [0, 0, 10, 10, 0]));
/// assert!(games.likelihood_of_superiority() > 0.99);
/// ```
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
    /// The ways to choose two of the games that are the same move for move.
    coincidences: u64,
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

    /// The likelihood of superiority (LOS): the chance, from 0 to 1, that the first player is the stronger.
    #[doc(alias = "LOS")]
    pub fn likelihood_of_superiority(&self) -> f64 {
        if self.games() == 0 {
            return 0.5;
        }
        let lead = self.points() - self.games() as f64 / 2.0;
        normal_distribution(lead / self.variance(self.score(), 0.25).sqrt())
    }

    /// The lead in normalized Elo and its 95% margin, unless all pairs ended alike.
    ///
    /// It is the lead in score divided by the deviation of a game's score, times 800 / ln 10.
    #[doc(alias = "nElo")]
    pub fn normalized_elo(&self) -> Option<(f64, f64)> {
        let (games, unit) = (self.games() as f64, 2.0 * ELO_PER_LOGIT);
        let deviation = (self.squared_residuals(self.score()) / games).sqrt();
        let margin = Z_95 * unit * (self.multiplicity() / games).sqrt();
        (deviation > 1e-9).then(|| (unit * (self.score() - 0.5) / deviation, margin))
    }

    fn score(&self) -> f64 {
        self.points() / self.games() as f64
    }

    /// The variance of the points, around a score of `expected` a game. A pair is one observation, and so
    /// are all copies of a game.
    ///
    /// A fit follows its data and so hides up to one observation's scatter. That is put back at `hidden`
    /// a game, which keeps the error bars of short or uniform matches wide enough.
    pub(super) fn variance(&self, expected: f64, hidden: f64) -> f64 {
        let observations = self.pairs.iter().chain(&self.singles).sum::<u64>() as f64;
        let copies = self.multiplicity();
        let hidden = hidden * copies * self.games() as f64 / observations;
        copies * (self.squared_residuals(expected) + hidden)
    }

    fn squared_residuals(&self, expected: f64) -> f64 {
        let squares = |counts: &[u64], games: f64| -> f64 {
            let residual = |half_points: usize| half_points as f64 / 2.0 - games * expected;
            counts.iter().enumerate().map(|(i, &n)| n as f64 * residual(i).powi(2)).sum()
        };
        squares(&self.pairs, 2.0) + squares(&self.singles, 1.0)
    }

    /// How often a game occurs, averaged over all games: 1 without repeats.
    fn multiplicity(&self) -> f64 {
        1.0 + 2.0 * self.coincidences as f64 / self.games() as f64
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

/// The standard normal distribution function, from its series.
fn normal_distribution(z: f64) -> f64 {
    let z = z.clamp(-8.0, 8.0);
    let (mut term, mut sum) = (z, z);
    for odd in (3..400).step_by(2) {
        term *= z * z / f64::from(odd);
        sum += term;
    }
    (0.5 + sum * (-z * z / 2.0).exp() / std::f64::consts::TAU.sqrt()).clamp(0.0, 1.0)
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

    /// Notes that a game has been played `earlier` times before.
    pub(crate) fn count_repeat(&mut self, white: usize, black: usize, earlier: u64) {
        if let Some((encounter, _)) = self.entry(white, black) {
            encounter.coincidences += earlier;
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
