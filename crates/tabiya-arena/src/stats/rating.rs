//! Ratings for any number of players.

use std::cmp::Reverse;
use std::str::FromStr;

use super::fit::{Fit, Link};
use super::graph::Graph;
use super::results::Results;
use super::{ELO_PER_LOGIT, Z_95};

/// The most players that one table rates. Each player's error bar takes a few passes over all pairings.
pub const MAX_PLAYERS: usize = 3_000;

/// A player whose rating is given, so that all others are measured from it.
#[derive(Clone, Debug, PartialEq)]
pub struct Anchor {
    name: String,
    elo: f64,
}

impl Anchor {
    /// Fixes the player `name` at `elo`.
    pub fn new(name: impl Into<String>, elo: i32) -> Self {
        Self { name: name.into(), elo: elo.into() }
    }

    /// The player's name.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// Reads `NAME=ELO`, or `NAME` for a rating of zero.
impl FromStr for Anchor {
    type Err = std::convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let rated = text.rsplit_once('=').and_then(|(name, elo)| Some((name, elo.parse().ok()?)));
        let (name, elo) = rated.unwrap_or((text, 0));
        Ok(Self::new(name, elo))
    }
}

/// Why ratings could not be computed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RatingError {
    /// The anchor is not among the players.
    #[error("the anchor {0:?} is not among the players")]
    UnknownAnchor(String),
    /// There are more than [`MAX_PLAYERS`] players.
    #[error("{0} players are more than the {MAX_PLAYERS} that one table can rate")]
    TooManyPlayers(usize),
    /// An SPRT was asked of games that do not say which of two players is being tested.
    #[error("the games do not say which of two players the SPRT is to test; name the candidate")]
    NoCandidate,
    /// The player to be tested is not among the players.
    #[error("the candidate {0:?} is not among the players")]
    UnknownCandidate(String),
}

/// One player's row in a table of [`Ratings`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// The player.
    pub name: String,
    /// The rating, in logistic Elo.
    pub elo: f64,
    /// How far the 95% interval reaches up; infinite if the results set no upper limit.
    pub plus: f64,
    /// How far the 95% interval reaches down; infinite if the results set no lower limit.
    pub minus: f64,
    /// Games played.
    pub games: u64,
    /// The share of the points taken, from 0 to 1.
    pub score: f64,
    /// The opponents' mean rating.
    pub opposition: f64,
    /// The share of the games drawn, from 0 to 1.
    pub draws: f64,
    /// Counted from 0. No games connect two groups, so their ratings cannot be compared.
    pub group: usize,
}

/// Maximum-likelihood ratings with 95% error bars. `Display` gives the table as text.
///
/// The two games of a pair share an opening and are not independent, so each pair is one observation.
///
/// A perfect score has no finite best rating. Such a player is rated as if each one-sided encounter
/// had included one more game, drawn; the error bar is infinite on the open side, and the others are
/// rated without those games.
///
/// ```
/// use tabiya_arena::{Ratings, Results};
/// use tabiya_board::GameResult::{BlackWins, WhiteWins};
///
/// let mut results = Results::default();
/// for result in [WhiteWins, WhiteWins, WhiteWins, BlackWins] {
///     results.add_game("Ada", "Bo", result);
/// }
/// let ratings = Ratings::new(&results, Some(&"Bo=1500".parse()?))?;
/// assert_eq!(ratings.get("Ada").map(|row| row.elo.round()), Some(1691.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Ratings {
    rows: Vec<Rating>,
}

impl Ratings {
    /// Rates everyone who has played. Ratings and error bars are relative to the anchor, or
    /// without one to the mean of the players whose ratings are bounded.
    ///
    /// # Errors
    /// If the anchor is unknown or there are too many players.
    pub fn new(results: &Results, anchor: Option<&Anchor>) -> Result<Self, RatingError> {
        let names = results.players();
        if names.len() > MAX_PLAYERS {
            return Err(RatingError::TooManyPlayers(names.len()));
        }
        let locate = |anchor: &Anchor| match names.iter().position(|name| *name == anchor.name) {
            Some(index) => Ok((index, anchor.elo)),
            None => Err(RatingError::UnknownAnchor(anchor.name.clone())),
        };
        let anchor = anchor.map(locate).transpose()?;
        let links: Vec<_> =
            results.encounters().map(|(a, b, encounter)| Link { a, b, encounter }).collect();
        let mut rows: Vec<_> = names.iter().map(|name| Rating::unrated(name)).collect();

        let met = Graph::new(names.len(), links.iter().flat_map(|l| [(l.a, l.b), (l.b, l.a)]));
        let groups = met.components();
        for (number, (group, links)) in groups.iter().zip(split(&links, &groups)).enumerate() {
            let anchor =
                anchor.and_then(|(index, elo)| Some((group.binary_search(&index).ok()?, elo)));
            for (&player, [elo, plus, minus]) in group.iter().zip(rate(group.len(), links, anchor))
            {
                let row = &mut rows[player];
                (row.elo, row.plus, row.minus, row.group) = (elo, plus, minus, number);
            }
        }

        for &Link { a, b, encounter } in &links {
            for (player, opponent, encounter) in [(a, b, encounter), (b, a, encounter.reversed())] {
                rows[player].opposition += encounter.games() as f64 * rows[opponent].elo;
                rows[player].games += encounter.games();
                rows[player].score += encounter.points();
                rows[player].draws += encounter.draws as f64;
            }
        }
        rows.retain(|row| row.games > 0);
        for row in &mut rows {
            for total in [&mut row.opposition, &mut row.score, &mut row.draws] {
                *total /= row.games as f64;
            }
        }
        // Equal ratings keep the players' order, whatever noise the fit leaves in their last digits.
        rows.sort_by_key(|row| (row.group, Reverse((row.elo * 1e3).round() as i64)));
        Ok(Self { rows })
    }

