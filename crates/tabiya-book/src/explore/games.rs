//! What an explorer knows of a game besides its moves.

use serde::Serialize;
use tabiya_board::{Color, GameResult};
use tabiya_pgn::{Date, GameRecord, Tags};

/// Orders games from the oldest to the newest: by date, time of day, and index.
pub(super) type Recency = (Option<Date>, u32, u32);

/// What the statistics need of a game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facts {
    pub(super) result: Option<GameResult>,
    /// The colour of the player who is being studied.
    pub(super) side: Option<Color>,
    pub(super) elos: [Option<u16>; 2],
    pub(super) date: Option<Date>,
    /// The digits of the time of day, such as 173000.
    time: u32,
    /// An index into the explorer's openings.
    pub(super) opening: Option<u32>,
}

impl Facts {
    pub(super) fn of(record: &GameRecord, side: Option<Color>) -> Self {
        let tags = &record.tags;
        let time = tags.get("UTCTime").and_then(|time| time.replace(':', "").parse().ok());
        Self {
            result: record.result(),
            side,
            elos: Color::ALL.map(|color| tags.elo(color)),
            date: tags.date(),
            time: time.unwrap_or_default(),
            opening: None,
        }
    }

    pub(super) fn recency(&self, index: u32) -> Recency {
        (self.date, self.time, index)
    }
}

/// The tags by which a person finds a game again, each on a line, so that they take one allocation.
#[derive(Clone, Debug)]
pub(super) struct Caption(Box<str>);

impl Caption {
    pub(super) fn of(tags: &Tags) -> Self {
        let values =
            ["White", "Black", "Event", "Site"].map(|name| known(tags, name).unwrap_or(""));
        Self(values.join("\n").into())
    }
}

/// The value of a tag, unless it is one of PGN's ways to say "unknown".
pub(super) fn known<'a>(tags: &'a Tags, name: &str) -> Option<&'a str> {
    tags.get(name).map(str::trim).filter(|value| !matches!(*value, "" | "?" | "-"))
}

/// A game that reached a position. What its tags do not say is `None`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ListedGame {
    /// How many games were added to the explorer before it.
    pub index: usize,
    /// White's name.
    pub white: Option<String>,
    /// Black's name.
    pub black: Option<String>,
    /// White's rating.
    pub white_elo: Option<u16>,
    /// Black's rating.
    pub black_elo: Option<u16>,
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: String,
    /// The date, as PGN writes it.
    pub date: Option<String>,
    /// The `Event` tag.
    pub event: Option<String>,
    /// The `Site` tag, which for a game played online is often its address.
    pub site: Option<String>,
    /// The first move played from the position, unless the game ended there.
    pub san: Option<String>,
}

impl ListedGame {
    pub(super) fn new(index: u32, facts: &Facts, caption: &Caption, san: Option<String>) -> Self {
        let mut values = caption.0.split('\n');
        let mut next = || values.next().filter(|value| !value.is_empty()).map(String::from);
        let [white, black, event, site] = [next(), next(), next(), next()];
        let [white_elo, black_elo] = facts.elos;
        Self {
            index: index as usize,
            white,
            black,
            white_elo,
            black_elo,
            result: facts.result.map_or_else(|| "*".into(), |result| result.to_string()),
            date: facts.date.map(|date| date.to_string()),
            event,
            site,
            san,
        }
    }
}
