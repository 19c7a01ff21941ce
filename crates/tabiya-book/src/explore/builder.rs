//! Collecting games into an explorer.

use std::collections::{BTreeMap, HashMap};

use tabiya_board::{Color, Position};
use tabiya_pgn::GameRecord;

use super::games::{Caption, Facts, Recency};
use super::openings::Opening;
use super::scope::{Kind, Scope};
use super::{Explorer, Visit};
use crate::limits::MAX_LISTED;

/// What an explorer keeps of one game. [`Scope::trace`] makes it, on any thread.
#[derive(Clone, Debug)]
pub struct Trace {
    visits: Vec<Visit>,
    facts: Facts,
    opening: Option<Opening>,
    caption: Option<Caption>,
}

impl Scope {
    /// Follows the main line of a game up to its first null move, for
    /// [`ExplorerBuilder::add_trace`]. `side` is as for [`ExplorerBuilder::add`].
    pub fn trace(&self, record: &GameRecord, side: Option<Color>) -> Trace {
        let mut visits = Vec::new();
        let mut position: Position = *record.line.start();
        let mut moves = record.line.moves();
        while !self.is_behind(&position) {
            let mv = moves.next();
            if self.contains(&position) {
                let order = visits.len().try_into().unwrap_or(u16::MAX);
                visits.push(Visit { key: position.key(), game: 0, order, mv });
            }
            let Some(mv) = mv else { break };
            position.advance_unchecked(mv);
        }
        // A game that repeats a position is still one game.
        visits.sort_unstable_by_key(|visit| (visit.key, visit.mv, visit.order));
        visits.dedup_by_key(|visit| (visit.key, visit.mv));

        let is_listed = match &self.0 {
            Kind::Everything => true,
            Kind::Around { centre, .. } => visits.iter().any(|visit| visit.key == centre.key()),
            Kind::Keys(_) => false,
        };
        Trace {
            facts: Facts::of(record, side),
            opening: if visits.is_empty() { None } else { Opening::of_tags(&record.tags) },
            caption: is_listed.then(|| Caption::of(&record.tags)),
            visits,
        }
    }
}

/// Collects games into an [`Explorer`], whose documentation has an example.
#[derive(Clone, Debug)]
pub struct ExplorerBuilder {
    scope: Scope,
    visits: Vec<Visit>,
    games: Vec<Facts>,
    captions: BTreeMap<Recency, Caption>,
    openings: HashMap<Opening, u32>,
}

impl ExplorerBuilder {
    /// A builder that has seen no games.
    pub fn new(scope: Scope) -> Self {
        let (captions, openings) = Default::default();
        Self { scope, visits: Vec::new(), games: Vec::new(), captions, openings }
    }

    /// Counts the main line of a game, up to its first null move. `side` is the colour that the
    /// player who is being studied had in it, if there is such a player.
    pub fn add(&mut self, record: &GameRecord, side: Option<Color>) {
        self.add_trace(self.scope.trace(record, side));
    }

    /// Counts a game that was traced with this builder's scope.
    pub fn add_trace(&mut self, trace: Trace) {
        let Trace { visits, mut facts, opening, caption } = trace;
        let game = self.games.len() as u32;
        self.visits.extend(visits.into_iter().map(|visit| Visit { game, ..visit }));
        facts.opening = opening.map(|opening| {
            let next = self.openings.len() as u32;
            *self.openings.entry(opening).or_insert(next)
        });
        if let Some(caption) = caption {
            self.captions.insert(facts.recency(game), caption);
            if matches!(self.scope.0, Kind::Around { .. }) && self.captions.len() > MAX_LISTED {
                self.captions.pop_first();
            }
        }
        self.games.push(facts);
    }

    /// Makes the explorer.
    pub fn build(self) -> Explorer {
        let Self { mut visits, games, captions, openings, .. } = self;
        visits.sort_unstable_by_key(|visit| (visit.key, visit.game, visit.order));
        let mut openings = Vec::from_iter(openings);
        openings.sort_unstable_by_key(|&(_, index)| index);
        let openings = openings.into_iter().map(|(opening, _)| opening).collect();
        Explorer { visits, games, captions, openings }
    }
}
