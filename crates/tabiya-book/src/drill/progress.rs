//! What a player has answered in drills, and when each missed position is to come back.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use tabiya_board::Position;

const VERSION: u32 = 1;

/// How many answers pass before a missed position is due: after the miss, and after each right
/// answer since. Time is counted in answers, so that an evening's practice needs no clock.
const GAPS: [u64; 3] = [1, 10, 40];

/// A player's record in [`Drill`](crate::Drill)s, to be stored with serde.
///
/// It goes by position, so one record serves all repertoires and survives changes to them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    answers: u64,
    /// By the position's key, as text, since JavaScript's numbers cannot hold it.
    cards: BTreeMap<String, Card>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Card {
    /// The right answers since the last miss that came when the position was due.
    streak: u8,
    /// The number of answers at which it is to come back. A known position has none.
    pub(super) due: Option<u64>,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(D::Error::custom(format_args!(
            "the drill's progress has version {other}, which this release cannot read"
        ))),
    }
}

impl Default for Progress {
    fn default() -> Self {
        Self { version: VERSION, answers: 0, cards: BTreeMap::new() }
    }
}

impl Progress {
    pub(super) fn card(&self, position: &Position) -> Option<&Card> {
        self.cards.get(&position.key().to_string())
    }

    /// Since when `position` has been due, if it is.
    pub(super) fn due_since(&self, position: &Position) -> Option<u64> {
        self.card(position)?.due.filter(|&due| due <= self.answers)
    }

    pub(super) fn has_due(&self) -> bool {
        self.cards.values().any(|card| card.due.is_some_and(|due| due <= self.answers))
    }

    pub(super) fn record(&mut self, position: &Position, is_right: bool) {
        let is_due = self.due_since(position).is_some();
        self.answers = self.answers.saturating_add(1);
        let card = self.cards.entry(position.key().to_string()).or_default();
        // A right answer before its time, such as the second try after a miss, proves nothing.
        if !is_right || is_due {
            card.streak = if is_right { card.streak.saturating_add(1) } else { 0 };
            card.due =
                GAPS.get(usize::from(card.streak)).map(|&gap| self.answers.saturating_add(gap));
        }
    }
}
