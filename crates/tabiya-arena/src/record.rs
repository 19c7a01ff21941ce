//! Games as PGN: writing ours, and reading anyone's results.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::SystemTime;

use tabiya_board::Color;
use tabiya_pgn::{Eval, GameRecord, Notes, ReadError, Reader, SkippedText};
use tabiya_protocol::ScoreText;

use crate::game::{Conclusion, Referee, Thought};
use crate::schedule::Fixture;
use crate::summary::Identity;
use crate::{GameSummary, Match, Standings, Termination};

pub(crate) const EVENT: &str = "Tabiya match";
pub(crate) const SETTINGS_TAG: &str = "MatchSettings";
pub(crate) const PLIES_TAG: &str = "PlyCount";
const NUMBER_TAG: &str = "GameNumber";
const SIDE_TAGS: [&str; 2] = ["White", "Black"];
const WARNING_TAGS: [&str; 2] = ["WhiteWarnings", "BlackWarnings"];

/// The record of a game that we refereed.
pub(crate) fn write(
    contest: &Match,
    fixture: Fixture,
    referee: &Referee,
    end: &Conclusion,
) -> GameRecord {
    let game = &referee.game;
    let mut record = GameRecord::with_castling_mode(*game.start(), contest.castling_mode());
    record.set_result(Some(end.result));

    let tags = &mut record.tags;
    let now = humantime::format_rfc3339_seconds(SystemTime::now().max(SystemTime::UNIX_EPOCH))
        .to_string();
    tags.set("Event", EVENT);
    tags.set("Date", now[..10].replace('-', "."));
    tags.set("Round", fixture.round);
    tags.set(NUMBER_TAG, fixture.number);
    tags.set("GameEndTime", now);
    let controls = referee.players.map(|player| player.limits.time_control);
    match controls {
        [Some(white), Some(black)] if white == black => tags.set("TimeControl", white),
        [None, None] => tags.set("TimeControl", "-"),
        _ => tags.set("TimeControl", "?"),
    }
    for (side, player) in referee.players.iter().enumerate() {
        tags.set(SIDE_TAGS[side], &player.name);
        tags.set(&format!("{}Limits", SIDE_TAGS[side]), player.limits);
        if referee.warning_counts[side] > 0 {
            tags.set(WARNING_TAGS[side], referee.warning_counts[side]);
        }
    }
    tags.set("Termination", end.termination.tag());
    tags.set(PLIES_TAG, game.moves().len());

    let book_plies = game.moves().len() - referee.thoughts.len();
    for (ply, (&mv, position)) in game.moves().iter().zip(game.positions()).enumerate() {
        let notes = record.line.push(mv).expect("a game holds only legal moves");
        match ply.checked_sub(book_plies) {
            Some(index) => annotate(notes, &referee.thoughts[index], position.side_to_move()),
            None => notes.comment.push("book"),
        }
    }
    match record.line.last_notes_mut() {
        Some(notes) => notes.comment.push(&end.reason),
        None => record.line.intro.push(&end.reason),
    }
    record
}

fn annotate(notes: &mut Notes, thought: &Thought, side: Color) {
    let sign = if side == Color::White { 1 } else { -1 };
    // `%eval` scores the position after the move, where the mover's mate is one move nearer.
    let eval = thought.score.and_then(|score| match score {
        ScoreText::Centipawns(centipawns) => {
            Some(Eval::centipawns(centipawns.saturating_mul(sign)))
        }
        ScoreText::Mate(0 | 1) => None,
        ScoreText::Mate(moves) => {
            Some(Eval::mate((moves - i32::from(moves > 0)).saturating_mul(sign)))
        }
    });
    notes.eval = eval.map(|eval| eval.with_depth(thought.depth));
    notes.clock =
        thought.remaining.map(|time| std::time::Duration::from_millis(time.as_millis() as u64));
    let (seconds, millis) = (thought.elapsed.as_secs(), thought.elapsed.subsec_millis());
    let (hours, minutes, seconds) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
    notes.comment.push(&format!("[%emt {hours}:{minutes:02}:{seconds:02}.{millis:03}]"));
    if let Some(nodes) = thought.nodes {
        notes.comment.push(&format!("[%nodes {nodes}]"));
    }
    notes.comment.push(thought.comment.as_deref().unwrap_or_default());
}

/// Sums up a game, or says why it cannot be rated. `place` numbers a game that is not ours.
pub(crate) fn summarise(record: &GameRecord, place: u64) -> Result<GameSummary, &'static str> {
    let tags = &record.tags;
    let name = |tag| tags.get(tag).map(str::trim).filter(|name| !matches!(*name, "" | "?"));
    let [Some(white), Some(black)] = SIDE_TAGS.map(name) else {
        return Err("a player has no name");
    };
    if white == black {
        return Err("both players have the same name");
    }
    let number = tags.get(SETTINGS_TAG).and(tags.get(NUMBER_TAG)).and_then(|n| n.parse().ok());
    Ok(GameSummary {
        number: number.unwrap_or(place),
        players: [white.to_owned(), black.to_owned()],
        result: record.result().ok_or("it has no result")?,
        termination: Termination::from_tag(tags.get("Termination").unwrap_or_default()),
        warnings: WARNING_TAGS.map(|tag| tags.get(tag).and_then(|n| n.parse().ok()).unwrap_or(0)),
        round: tags.get("Round").and_then(|round| round.split('.').next()?.parse().ok()),
        scheduled: number.is_some(),
        identity: Identity::new(record.line.start(), record.line.moves()),
    })
}

/// A part of a PGN file that was not counted.
#[derive(Debug)]
#[non_exhaustive]
pub enum Skipped {
    /// Text that is in no game.
    Text(SkippedText),
    /// A game that could not be read.
    Bad(ReadError),
    /// A game that has no result, or not two named players.
    Unrated {
        /// Its place in the file, from 1.
        game: u64,
        /// The line that it starts on.
        line: u64,
        /// What it lacks.
        cause: &'static str,
    },
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Bad(error) => error.fmt(f),
            Self::Unrated { game, line, cause } => write!(f, "game {game}, line {line}: {cause}"),
        }
    }
}

impl Standings {
    /// Counts the games of any PGN file whose numbers are in `range`, and reports the ones that cannot
    /// be counted. Our games keep the numbers of their match; others are numbered in order from 1.
    ///
    /// Two games form a pair if they have the same start position and the players exchanged.
    pub fn add_pgn(
        &mut self,
        mut reader: Reader<'_>,
        range: &RangeInclusive<u64>,
        mut skipped: impl FnMut(Skipped),
    ) {
        while let Some(record) = reader.next_noting(|text| skipped(Skipped::Text(text.clone()))) {
            let (game, line) = (reader.game_number(), reader.game_line());
            let unrated = |cause| Skipped::Unrated { game, line, cause };
            match record.map_err(Skipped::Bad).and_then(|r| summarise(&r, game).map_err(unrated)) {
                Ok(summary) if range.contains(&summary.number) => self.add(&summary),
                Ok(_) => {}
                Err(reason) => skipped(reason),
            }
        }
        self.settle();
    }
}
