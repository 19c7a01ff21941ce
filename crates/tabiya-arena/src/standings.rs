//! The running totals of a match or a PGN file.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use tabiya_board::GameResult;

use crate::summary::Identity;
use crate::{Forfeit, GameSummary, Results, Termination};

/// What two games must share, with the players exchanged, to be a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Table {
    players: [usize; 2],
    start: u64,
    round: Option<u64>,
}

/// A game that may yet find its partner.
#[derive(Clone, Copy, Debug)]
struct Half {
    table: Table,
    order: u64,
    scheduled: bool,
    result: GameResult,
}

#[derive(Clone, Debug, Default)]
struct Unpaired(HashMap<Table, VecDeque<Half>>);

impl Unpaired {
    /// Counts `half` with its partner, or keeps it until one comes.
    fn offer(&mut self, half: Half, results: &mut Results) {
        let [white, black] = half.table.players;
        let mirror = Table { players: [black, white], ..half.table };
        let Some(partner) = self.0.get_mut(&mirror).and_then(VecDeque::pop_front) else {
            return self.0.entry(half.table).or_default().push_back(half);
        };
        if self.0[&mirror].is_empty() {
            self.0.remove(&mirror);
        }
        results.count_pair(white, black, [half.result, partner.result]);
    }

    fn iter(&self) -> impl Iterator<Item = Half> {
        self.0.values().flatten().copied()
    }
}

/// Results, forfeits and warnings so far.
#[derive(Clone, Debug, Default)]
pub struct Standings {
    /// Everything but the games in `unpaired`.
    settled: Results,
    unpaired: Unpaired,
    games: u64,
    adjudicated: u64,
    distinct: HashSet<([usize; 2], Identity)>,
    forfeits: BTreeMap<String, BTreeMap<Forfeit, u64>>,
    warnings: BTreeMap<String, u64>,
    refusals: BTreeSet<(String, String)>,
}

impl Standings {
    /// Standings in which the players have the given order, whoever finishes a game first.
    pub(crate) fn of<'a>(players: impl Iterator<Item = &'a str>) -> Self {
        let mut standings = Self::default();
        for name in players {
            standings.settled.enrol(name);
        }
        standings
    }

    pub(crate) fn add(&mut self, game: &GameSummary) {
        // The earlier player of a pairing has Black in even games, which may be the first to finish.
        if game.scheduled && game.number.is_multiple_of(2) {
            self.settled.enrol(&game.players[1]);
        }
        let players = game.players.each_ref().map(|name| self.settled.enrol(name));
        self.games += 1;
        self.distinct.insert((players, game.identity));
        match (game.termination, game.result.winner()) {
            (Termination::Adjudicated, _) => self.adjudicated += 1,
            (Termination::Forfeit(kind), Some(winner)) => {
                let loser = game.players[(!winner).index()].clone();
                *self.forfeits.entry(loser).or_default().entry(kind).or_default() += 1;
            }
            _ => {}
        }
        for (name, count) in game.players.iter().zip(game.warnings).filter(|&(_, count)| count > 0)
        {
            *self.warnings.entry(name.clone()).or_default() += u64::from(count);
        }
        let table = Table { players, start: game.identity.start, round: game.round };
        let half =
            Half { table, order: self.games, scheduled: game.scheduled, result: game.result };
        self.unpaired.offer(half, &mut self.settled);
    }

    pub(crate) fn note_refusal(&mut self, player: &str, text: &str) {
        self.refusals.insert((player.to_owned(), text.to_owned()));
    }

    /// Ends a file, so that none of its games is paired with one from the next.
    ///
    /// Some programs give the two games of a pair different rounds, so those left over are paired in
    /// order. Pairing two independent games by mistake leaves the error bars valid.
    pub(crate) fn settle(&mut self) {
        let mut leftovers: Vec<_> = std::mem::take(&mut self.unpaired).iter().collect();
        leftovers.sort_by_key(|half| half.order);
        let mut unpaired = Unpaired::default();
        for mut half in leftovers {
            half.table.round = half.table.round.filter(|_| half.scheduled);
            unpaired.offer(half, &mut self.settled);
        }
        count_singly(&unpaired, &mut self.settled);
    }

    /// The players, in the match's order or by first appearance.
    pub fn players(&self) -> &[String] {
        self.settled.players()
    }

    /// All results. A game whose partner has not finished counts on its own.
    pub fn results(&self) -> Results {
        let mut results = self.settled.clone();
        count_singly(&self.unpaired, &mut results);
        results
    }

    /// The pentanomial of the first player against the second, which an [`Sprt`](crate::Sprt) tests.
    pub fn leading_pairs(&self) -> [u64; 5] {
        match self.players() {
            [first, second, ..] => self.settled.between(first, second).pairs,
            _ => [0; 5],
        }
    }

    /// The number of games.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// The number of games that differ in players or moves. Repeats make error bars too narrow.
    pub fn distinct_games(&self) -> u64 {
        self.distinct.len() as u64
    }

    /// The number of games that were adjudicated.
    pub fn adjudicated(&self) -> u64 {
        self.adjudicated
    }

    /// Each player who forfeited a game, with how many of each kind.
    pub fn forfeits(&self) -> &BTreeMap<String, BTreeMap<Forfeit, u64>> {
        &self.forfeits
    }

    /// Each player who drew a warning during a game, with how many.
    pub fn warnings(&self) -> &BTreeMap<String, u64> {
        &self.warnings
    }

    /// The options that could not be set in this run, as the player and the reason.
    pub fn refused_options(&self) -> &BTreeSet<(String, String)> {
        &self.refusals
    }

    /// Whether there was no forfeit, warning or refused option.
    pub fn is_clean(&self) -> bool {
        self.forfeits.is_empty() && self.warnings.is_empty() && self.refusals.is_empty()
    }
}

fn count_singly(games: &Unpaired, results: &mut Results) {
    for Half { table: Table { players: [white, black], .. }, result, .. } in games.iter() {
        results.count_game(white, black, result);
    }
}
