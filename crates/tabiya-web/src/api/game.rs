//! A game as the page holds it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tabiya_board::{CastlingMode, Game, Move, Position};
use tabiya_pgn::GameRecord;

use crate::limits;
use crate::refusal::Refusal;

/// Tags that follow from the other fields.
const DERIVED_TAGS: [&str; 4] = ["FEN", "SetUp", "Result", "PlyCount"];

/// The request of a route that needs nothing but a game.
#[derive(Deserialize)]
pub(super) struct About {
    pub(super) game: GameText,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct GameText {
    start: Option<String>,
    moves: Vec<String>,
    tags: Vec<(String, String)>,
    /// By the number of moves before them.
    comments: BTreeMap<usize, String>,
    result: Option<String>,
}

impl GameText {
    /// The main line of `record`, with its comments.
    pub(super) fn from_record(record: &GameRecord) -> Result<Self, Refusal> {
        check_size(record.line.plies().len(), record.tags.iter().len())?;
        let game = record
            .to_game()
            .ok_or_else(|| Refusal::invalid("the game has a null move, which cannot be played"))?;
        let notes = record.line.plies().iter().map(|ply| &ply.notes().comment);
        let comments = [&record.line.intro].into_iter().chain(notes).enumerate();
        let tags = record.tags.iter().filter(|(name, _)| !is_derived(name));
        Ok(Self {
            start: (*game.start() != Position::start()).then(|| fen(game.start())),
            moves: game.positions().iter().zip(game.moves()).map(|(at, &mv)| uci(at, mv)).collect(),
            tags: tags.map(|(name, value)| (name.into(), value.into())).collect(),
            comments: comments
                .filter(|(_, comment)| !comment.is_empty())
                .map(|(ply, comment)| (ply, comment.to_string()))
                .collect(),
            result: record.result().map(|result| result.to_string()),
        })
    }

    pub(super) fn replay(&self) -> Result<Game, Refusal> {
        check_size(self.moves.len(), self.tags.len())?;
        let start = self.start.as_deref().map_or(Ok(Position::start()), str::parse);
        let start = start.map_err(|error| Refusal::invalid(format!("bad start: {error}")))?;
        let mut game = Game::from(start);
        for (ply, text) in (1..).zip(&self.moves) {
            game.play_uci(text).map_err(|error| Refusal::invalid(format!("ply {ply}: {error}")))?;
        }
        Ok(game)
    }

    /// The game, if another move can be played in it.
    pub(super) fn unfinished(&self) -> Result<Game, Refusal> {
        let game = self.replay()?;
        match ending(&game) {
            Some((_, reason)) => Err(Refusal::invalid(format!("the game is over: {reason}"))),
            None => Ok(game),
        }
    }

    pub(super) fn to_record(&self) -> Result<GameRecord, Refusal> {
        let mut record = GameRecord::from(&self.replay()?);
        for (name, value) in self.tags.iter().filter(|(name, _)| !is_derived(name)) {
            record.tags.set(name, value);
        }
        if let Some(result) = &self.result {
            record.set_result(Some(result.parse().map_err(Refusal::invalid)?));
        }
        for (&ply, text) in &self.comments {
            let comment = match ply.checked_sub(1) {
                None => Some(&mut record.line.intro),
                Some(index) => record.line.notes_mut(index).map(|notes| &mut notes.comment),
            };
            let beyond = || Refusal::invalid(format!("there is no ply {ply} for its comment"));
            comment.ok_or_else(beyond)?.push(text);
        }
        Ok(record)
    }
}

/// The result as in PGN, and the reason for it.
pub(super) fn ending(game: &Game) -> Option<(String, String)> {
    let by_rule = game.ending().map(|ending| (ending.result().to_string(), ending.to_string()));
    let is_full = game.moves().len() >= limits::PLIES;
    by_rule.or_else(|| is_full.then(|| ("*".into(), format!("limit of {} plies", limits::PLIES))))
}

/// With `KQkq`, the castling rights of Chess960 would not read back.
pub(super) fn fen(position: &Position) -> String {
    match position.castling_mode() {
        CastlingMode::Standard => position.fen().to_string(),
        CastlingMode::Chess960 => position.shredder_fen().to_string(),
    }
}

pub(super) fn uci(position: &Position, mv: Move) -> String {
    position.uci(mv, position.castling_mode()).to_string()
}

fn is_derived(tag: &str) -> bool {
    DERIVED_TAGS.iter().any(|derived| derived.eq_ignore_ascii_case(tag))
}

fn check_size(plies: usize, tags: usize) -> Result<(), Refusal> {
    for (count, limit, what) in [(plies, limits::PLIES, "plies"), (tags, limits::TAGS, "tags")] {
        if count > limit {
            let reason = format!("the game has {count} {what}, and the limit is {limit}");
            return Err(Refusal::invalid(reason));
        }
    }
    Ok(())
}
