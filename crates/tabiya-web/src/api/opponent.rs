//! The opponent's move.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::Deserialize;
use serde_json::json;
use tabiya_board::{Game, Move, Position};
use tabiya_book::Book;
use tabiya_search::Limits;
use tabiya_skill::{ChoiceKind, Level};

use super::game::GameText;
use super::{Answer, view};
use crate::engine::Engine;
use crate::limits;
use crate::refusal::Refusal;

#[derive(Deserialize)]
pub(super) struct Request {
    game: GameText,
    level: Level,
    /// The player's own choice, if the bandit is trying `level` in its place.
    chosen: Option<Level>,
    seed: u64,
}

/// A move, and a word for where it came from.
type Sourced = (Move, &'static str);

pub(super) fn reply(engine: &Engine, request: &Request) -> Answer {
    let Request { ref game, level, chosen, seed } = *request;
    let game = game.unfinished()?;
    let position = game.position();
    // A few moves from the level below would spoil the mate that the chosen one promises.
    let level = chosen.filter(|chosen| chosen.shows_technique(position)).unwrap_or(level);
    // A game has one seed, so taking a move back does not roll the dice again.
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed ^ position.key().0);
    let (mv, kind) = from_book(&engine.models.book, level, position, &mut rng)
        .or_else(|| from_search(engine, level, &game, &mut rng))
        .ok_or_else(|| Refusal::invalid("there is no move"))?;
    Ok(json!({ "ply": view::ply(position, mv), "source": { "kind": kind, "level": level } }))
}

fn from_book(
    book: &Book,
    level: Level,
    position: &Position,
    rng: &mut impl Rng,
) -> Option<Sourced> {
    if !level.uses_book(position) {
        return None;
    }
    let mv = book.pick(position, rng.random())?;
    let is_exact = book.moves(position).iter().any(|known| known.is_exact);
    Some((mv, if is_exact { "book" } else { "neighbours" }))
}

fn from_search(engine: &Engine, level: Level, game: &Game, rng: &mut impl Rng) -> Option<Sourced> {
    let position = game.position();
    let mut limits = Limits::nodes(level.nodes(position).unwrap_or(limits::FULL_STRENGTH_NODES));
    limits.lines = level.lines(position);
    let outcome = engine.think(level, game, &limits);
    let lines = outcome.lines.iter().filter_map(|line| Some((*line.moves.first()?, line.score)));
    let choice = level.choose(position, lines, rng.random())?;
    let kind = match choice.kind {
        ChoiceKind::Best => "best",
        ChoiceKind::Slip => "slip",
        _ => "sampled",
    };
    Some((choice.mv, kind))
}