    /// The rows, group by group and strongest first.
    pub fn rows(&self) -> &[Rating] {
        &self.rows
    }

    /// The row of the player `name`.
    pub fn get(&self, name: &str) -> Option<&Rating> {
        self.rows.iter().find(|row| row.name == name)
    }
}

impl Rating {
    fn unrated(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            elo: 0.0,
            plus: 0.0,
            minus: 0.0,
            games: 0,
            score: 0.0,
            opposition: 0.0,
            draws: 0.0,
            group: 0,
        }
    }
}

/// The rating of each player of a connected group, and how far its interval reaches up and down.
fn rate(players: usize, mut links: Vec<Link>, anchor: Option<(usize, f64)>) -> Vec<[f64; 3]> {
    let scored = |&Link { a, b, encounter: games }: &Link| {
        let sides = [(a, b, games.wins), (b, a, games.losses)].into_iter();
        sides.filter(move |&(.., wins)| wins + games.draws > 0).map(|(from, to, _)| (from, to))
    };
    let scored_against = Graph::new(players, links.iter().flat_map(scored));

    // Differences are finite exactly within a tier: players who took points from each other,
    // directly or through others. The scale is set in one tier, the core.
    let tiers = scored_against.components();
    let places = places(&tiers);
    let core_tier = anchor.map_or(0, |(player, _)| places[player].0);
    let core = &tiers[core_tier];
    let capped = scored_against.reach(core[0]);
    let floored = scored_against.reversed().reach(core[0]);
    let row = |player: usize, logit: f64, error: f64| {
        let margin =
            |is_bounded| if is_bounded { Z_95 * ELO_PER_LOGIT * error } else { f64::INFINITY };
        let elo = anchor.map_or(0.0, |(_, elo)| elo) + ELO_PER_LOGIT * logit;
        [elo, margin(capped[player]), margin(floored[player])]
    };
    let mut rows = vec![[0.0; 3]; players];

    let reference = anchor.map_or_else(|| core.clone(), |(player, _)| vec![player]);
    let core_reference: Vec<_> = reference.iter().map(|&player| places[player].1).collect();
    let core_links = split(&links, &tiers).swap_remove(core_tier);
    let fit = Fit::new(core.len(), &core_links, &core_reference);
    for (index, error) in fit.errors(&(0..core.len()).collect::<Vec<_>>()).into_iter().enumerate() {
        rows[core[index]] = row(core[index], fit.logits[index], error);
    }

    let others: Vec<_> = (0..players).filter(|&player| places[player].0 != core_tier).collect();
    if !others.is_empty() {
        for link in links.iter_mut().filter(|link| places[link.a].0 != places[link.b].0) {
            link.encounter.draws += 1;
            link.encounter.singles[1] += 1;
        }
        let fit = Fit::new(players, &links, &reference);
        for (&player, error) in others.iter().zip(fit.errors(&others)) {
            rows[player] = row(player, fit.logits[player], error);
        }
    }
    rows
}

/// For each player, the part that holds it and its index there.
fn places(parts: &[Vec<usize>]) -> Vec<(usize, usize)> {
    let mut places = vec![(0, 0); parts.iter().map(Vec::len).sum()];
    for (number, part) in parts.iter().enumerate() {
        for (index, &player) in part.iter().enumerate() {
            places[player] = (number, index);
        }
    }
    places
}

/// The links within each part, with the players numbered as they are in that part.
fn split(links: &[Link], parts: &[Vec<usize>]) -> Vec<Vec<Link>> {
    let places = places(parts);
    let mut inner = vec![Vec::new(); parts.len()];
    for link in links {
        let ((part, a), (other_part, b)) = (places[link.a], places[link.b]);
        if part == other_part {
            inner[part].push(Link { a, b, ..*link });
        }
    }
    inner
}
