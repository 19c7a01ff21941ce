//! The running totals of a match or a PGN file.

use std::collections::{BTreeMap, HashMap, VecDeque};

use tabiya_board::{Color, GameResult};

use crate::{Forfeit, GameSummary, RatingError, Results, SprtSample, Termination};

/// What two games must share, with the players exchanged, to be a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct PairKey {
    players: [usize; 2],
    start: u64,
    round: Option<u64>,
}

/// A game that may yet find its partner.
#[derive(Clone, Copy, Debug)]
struct Single {
    key: PairKey,
    order: u64,
    scheduled: bool,
    result: GameResult,
    is_repeat: bool,
    /// The player who crashed, hung or moved illegally.
    failed: Option<usize>,
}

#[derive(Clone, Debug, Default)]
struct Unpaired(HashMap<PairKey, VecDeque<Single>>);

impl Unpaired {
    /// Returns the game's partner, or keeps the game until one comes.
    fn offer(&mut self, game: Single) -> Option<Single> {
        let [white, black] = game.key.players;
        let mirror = PairKey { players: [black, white], ..game.key };
        let partner = self.0.get_mut(&mirror).and_then(VecDeque::pop_front);
        if partner.is_none() {
            self.0.entry(game.key).or_default().push_back(game);
        } else if self.0[&mirror].is_empty() {
            self.0.remove(&mirror);
        }
        partner
    }

    fn iter(&self) -> impl Iterator<Item = Single> {
        self.0.values().flatten().copied()
    }
}

/// Results, forfeits and warnings so far.
///
/// ```
/// use tabiya_arena::Standings;
/// use tabiya_pgn::Reader;
///
/// let pgn = r#"[White "a"] [Black "b"] 1. e4 1-0  [White "b"] [Black "a"] 1. e4 1/2-1/2"#;
/// let mut standings = Standings::default();
/// standings.add_pgn(Reader::new(pgn.as_bytes()), &(1..=u64::MAX), |skipped| eprintln!("{skipped}"));
/// assert_eq!(standings.results().between("a", "b").pairs, [0, 0, 0, 1, 0]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Standings {
    /// Everything but the games in `unpaired`.
    settled: Results,
    unpaired: Unpaired,
    games: u64,
    adjudicated: u64,
    repeats: u64,
    /// How often each game has been played, by its players and its identity.
    copies: HashMap<([usize; 2], u64), u64>,
    forfeits: BTreeMap<String, BTreeMap<Forfeit, u64>>,
    warnings: BTreeMap<String, u64>,
    /// The games between the first two players, with each of them as the candidate.
    samples: [SprtSample; 2],
    /// Whether each of those two has been the first engine of a match, or been named as the candidate.
    is_candidate: [bool; 2],
}

impl Standings {
    /// Standings in which the players have the given order, whoever finishes a game first.
    pub(crate) fn of<'a>(players: impl Iterator<Item = &'a str>) -> Self {
        let mut standings = Self { is_candidate: [true, false], ..Self::default() };
        for name in players {
            standings.settled.enrol(name);
        }
        standings
    }

    pub(crate) fn add(&mut self, game: &GameSummary) {
        // The earlier player of a pairing has Black in even games, which may be the first to finish.
        if game.scheduled {
            let first =
                self.settled.enrol(&game.players[usize::from(game.number.is_multiple_of(2))]);
            if let Some(is_candidate) = self.is_candidate.get_mut(first) {
                *is_candidate = true;
            }
        }
        let players = game.players.each_ref().map(|name| self.settled.enrol(name));
        self.games += 1;
        let earlier = game.identity.map_or(0, |identity| {
            let copies = self.copies.entry((players, identity)).or_default();
            *copies += 1;
            *copies - 1
        });
        self.repeats += u64::from(earlier > 0);
        self.settled.count_repeat(players[0], players[1], earlier);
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
        let loser = game.result.winner().map(|winner| players[(!winner).index()]);
        self.pair_up(Single {
            key: PairKey { players, start: game.start, round: game.round },
            order: self.games,
            scheduled: game.scheduled,
            result: game.result,
            is_repeat: earlier > 0,
            failed: loser.filter(|_| game.termination.is_failure()),
        });
    }

    fn pair_up(&mut self, game: Single) {
        let Some(partner) = self.unpaired.offer(game) else { return };
        let [white, black] = game.key.players;
        self.settled.count_pair(white, black, [game.result, partner.result]);
        if white.max(black) < 2 {
            let points = game.result.points(Color::White) + partner.result.points(Color::Black);
            let is_repeat = game.is_repeat || partner.is_repeat;
            for (candidate, baseline, points) in
                [(white, black, points), (black, white, 2.0 - points)]
            {
                let has_failed = [game.failed, partner.failed].contains(&Some(baseline));
                self.samples[candidate].add((2.0 * points) as usize, is_repeat, has_failed);
            }
        }
    }

    /// Ends a file, so that none of its games is paired with one from the next.
    ///
    /// Some programs give the two games of a pair different rounds, so those left over are paired in
    /// order. Pairing two independent games by mistake leaves the error bars valid.
    pub(crate) fn settle(&mut self) {
        let mut leftovers: Vec<_> = std::mem::take(&mut self.unpaired).iter().collect();
        leftovers.sort_by_key(|game| game.order);
        for mut game in leftovers {
            game.key.round = game.key.round.filter(|_| game.scheduled);
            self.pair_up(game);
        }
        count_singly(&std::mem::take(&mut self.unpaired), &mut self.settled);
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

    /// Names the one of two players that an SPRT tests, after all games have been added. Otherwise that is
    /// the first engine of a match of ours; other programs' games do not say.
    ///
    /// # Errors
    /// If neither of the first two players has this name.
    pub fn set_candidate(&mut self, name: &str) -> Result<(), RatingError> {
        let index = self.players().iter().take(2).position(|player| player == name);
        let index = index.ok_or_else(|| RatingError::UnknownCandidate(name.to_owned()))?;
        self.is_candidate = [index == 0, index == 1];
        Ok(())
    }

    /// The candidate's index among the players, if it is known.
    pub(crate) fn candidate(&self) -> Option<usize> {
        let [first, second] = self.is_candidate;
        (first != second).then_some(usize::from(second))
    }

    pub(crate) fn sample_of(&self, candidate: usize) -> SprtSample {
        self.samples[candidate]
    }

    /// The pairs that an [`Sprt`](crate::Sprt) counts: none while the candidate is unknown.
    pub fn sample(&self) -> SprtSample {
        self.candidate().map(|index| self.samples[index]).unwrap_or_default()
    }

    /// The pentanomial of [`sample`](Self::sample).
    pub fn leading_pairs(&self) -> [u64; 5] {
        self.sample().pairs
    }

    /// The number of games.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// The number of games that differ in players, moves or result.
    pub fn distinct_games(&self) -> u64 {
        self.games - self.repeats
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

    /// Whether there was no forfeit or warning.
    pub fn is_clean(&self) -> bool {
        self.forfeits.is_empty() && self.warnings.is_empty()
    }
}

fn count_singly(games: &Unpaired, results: &mut Results) {
    for Single { key: PairKey { players: [white, black], .. }, result, .. } in games.iter() {
        results.count_game(white, black, result);
    }
}
