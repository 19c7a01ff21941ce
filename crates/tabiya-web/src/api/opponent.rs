//! The opponent's move.

use serde::Deserialize;
use serde_json::json;
use tabiya_player::{Played, Source};
use tabiya_skill::{ChoiceKind, Level};

use super::game::GameText;
use super::{Answer, view};
use crate::engine::Engine;
use crate::refusal::Refusal;

#[derive(Deserialize)]
pub(super) struct Request {
    game: GameText,
    level: Level,
    /// The player's own choice, if the bandit is trying `level` in its place.
    chosen: Option<Level>,
    seed: u64,
}

pub(super) fn reply(engine: &Engine, request: &Request) -> Answer {
    let Request { ref game, level, chosen, seed } = *request;
    let game = game.unfinished()?;
    let position = game.position();
    // A few moves from the level below would spoil the mate that the chosen one promises.
    let level = chosen.filter(|chosen| chosen.shows_technique(position)).unwrap_or(level);
    // A game has one seed, so taking a move back does not roll the dice again.
    let played = engine.play(level, &game, seed ^ position.key().0);
    let Played { mv, source, .. } = played.ok_or_else(|| Refusal::invalid("there is no move"))?;
    let kind = match source {
        Source::Book => "book",
        Source::Neighbours => "neighbours",
        Source::Search(ChoiceKind::Sampled) => "sampled",
        Source::Search(ChoiceKind::Slip) => "slip",
        _ => "best",
    };
    Ok(json!({ "ply": view::ply(position, mv), "source": { "kind": kind, "level": level } }))
}
