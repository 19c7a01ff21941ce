//! Ratings for any number of players.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::str::FromStr;

use super::fit::{Link, fit};
use super::{ELO_PER_LOGIT, Results};

/// The most players that one table rates. The fit takes time cubic in their number.
pub const MAX_PLAYERS: usize = 3_000;
/// Standard errors on each side of a 95% interval.
const Z_95: f64 = 1.959_964;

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
        let graph = Graph::new(results);
        let mut rows: Vec<_> = names.iter().map(|name| Rating::unrated(name)).collect();

        let mut groups = partition(0..names.len(), |player| reach(&graph.met, player));
        groups.retain(|group| group.len() > 1);
        for (number, group) in groups.iter().enumerate() {
            let anchor = anchor.filter(|(index, _)| group.contains(index));
            graph.rate(group, anchor, &mut rows);
            for &player in group {
                rows[player].group = number;
            }
        }

        for &Link { a, b, encounter } in &graph.links {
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

/// Who played whom, and who took points from whom.
struct Graph {
    links: Vec<Link>,
    met: Vec<Vec<usize>>,
    scored_against: Vec<Vec<usize>>,
    conceded_to: Vec<Vec<usize>>,
}

impl Graph {
    fn new(results: &Results) -> Self {
        let links: Vec<_> =
            results.encounters().map(|(a, b, encounter)| Link { a, b, encounter }).collect();
        let [mut met, mut scored_against, mut conceded_to] =
            std::array::from_fn(|_| vec![Vec::new(); results.players().len()]);
        for &Link { a, b, encounter } in &links {
            for (player, opponent, wins) in [(a, b, encounter.wins), (b, a, encounter.losses)] {
                met[player].push(opponent);
                if wins + encounter.draws > 0 {
                    scored_against[player].push(opponent);
                    conceded_to[opponent].push(player);
                }
            }
        }
        Self { links, met, scored_against, conceded_to }
    }

    /// Fills in the ratings and error bars of one connected group.
    fn rate(&self, group: &[usize], anchor: Option<(usize, f64)>, rows: &mut [Rating]) {
        // Differences are finite exactly within a tier: players who took points from each other,
        // directly or through others. The scale is set in one tier, the core.
        let tiers = partition(group.iter().copied(), |player| {
            &reach(&self.scored_against, player) & &reach(&self.conceded_to, player)
        });
        let mut tier_of = vec![0; rows.len()];
        for (number, tier) in tiers.iter().enumerate() {
            for &player in tier {
                tier_of[player] = number;
            }
        }
        let core = &tiers[anchor.map_or(0, |(index, _)| tier_of[index])];
        let (reference, zero) =
            anchor.map_or_else(|| (core.clone(), 0.0), |(index, elo)| (vec![index], elo));

        let mut estimates = fit(core, &reference, &self.links);
        if tiers.len() > 1 {
            let mut links = self.links.clone();
            for link in links.iter_mut().filter(|link| tier_of[link.a] != tier_of[link.b]) {
                link.encounter.draws += 1;
                link.encounter.singles[1] += 1;
            }
            for (player, estimate) in fit(group, &reference, &links) {
                estimates.entry(player).or_insert(estimate);
            }
        }

        let capped = reach(&self.scored_against, core[0]);
        let floored = reach(&self.conceded_to, core[0]);
        for (player, estimate) in estimates {
            let margin = Z_95 * ELO_PER_LOGIT * estimate.error;
            let row = &mut rows[player];
            row.elo = zero + ELO_PER_LOGIT * estimate.logit;
            row.plus = if capped.contains(&player) { margin } else { f64::INFINITY };
            row.minus = if floored.contains(&player) { margin } else { f64::INFINITY };
        }
    }
}

/// Everyone reached from `start` by following `edges`, `start` included.
fn reach(edges: &[Vec<usize>], start: usize) -> BTreeSet<usize> {
    let mut reached = BTreeSet::from([start]);
    let mut frontier = vec![start];
    while let Some(player) = frontier.pop() {
        frontier.extend(edges[player].iter().filter(|&&next| reached.insert(next)));
    }
    reached
}

/// Splits players into the classes that `class_of` gives, largest first.
fn partition(
    players: impl Iterator<Item = usize>,
    class_of: impl Fn(usize) -> BTreeSet<usize>,
) -> Vec<Vec<usize>> {
    let mut placed = BTreeSet::new();
    let mut classes: Vec<Vec<usize>> = Vec::new();
    for player in players {
        if !placed.contains(&player) {
            let class = class_of(player);
            placed.extend(class.iter().copied());
            classes.push(class.into_iter().collect());
        }
    }
    classes.sort_by_key(|class| Reverse(class.len()));
    classes
}
